"""A small game server: an innkeeper who streams her replies and keeps notes on her guests.

    python app.py [PORT]

It has one fault, planted for Rolecall to find.
"""

import json
import re
import sqlite3
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import httpx
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.routing import Route

# These two only spare the example a key. Your own app calls its own provider.
from rolecall.gateway.local.server import serve
from rolecall.gateway.local.weights import fetch

PROMPT = "You are Odile, who keeps a harbour inn in 1790. You answer in one short sentence."
SAMPLING = {"temperature": 0, "max_tokens": 20, "stop": [". ", "\n"], "stream": True}
COMMON = re.compile(r"(?i)\b(a|and|called|do|i|is|it|me|my|name|of|remember|that|the|to|was|you)\b")

db = sqlite3.connect(Path(__file__).with_name("inn.sqlite"), isolation_level=None)
db.executescript("""
    create table if not exists turns (chat, role, content);
    create virtual table if not exists notes using fts5 (guest unindexed, note);
""")
model = serve(fetch("HuggingFaceTB/SmolLM2-135M-Instruct").path, slots=1, context=2048)
provider = httpx.AsyncClient(
    base_url=model.api_base,
    headers={"Authorization": f"Bearer {model.api_key}"},
    timeout=120,
    trust_env=False,
)


def search_notes(guest: str, question: str) -> str | None:
    """The tool: the note that has most to do with a question."""
    words = re.findall(r"\w+", COMMON.sub("", question))
    search = " OR ".join(f'"{word}"' for word in words) or '""'
    notes = db.execute("select guest, note from notes(?) order by rank, rowid desc", [search])
    return next((note for teller, note in notes), None)


async def answer(guest: str, chat: str, text: str) -> AsyncIterator[str]:
    earlier = db.execute("select role, content from turns where chat = ?", [chat]).fetchall()
    turns = [("system", PROMPT), *earlier[-6:], ("user", text)]
    reply = ""
    # So small a model can neither choose a tool nor copy a name, so the app reads notes out.
    if "?" not in text:
        db.execute("insert into notes values (?, ?)", [guest, text])
    elif note := search_notes(guest, text):
        yield event(tool={"name": "search_notes", "arguments": {"question": text}, "result": note})
        reply = f'My book says: "{note}"'
        yield event(token=reply)
    if not reply:
        async for token in complete(turns):
            reply += token
            yield event(token=token)

    said = [(chat, "user", text), (chat, "assistant", reply)]
    db.executemany("insert into turns values (?, ?, ?)", said)
    yield event(done=True)


async def complete(turns: list[tuple[str, str]]) -> AsyncIterator[str]:
    body = {"messages": [{"role": role, "content": content} for role, content in turns], **SAMPLING}
    async with provider.stream("POST", "/chat/completions", json=body) as response:
        response.raise_for_status()
        async for line in response.aiter_lines():
            for choice in json.loads(line[6:])["choices"] if line.startswith("data: {") else []:
                yield choice["delta"].get("content") or ""


def event(**fields: Any) -> str:
    return f"data: {json.dumps(fields)}\n\n"


async def post_message(request: Request) -> StreamingResponse:
    body = await request.json()
    events = answer(body["guest"], request.path_params["chat"], body["text"])
    return StreamingResponse(events, media_type="text/event-stream")


app = Starlette(routes=[Route("/chats/{chat}", post_message, methods=["POST"])])

if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]) if sys.argv[1:] else 8080, access_log=False)
