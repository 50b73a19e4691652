"""Our own work stays out of the time that an app is measured to take."""

import gc
import sys
import threading

from apps import App
from gateways import Caller
from rolecall.gateway.calls import Call
from rolecall.gateway.parsing.app_answers import Received, found_at

HELLO = [{"role": "user", "content": "Hello"}]


def test_an_answer_is_read_while_the_gateway_is_busy(caller, monkeypatch):
    heard, busy, read, add = *(threading.Event() for _ in range(3)), Received.add
    monkeypatch.setattr(Received, "add", lambda *given: (add(*given), read.set()))

    async def hold_up_the_gateway():
        busy.set()
        return read.wait(20)

    with App() as app:
        app.script = lambda _: (heard.set(), busy.wait(20), None)[-1]
        call = Call(caller.model(app.entry(), "models"), "responses", HELLO)
        asking = threading.Thread(target=caller.answer, args=[call])
        asking.start()
        assert heard.wait(20)
        assert caller.gateway.run(hold_up_the_gateway())
        asking.join()


def test_the_interpreters_settings_are_given_back_after_each_answer(tmp_path):
    before = sys.getswitchinterval(), gc.get_threshold()
    during = []
    with App() as app, Caller(tmp_path) as caller:
        app.script = lambda _: during.append(sys.getswitchinterval())
        for name in "ab":
            model = caller.model(app.entry(name=name, version=name), "models")
            caller.answer(Call(model, "responses", HELLO))
            assert (sys.getswitchinterval(), gc.get_threshold()) == before
    assert [interval < before[0] for interval in during] == [True, True]


def test_events_leave_nothing_for_the_collector():
    event = {"choices": [{"delta": {"content": "Aye"}}]}
    gc.collect(0)
    texts = {found_at("choices[0].delta.content", event) for _ in range(100)}
    assert texts == {"Aye"}
    assert gc.collect(0) < 100
