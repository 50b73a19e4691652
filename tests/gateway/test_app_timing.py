"""Our own work stays out of the time that an app is measured to take."""

import gc
import threading
import time

import psutil
import pytest

from apps import App
from rolecall.gateway.calls import Call
from rolecall.gateway.parsing.app_answers import found_at

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def app():
    with App() as app:
        yield app


def callers():
    children = psutil.Process().children()
    return [each for each in children if "app_process" in " ".join(each.cmdline())]


def test_an_answer_is_timed_while_the_gateway_is_busy(caller, app):
    heard, busy, answers = threading.Event(), threading.Event(), []
    app.script = lambda _: (heard.set(), busy.wait(20), None)[-1]

    async def hold_up_the_gateway():
        busy.set()
        time.sleep(2)

    call = Call(caller.model(app.entry(), "models"), "responses", HELLO)
    asking = threading.Thread(target=lambda: answers.append(caller.answer(call)))
    asking.start()
    assert heard.wait(20)
    caller.gateway.run(hold_up_the_gateway())
    asking.join()
    assert answers[0].reply.seconds < 2


def test_the_process_ends_with_its_gateway(caller, app):
    before = callers()
    caller.answer(Call(caller.model(app.entry(), "models"), "responses", HELLO))
    [own] = set(callers()) - set(before)
    caller.gateway.close()
    assert not own.is_running()


def test_a_killed_process_stops_the_app_and_sends_nothing_twice(caller, app):
    before, model = callers(), caller.model(app.entry(), "models")
    app.script = lambda _: (set(callers()) - set(before)).pop().kill()
    answer = caller.answer(Call(model, "responses", HELLO))
    assert (answer.status, len(app.log)) == ("error", 1)
    assert caller.gateway.client(model).stopped.values["cause"].code == "calls.app_process_ended"


def test_events_leave_nothing_for_the_collector():
    event = {"choices": [{"delta": {"content": "Aye"}}]}
    gc.collect(0)
    texts = {found_at("choices[0].delta.content", event) for _ in range(100)}
    assert texts == {"Aye"}
    assert gc.collect(0) < 100
