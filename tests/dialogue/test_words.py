"""The quick way to words gives what the general one does."""

from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall.dialogue.checks.words import folded, spans, words_in


@settings(derandomize=True, max_examples=300)
@given(st.text("aB1_ '’“—.\n\x1c?", max_size=12))
def test_plain_words_are_those_that_a_quote_is_found_by(text):
    assert words_in(text) == [folded(text)[start:end] for start, end in spans(text)]
