"""What commands share: their common options, and how they end."""

import sys
import tempfile
import traceback
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, ParamSpec

import typer

from rolecall.base.failures import explain
from rolecall.base.notices import Notice
from rolecall.base.output import printable
from rolecall.base.progress import Watcher, watched_by
from rolecall.errors import InputError, RunError
from rolecall.store.paths import STORE

INCOMPLETE, BAD_INPUT, INCONCLUSIVE, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141

RESULTS = Path(STORE)
StoreOption = Annotated[Path, typer.Option(metavar="DIR", help="The folder of results.")]
RunOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The run to read. [default: the latest]")
]
SnapshotOption = Annotated[
    str, typer.Option(metavar="NAME", help="A new name asks the evaluated models again.")
]

P = ParamSpec("P")


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


class _Teller(Watcher):
    def __init__(self) -> None:
        self._told: set[str] = set()

    def noted(self, message: str) -> None:
        tell(message)

    def doubted(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            tell(Notice("commands.warning", message=message))


def explained(command: Callable[P, None]) -> Callable[P, None]:
    """End a command with a message and an exit status, never a traceback."""

    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            with watched_by(_Teller()):
                try:
                    command(*args, **kwargs)
                finally:
                    sys.stdout.flush()
        except (InputError, RunError) as error:
            tell("\n".join([str(error), *getattr(error, "__notes__", [])]))
            raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else INCOMPLETE) from None
        except KeyboardInterrupt as interrupt:
            tell("\n".join([Notice("commands.interrupted"), *getattr(interrupt, "__notes__", [])]))
            raise typer.Exit(INTERRUPTED) from None
        except (typer.Exit, typer.Abort, BrokenPipeError):
            raise
        except Exception as error:
            tell(explain(error) or _bug(error))
            raise typer.Exit(INCOMPLETE) from None

    return run


def _bug(error: Exception) -> str:
    with tempfile.NamedTemporaryFile("w", prefix="rolecall-", delete=False) as details:
        traceback.print_exception(error, file=details)
    return Notice("commands.bug", error=repr(error), path=details.name)


def store_words(store: Path) -> list[str]:
    """What names the store in a command that is offered, unless it is the default one."""
    return [] if store == RESULTS else ["--store", str(store)]
