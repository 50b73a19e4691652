"""What a failure of the machine means to a person: a disk, a limit, a damaged file, a proxy.

Each library has its own errors for the same few causes. They are told apart without importing it.
"""

import errno
import os
import shutil
import sqlite3
import traceback
from pathlib import Path

_SPACE = "Free some space"
_WRITABLE = "Check its owner and permissions, or copy the store to a folder that you may write to"
_FILES = "Raise `ulimit -n`, or lower the models' `concurrency`"
_LOCKS = "Keep the store on a local disk, where files can be locked"
_DISK = "Check the disk, or copy the store to another"
_IN_THE_WAY = "Move away what stands in its place"
_MEMORY = "Close other programs, or raise the limit on memory"
_THREADS = "Raise `ulimit -u`, `ulimit -v` or the container's limit on processes"
# A write that fails gives back what it took, so a full disk seldom shows no room at all.
_LEAST_ROOM = 10**7

WAYS_OUT = {
    errno.ENOSPC: _SPACE,
    errno.EDQUOT: _SPACE,
    errno.EFBIG: "Raise `ulimit -f`, or move the store to a disk that takes larger files",
    errno.EACCES: _WRITABLE,
    errno.EPERM: _WRITABLE,
    errno.EROFS: _WRITABLE,
    errno.EMFILE: _FILES,
    errno.ENFILE: _FILES,
    errno.ENOLCK: _LOCKS,
    errno.ENOSYS: _LOCKS,
    errno.EIO: _DISK,
    errno.ESTALE: _DISK,
    errno.EEXIST: _IN_THE_WAY,
    errno.EISDIR: _IN_THE_WAY,
    errno.ENOTDIR: _IN_THE_WAY,
    errno.ENOENT: "See that nothing moves or deletes it meanwhile",
    errno.ENAMETOOLONG: "Choose a shorter name or path",
    errno.ENOMEM: _MEMORY,
    errno.EAGAIN: _THREADS,
}
# https://sqlite.org/rescode.html
_SQLITE = {
    sqlite3.SQLITE_FULL: _SPACE,
    sqlite3.SQLITE_READONLY: _WRITABLE,
    sqlite3.SQLITE_PERM: _WRITABLE,
    sqlite3.SQLITE_CANTOPEN: "Check that it is a file that you may write to, and `ulimit -n`",
    sqlite3.SQLITE_BUSY: "Close the program that has it open for writing",
    sqlite3.SQLITE_PROTOCOL: _LOCKS,
    sqlite3.SQLITE_IOERR: "Check that the disk is sound and has room, and `ulimit -f`",
}


def explain(error: BaseException, store: Path | None = None) -> str | None:
    """The place, the cause and the way out. None if the machine is not known to be at fault."""
    cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    place = f"The store at {store}" if store else "The disk"
    is_bad_setting = _is_from(error, "pydantic") and cause.endswith("Settings")
    if is_bad_setting or _raised_in(error, "prefect/settings/"):
        return (
            f"Prefect cannot read its settings: {' '.join(str(error).split())[:300]}\nMend or "
            "remove that PREFECT_ variable. Prefect also reads .env, prefect.toml and "
            "pyproject.toml in this folder, as UTF-8, and your Prefect profile."
        )
    if _raised_in(error, "/ssl.py", "create_default_context"):
        return (
            f"The trusted certificates cannot be read ({cause}). Point SSL_CERT_FILE at a PEM "
            "file, or unset it."
        )
    if _raised_in(error, "httpx/_client.py", "__init__") and not isinstance(error, OSError):
        # The cause may quote part of a password.
        return (
            "The proxy settings cannot be used. Write HTTP_PROXY and HTTPS_PROXY as "
            "http://HOST:PORT, with any password percent-encoded, or unset them and ALL_PROXY. "
            "SOCKS proxies are not supported, and nor are IPv6 ranges in NO_PROXY."
        )
    if _raised_in(error, "prefect/client/") and _is_from(error, "httpx"):
        return (store and lack_of_room(store)) or (
            f"The Prefect server failed during the run ({cause}). If it is your own, check it. "
            "If not, see logs/prefect-server.log in the store. The store's folder `prefect` "
            "holds no reply or result, and can be deleted."
        )
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryException":
        return f"Memory ran out ({cause}). {_MEMORY}."
    if isinstance(error, RuntimeError) and cause == "can't start new thread":
        return f"No more threads can be started. {_THREADS}."
    if isinstance(error, sqlite3.Error):
        way_out = _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DISK)
        return f"{(store or Path()) / 'calls.sqlite'}: {cause}. {way_out}."
    if isinstance(error, OSError) and error.errno:
        way_out = WAYS_OUT.get(error.errno, "Mend that")
        return f"{error.filename2 or error.filename or place}: {error.strerror}. {way_out}."
    if isinstance(error, OSError) or _is_from(error, "duckdb", "polars"):
        # These quote the system's words for the cause, and not its number.
        for number, way_out in WAYS_OUT.items():
            if os.strerror(number) in cause:
                return f"{cause}. {way_out}."
    if isinstance(error, OSError) or type(error).__name__ == "IOException":
        return f"{place}: {cause}. {_DISK}."
    return None


def lack_of_room(store: Path) -> str | None:
    """Prefect's server keeps its database in the store, and does not tell why it fails."""
    if not store.exists() or (free := shutil.disk_usage(store).free) >= _LEAST_ROOM:
        return None
    room = f"the disk of {store} has only {free // 1000:,} kB left"
    return f"The Prefect server failed, and {room}. {_SPACE}."


def _raised_in(error: BaseException, path: str, function: str | None = None) -> bool:
    codes = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(path in code.co_filename and function in (None, code.co_name) for code in codes)


def _is_from(error: BaseException, *libraries: str) -> bool:
    return any(kind.__module__.lstrip("_").startswith(libraries) for kind in type(error).__mro__)
