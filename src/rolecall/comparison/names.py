"""Our own words that go inside the notices of `compare` and `watch`."""

from collections.abc import Mapping, Sequence
from typing import Any

from rolecall.base.notices import Notice, catalogue
from rolecall.spec.lapses import KINDS

MOST_NAMED = 5


def kind_name(kind: str) -> str:
    """A rule's id is the user's own word."""
    if kind not in KINDS:
        return kind
    return Notice("compare.kind", id=kind, title=Notice(f"lapses.kind_{kind}"))


def kind_names(kinds: Sequence[str]) -> list[str]:
    return [kind_name(kind) for kind in kinds]


def shipped_task(suite: str, task: str, title: str | None) -> str:
    """A user's own task stays as it was written."""
    name = f"{suite}/{task}"
    shipped = (catalogue(language, "titles").get(name) for language in ("en", "zh"))
    if title and title in shipped:
        return Notice("compare.kind", id=task, title=Notice(f"titles.{name}"))
    return task


def word(ours: str) -> Notice:
    """A verdict, a unit, a side or a part of a yardstick."""
    return Notice(f"compare.word_{ours.replace(' ', '_')}")


def a_few(names: Sequence[str], most: int = MOST_NAMED) -> Sequence[str] | Notice:
    if not names[most:]:
        return list(names)
    return Notice("compare.and_more", names=list(names[:most]), more=len(names) - most)


def flagged_judge(flag: Mapping[str, Any]) -> Notice:
    """`flag` is a row of `judge_flags`."""
    return Notice("compare.flagged", judge=flag["judge"], warning=flag["warning"])
