"""Time the readers: how loading grows with a file, and how soon hostile files are refused."""

import sys
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from rolecall.errors import InputError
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
}


def seconds_to_refuse(folder: Path, name: str) -> float:
    HOSTILE[name](folder / name)
    start = time.perf_counter()
    try:
        read_personas(name, folder, "personas")
    except InputError:
        return time.perf_counter() - start
    sys.exit(f"{name} was not refused.")


def figures(folder: Path) -> Iterator[Figure]:
    small, large = (seconds_to_load(folder, count) for count in (1_000, 10_000))
    yield Figure("10,000 personas", f"{large:.2f} s")
    yield Figure("10,000 personas against 1,000", f"{large / small:.1f} times")
    for name in HOSTILE:
        seconds = seconds_to_refuse(folder, name)
        yield Figure(f"refusing {name}", f"{seconds:.2f} s", "under 2 s", seconds < 2)


if __name__ == "__main__":
    with scratch() as temporary:
        sys.exit(print_table(figures(temporary)))
