"""The verbs that take things out of a store for good: erase and prune."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from rolecall.errors import InputError
from rolecall.store.paths import STORE, Place, Store

if TYPE_CHECKING:
    from rolecall.removal.plans import Removed


def erase(
    item: str | None = None,
    *,
    attribute: str | None = None,
    store: Place = STORE,
    run: str | None = None,
    dry_run: bool = False,
) -> Removed:
    """Take one conversation, or all with `attribute="NAME=VALUE"`, out of every file of a store.

    `run` says in which run the id or attribute is meant. `dry_run` only says what would go.
    """
    from rolecall.removal.carrying_out import remove
    from rolecall.removal.erasing import plan_erasure
    from rolecall.store.catalog import find_run

    if (item is None) == (attribute is None):
        raise InputError("Give either --item ID or --attribute NAME=VALUE.")
    pair = None
    if attribute is not None:
        name, _, value = attribute.partition("=")
        if not (name and value):
            raise InputError("--attribute: write NAME=VALUE, such as user_id=42.")
        pair = (name, value)
    opened = Store.at(store)
    within = run and find_run(opened, run)
    return remove(opened, partial(plan_erasure, opened, item, pair, within), dry_run=dry_run)


def prune(keep: int, *, store: Place = STORE, dry_run: bool = False) -> Removed:
    """Leave only the numbers of all but the last `keep` snapshots of each config."""
    from rolecall.removal.carrying_out import remove
    from rolecall.removal.pruning import plan_pruning

    if keep < 1:
        raise InputError(
            f"--keep: {keep} would leave nothing. Give 1 or more, or delete the store."
        )
    opened = Store.at(store)
    return remove(opened, partial(plan_pruning, opened, keep), dry_run=dry_run)
