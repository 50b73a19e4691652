"""Text as words, and the language that they suggest."""

from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall.dialogue.checks.languages import likely_language
from rolecall.dialogue.checks.words import folded, spans, words_in


@settings(derandomize=True, max_examples=300)
@given(st.text("aB1_ '’“—.\n\x1c?", max_size=12))
def test_plain_words_are_those_that_a_quote_is_found_by(text):
    assert words_in(text) == [folded(text)[start:end] for start, end in spans(text)]


def test_code_is_in_no_language():
    code = "```python\ndef fib(n, a=0, b=1):\n    return fib(n - 1, b, a + b) if n else a\n```"
    for text, language in ((code, None), (f"This is what you asked for.\n{code}", "english")):
        assert likely_language(text, set(words_in(text))) == language
