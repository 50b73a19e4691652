"""Stored replies are found by these hashes, so they stay as the releases made them."""

import hashlib
import json

from rolecall.base.templates import quoted
from rolecall.gateway.calls import Call
from rolecall.spec.models import Model

MESSAGES = [{"role": "user", "content": 'Où est "le chat"? 猫'}]


def sha(*parts):
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def test_a_calls_hashes_are_of_its_parts_as_one_list():
    model, sample = Model(name="a", model="openai/a"), {"snapshot": "1", "attempt": 2}
    sized = {"type": "string", "maxLength": 9}
    for schema, unsized in [(None, None), (sized, '{"type":"string",}')]:
        call = Call(model, "responses", MESSAGES, schema, sample)
        assert call.key == sha(model.identity, MESSAGES, schema, sample)
        assert call.kin == int(sha(model.family, MESSAGES, unsized, sample)[:15], 16)


def test_a_fence_is_named_by_its_texts_hash():
    assert quoted("猫", "reply").startswith(f"<reply-{sha('猫')[:6]}>")
