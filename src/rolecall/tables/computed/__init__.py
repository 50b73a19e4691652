"""The few tables that Python makes: resampling and rank statistics. All else is in sql/."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl
from duckdb import DuckDBPyConnection

from rolecall.tables.computed.label_agreement import label_agreement
from rolecall.tables.computed.label_shuffles import label_shuffles, wording_shuffles


@dataclass(frozen=True)
class Computed:
    reads: tuple[str, ...]
    make: Callable[[DuckDBPyConnection], pl.DataFrame]


COMPUTED: dict[str, Computed] = {
    "label_agreement": Computed(("label_pairs",), label_agreement),
    "label_shuffles": Computed(("tested_groups", "rollout_distances"), label_shuffles),
    "wording_shuffles": Computed(("wording_distances",), wording_shuffles),
}
