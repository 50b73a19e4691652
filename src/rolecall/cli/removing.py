"""The commands that take things out of a store for good."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from rolecall.api import removing
from rolecall.base.notices import Notice
from rolecall.base.output import printable
from rolecall.cli.options import RESULTS, StoreOption
from rolecall.errors import InputError

if TYPE_CHECKING:
    from rolecall.removal.plans import Removed

MOST_NAMED = 20

YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def erase(
    item: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A conversation's id.")
    ] = None,
    attribute: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Every logged conversation with this."),
    ] = None,
    store: StoreOption = RESULTS,
    run: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The run in which that is meant. [default: any]"),
    ] = None,
    yes: YesOption = False,
) -> None:
    """Take conversations out of every file of the store, for good."""
    id_, pair = _only("--item", item), _only("--attribute", attribute)
    _confirmed(partial(removing.erase, id_, attribute=pair, store=store, run=run), yes)
    print(Notice("erasing.erased"))


def prune(
    keep: Annotated[int, typer.Option(metavar="N", help="How many snapshots of each config.")],
    store: StoreOption = RESULTS,
    yes: YesOption = False,
) -> None:
    """Take the words out of earlier snapshots, for good. Their numbers stay."""
    removed = _confirmed(partial(removing.prune, keep, store=store), yes)
    print(Notice("erasing.pruned") if removed.runs else Notice("erasing.nothing", keep=keep))


def _only(option: str, values: list[str] | None) -> str | None:
    """Left to itself, a repeated option keeps its last value, and the others would stay."""
    if values and len(values) > 1:
        raise InputError(f"{option} takes one value, so nothing was taken out. Erase each in turn.")
    return values[0] if values else None


def _confirmed(remove: Callable[..., "Removed"], yes: bool) -> "Removed":
    removed = remove(dry_run=not yes)
    if removed.runs or removed.conversations:
        print(printable("\n".join(_lines(removed))))
    if removed.done:
        return removed
    if not sys.stdin.isatty():
        raise InputError("Nothing was taken out. Add --yes to go ahead.")
    typer.confirm(Notice("erasing.sure"), abort=True)
    return remove()


def _lines(removed: "Removed") -> list[str]:
    lines: list[str] = [Notice("erasing.went" if removed.done else "erasing.would_go")]
    runs = {"n": len(removed.runs), "names": _some(removed.runs)}
    if ids := removed.conversations:
        lines.append(Notice("erasing.conversations", n=len(ids), names=_some(ids)))
        lines += [Notice("erasing.from_runs", **runs)] * bool(removed.runs)
    else:
        lines.append(Notice("erasing.words_of_runs", **runs))
    lines.append(Notice("erasing.replies", n=removed.replies))
    if removed.unowned:
        lines.append(Notice("erasing.unowned", n=removed.unowned))
    if removed.labels:
        lines.append(Notice("erasing.labels", n=removed.labels))
    return lines


def _some(names: tuple[str, ...]) -> list[str]:
    more = len(names) - MOST_NAMED
    return [*names[:MOST_NAMED], *([Notice("erasing.more", n=more)] if more > 0 else [])]
