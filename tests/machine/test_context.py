"""Which stored replies a raised `context` outdates. The embedded model's tests have the rest."""

import pytest

from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.stored.larger_context import with_more_room
from rolecall.spec.models import Model


@pytest.mark.parametrize(
    ("finish", "written", "entry", "asked_again"),
    [
        ("too_long", None, {"context": 1024}, True),
        ("length", 10, {"context": 1024}, True),
        ("too_long", None, {"context": 512}, False),
        ("stop", 10, {"context": 1024}, False),
        ("length", 40, {"context": 1024}, False),
        ("too_long", None, {"context": 1024, "params": {"num_ctx": 512}}, False),
    ],
)
def test_a_reply_of_ollama_at_a_context_of_512(finish, written, entry, asked_again):
    model = Model(name="m", model="ollama_chat/m", defaults={"max_tokens": 40}, **entry)
    call = Call(model, "responses", [{"role": "user", "content": "Hello"}])
    stored = Reply(finish=finish, sent='{"num_ctx": 512, "max_tokens": 40}', output_tokens=written)
    assert ((with_more_room(call, stored) or call).key != call.key) == asked_again
