"""The least that a Python tool could spend: aiohttp posts a ready prompt, and reads the JSON."""

import asyncio
import sys

import aiohttp

CALLS_A_QUESTION = 4
PROMPT = "As long as the other tools' prompts are, on average. " * 60


async def ask_all(url: str, questions: int, connections: int) -> None:
    calls = iter(range(CALLS_A_QUESTION * questions))
    body = {"model": "bare", "messages": [{"role": "user", "content": PROMPT}]}

    async def ask_in_turn(session: aiohttp.ClientSession) -> None:
        for _ in calls:
            async with session.post(f"{url}/chat/completions", json=body) as response:
                await response.json()

    async with aiohttp.ClientSession(raise_for_status=True) as session:
        await asyncio.gather(*(ask_in_turn(session) for _ in range(CALLS_A_QUESTION * connections)))


if __name__ == "__main__":
    asyncio.run(ask_all(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
