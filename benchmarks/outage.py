"""Take four scripted servers down in the middle of a run, and count what is sent meanwhile.

Two answer 503 and two refuse connections. One of each is called directly, and one through LiteLLM.
"""

import argparse
import json
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from figures import Figure, print_table
from measuring import measure, scratch
from rolecall_runs import CONFIG, ROLECALL
from workload import CHECKOUT, write_questions

sys.path.append(str(CHECKOUT / "tests/support"))
from scripted import Http, Provider, Request, error

QUESTIONS = 200
# A closed port cannot count who knocks, so the command logs each of its own attempts to connect.
LOGGING_CONNECTIONS = """
import sys, time
from rolecall.cli import main

log = open("connections", "w", buffering=1)
sys.addaudithook(
    lambda event, args: event == "socket.connect" and print(time.time(), args[1][1], file=log)
)
main()
"""


@dataclass
class Server:
    """Goes down for `seconds` once it has been asked half of the questions."""

    name: str
    refuses: bool
    litellm: bool
    seconds: float
    provider: Provider = field(default_factory=Provider)
    fell: float = 0
    turned_away: int = 0
    falling: threading.Lock = field(default_factory=threading.Lock)

    def entry(self) -> dict[str, object]:
        self.provider.script = self._answer
        address = {"model": f"openai/{self.name}", "api_base": self.provider.url}
        return {"name": self.name, "litellm": self.litellm, **address}

    @property
    def port(self) -> int | None:
        return urlsplit(self.provider.url).port

    def is_down(self, moment: float) -> bool:
        return self.fell <= moment < self.fell + self.seconds

    def _answer(self, request: Request) -> Http | None:
        if len(self.provider.requests) > QUESTIONS / 2 and self.falling.acquire(blocking=False):
            self.fell = time.time()
            if self.refuses:
                self.provider.close()
                time.sleep(self.seconds)
                self.provider = Provider(self.port)
        if self.is_down(time.time()):
            self.turned_away += 1
            return error(503, "Down")
        # Long enough for all of a model's connections to be in use.
        time.sleep(0.2)
        return None


def figures(folder: Path, seconds: float) -> Iterator[Figure]:
    servers = [
        Server(f"{fault}-{way}", fault == "refusing", way == "litellm", seconds)
        for fault in ("503", "refusing")
        for way in ("direct", "litellm")
    ]
    judge = Provider()
    questions = write_questions(folder / "questions.jsonl", QUESTIONS)
    config = {
        "models": [server.entry() for server in servers],
        "judges": [judge.entry("judge")],
        "judge_checks": 0,
        "suites": {"personagym": {"questions": questions.name, "exemplars": False}},
    }
    (folder / CONFIG).write_text(json.dumps(config), "utf-8")
    run = measure([sys.executable, "-c", LOGGING_CONNECTIONS, "run", CONFIG], folder, (0, 1))
    print(run.errors, file=sys.stderr)
    yield Figure("Exit status", str(run.status), "0", run.status == 0)
    query = "select count(*) from responses where status = 'ok'"
    replies = int(measure([ROLECALL, "query", query, "--format", "csv"], folder).output.split()[1])
    planned = QUESTIONS * len(servers)
    yield Figure("Replies", str(replies), str(planned), replies == planned)
    attempts = [line.split() for line in (folder / "connections").read_text().splitlines()]
    for server in servers:
        if server.refuses:
            count = sum(p == str(server.port) and server.is_down(float(t)) for t, p in attempts)
            yield Figure(f"{server.name}: attempts to connect while down", str(count))
        else:
            yield Figure(f"{server.name}: requests while down", str(server.turned_away))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="of the outage")
    with scratch() as folder:
        return print_table(figures(folder, parser.parse_args().seconds))


if __name__ == "__main__":
    sys.exit(main())
