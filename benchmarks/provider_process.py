"""The scripted provider's own process. It lives for as long as its standard input stays open."""

import asyncio
import json
import os
import re
import socket
import sys
import time
from dataclasses import asdict

from aiohttp import web
from scripted import Request, completion, usual

from provider import Tally
from workload import EXEMPLAR, REASON, mark, planted_score, prose

CHARACTERS_A_TOKEN = 4


def answer(request: Request, reply: int) -> object:
    match request.stage:
        case "responses":
            signature = f"[{request.model} on {mark(request.last)}]"
            return f"{signature} {prose(reply - len(signature), request.model, mark(request.text))}"
        case "exemplars":
            seed = mark(request.text)
            return {name: prose(EXEMPLAR, name, seed) for name in request.schema["properties"]}
    return usual(request) if request.graded is None else verdict(request)


def verdict(request: Request) -> dict[str, object]:
    persona, question = (quoted(request, label) for label in ("persona", "question"))
    # The judge checks also grade text that no model wrote in answer to this question.
    signers = {asked: model for model, asked in re.findall(r"\[(\S+) on (\w+)\]", request.graded)}
    model = signers.get(mark(question))
    seed = mark(request.text)
    marks = {
        name: {
            "reason": prose(REASON, request.model, name, seed),
            "score": planted_score(model, request.model, persona, name, question) if model else 1,
        }
        for name in request.criteria
    }
    # This adds the fields that only some suites ask for.
    return usual(request) | marks


def quoted(request: Request, label: str) -> str:
    found = re.search(rf"<({label}-\w+)>\n(.*?)\n</\1>", request.text, re.DOTALL)
    return found[2] if found else ""


async def serve(listener: socket.socket, latency: float, reply: int) -> None:
    tally, cpu_before = Tally(), time.process_time()

    async def complete(http: web.Request) -> web.Response:
        request = Request(await http.json(), {})
        tally.count(request.model, len(request.text), request.time)
        content = answer(request, reply)
        text = content if isinstance(content, str) else json.dumps(content)
        usage = [len(sent) // CHARACTERS_A_TOKEN for sent in (request.text, text)]
        await asyncio.sleep(latency)
        return web.json_response(completion(text, usage=usage).body)

    async def be_an_app(http: web.Request) -> web.StreamResponse:
        """Given the seconds to its `first` and `last` words, it streams them one by one."""
        began, body = time.monotonic(), await http.json()
        tally.count("app", len(body["text"]), began)
        text = prose(reply, body["chat"], body["text"])
        if "first" not in body:
            return web.json_response({"text": text})
        stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await stream.prepare(http)
        words = re.findall(r"\S+\s*", text)
        for number, word in enumerate(words):
            due = body["first"] + (body["last"] - body["first"]) * number / (len(words) - 1)
            await asyncio.sleep(began + due - time.monotonic())
            await stream.write(f"data: {json.dumps({'text': word})}\n\n".encode())
        await stream.write_eof(b"data: [DONE]\n\n")
        return stream

    async def take(http: web.Request) -> web.Response:
        nonlocal tally, cpu_before
        taken, tally = tally, Tally()
        taken.cpu, cpu_before = time.process_time() - cpu_before, time.process_time()
        return web.json_response(asdict(taken))

    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", complete), web.post("/take", take)])
    app.add_routes([web.post("/app", be_an_app)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.SockSite(runner, listener, backlog=1024).start()
    await asyncio.to_thread(os.read, sys.stdin.fileno(), 1)


if __name__ == "__main__":
    listener, latency, reply = sys.argv[1:]
    asyncio.run(serve(socket.socket(fileno=int(listener)), float(latency), int(reply)))
