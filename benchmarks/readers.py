"""Time the readers: how loading grows with a file, and how soon hostile files are refused."""

import json
import sys
import time
import tracemalloc
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from rolecall.errors import InputError
from rolecall.readers.logs import read_logs
from rolecall.readers.personas import read_personas

from figures import Figure, print_table
from measuring import scratch

MEGABYTE = 1_000_000


def seconds_to_load(folder: Path, count: int) -> float:
    rows = (
        f"p{n},Person number {n} mends nets in harbour {n % 97},{20 + n % 60}" for n in range(count)
    )
    (folder / "people.csv").write_text("\n".join(["id,persona,age", *rows]))
    timings = []
    for _ in range(5):
        start = time.perf_counter()
        read_personas("people.csv", folder, "personas")
        timings.append(time.perf_counter() - start)
    return min(timings)


def said(user: int, count: int) -> list[dict[str, str]]:
    """Every user opens alike, which is the hard case for finding a call's conversation."""
    roles = ("user", "assistant")
    return [
        {"role": roles[n % 2], "content": f"Line {n} of {user if n > 1 else 'all'}. " * 5}
        for n in range(count)
    ]


def calls(size: int) -> Iterator[list[object]]:
    talks = [said(user, 2 * rounds) for rounds in range(1, 6) for user in range(size)]
    yield [{"messages": talk[:-1], "response": talk[-1]} for talk in talks]


def chain(size: int) -> Iterator[list[object]]:
    """One conversation whose history the provider keeps, with a second try at every reply."""
    yield [
        {"id": f"{n}{again}", "previous_response_id": n - 1, "input": "And?", "output": f"{n}."}
        for n in range(2 * size)
        for again in ("", "b")
    ]


def branches(size: int) -> Iterator[list[object]]:
    for branch in range(size):
        talk = said(0, 20) + said(branch, 4)
        lines = [{"is_user": each["role"] == "user", "mes": each["content"]} for each in talk]
        yield [{"chat_metadata": {"main_chat": "0"}}, *lines]


def group(size: int) -> Iterator[list[object]]:
    yield [{"name": f"N{n % 5}", "is_user": n % 5 == 0, "mes": f"{n}."} for n in range(20 * size)]


def cost_of_logs(
    folder: Path, make: Callable[[int], Iterator[list[object]]], size: int
) -> tuple[float, int]:
    """Seconds, and bytes at the peak."""
    files = []
    for number, lines in enumerate(make(size)):
        files.append(folder / f"{number}.jsonl")
        files[-1].write_text("\n".join(map(json.dumps, lines)))
    start = time.process_time()
    read_logs(files, Counter())
    seconds = time.process_time() - start
    tracemalloc.start()
    read_logs(files, Counter())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def alias_bomb(path: Path) -> None:
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    path.write_text("\n".join(["l0: &l0 [x]", *levels]))


def zip_bomb(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("card.json", "xl/sharedStrings.xml"):
            archive.writestr(name, b" " * 300 * MEGABYTE)


def png_bomb(path: Path) -> None:
    body = b"zTXtchara\0\0" + zlib.compress(b"A" * 500 * MEGABYTE)
    chunk = (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk)


HOSTILE: dict[str, Callable[[Path], object]] = {
    "aliases.yaml": alias_bomb,
    "nested.yaml": lambda path: path.write_text("[" * MEGABYTE),
    "nested.json": lambda path: path.write_text("[" * MEGABYTE + "]" * MEGABYTE),
    "huge.csv": lambda path: path.write_bytes(b"persona\n" + b"x" * 200 * MEGABYTE),
    "bomb.xlsx": zip_bomb,
    "bomb.charx": zip_bomb,
    "bomb.png": png_bomb,
    "log-huge.jsonl": lambda path: path.write_bytes(b"{}\n" * 50 * MEGABYTE),
    "log-lines.jsonl": lambda path: path.write_text('{"messages": []}\n' * 500_001),
    "log-tree.json": lambda path: path.write_text('{"children": [' * 100_000),
}


def seconds_to_refuse(folder: Path, name: str) -> float:
    HOSTILE[name](folder / name)
    start = time.perf_counter()
    try:
        if name.startswith("log-"):
            read_logs([folder / name], Counter())
        else:
            read_personas(name, folder, "personas")
    except InputError:
        return time.perf_counter() - start
    sys.exit(f"{name} was not refused.")


def figures(folder: Path) -> Iterator[Figure]:
    small, large = (seconds_to_load(folder, count) for count in (1_000, 10_000))
    yield Figure("10,000 personas", f"{large:.2f} s")
    yield Figure("10,000 personas against 1,000", f"{large / small:.1f} times")
    for make in (calls, chain, branches, group):
        usual, tenfold = (cost_of_logs(folder, make, size) for size in (100, 1_000))
        for what, before, after in zip(("time", "memory"), usual, tenfold, strict=True):
            ratio = after / before
            name = f"logs, {make.__name__}: {what} at ten times the size"
            yield Figure(name, f"{ratio:.1f} times", "under 15", ratio < 15)
    for name in HOSTILE:
        seconds = seconds_to_refuse(folder, name)
        yield Figure(f"refusing {name}", f"{seconds:.2f} s", "under 2 s", seconds < 2)


if __name__ == "__main__":
    with scratch() as temporary:
        sys.exit(print_table(figures(temporary)))
