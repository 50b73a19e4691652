"""Stored labels find their replies by these hashes."""

import hashlib
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall.base.hashing import GrowingDigest

texts = st.text('[], "\\船')
values = st.lists(st.none() | texts, max_size=3)


@settings(derandomize=True, deadline=None)
@given(values, st.lists(st.tuples(texts, texts), max_size=4), values)
def test_a_growing_digest_is_that_of_the_whole(before, turns, after):
    growing = GrowingDigest(*before)
    for count, turn in enumerate(turns, 1):
        growing.append(turn)
        whole = json.dumps([*before, turns[:count], *after])
        assert growing.digest(*after) == hashlib.sha256(whole.encode()).hexdigest()
