"""A mark on a run's lapse also holds where its stand-in has the same lapse in the same reply.

A reply's id includes the card that it is held to, so the stand-in's lapse has another id.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.loading.kept_cards import kept_cards, recast, stand_in_name
from rolecall.spec.labels import Label, is_lapse
from rolecall.store.catalog import manifests
from rolecall.store.paths import Store
from rolecall.tables.reading import reading

# Whether these are lapses rests on the card, which is what a stand-in changes.
_ON_THE_CARD = ("contradicts_persona", "gives_in")
# A lapse's id ends in a hash of its kind, its quote and its rule.
_TWINS = """
    with found as (
        select
            run, suite, model, found_lapses.persona_id, item_id, round, lapse_id,
            hash(question, text, split_part(lapse_id, ':', 2)) as same
        from found_lapses join responses using (run, suite, model, item_id, round)
        where kind not in $on_the_card
    )
    select distinct suite, persona_id, own.lapse_id, twin.lapse_id
    from (from found where run = $run) as own
    join (from found where run = $stand_in) as twin
        using (suite, model, persona_id, item_id, round, same)
    where own.lapse_id <> twin.lapse_id
"""


def for_stand_ins(store: Store, runs: Collection[str], labels: Sequence[Label]) -> list[Label]:
    """Copies of the marks on `runs`, but for a lapse that the same reader marked there too."""
    marks = {(label.id, label.rater): label for label in labels if is_lapse(label.id)}
    originals = {stand_in_name(run): run for run in runs} if marks else {}
    copies: dict[tuple[str, str], Label] = {}
    for manifest in manifests(store):
        if manifest["finished"] and (run := originals.get(manifest["name"])):
            twins = dict(_twins(store, run, manifest["run"]))
            own = {
                (twins[id_], rater): replace(label, id=twins[id_])
                for (id_, rater), label in marks.items()
                if id_ in twins and (twins[id_], rater) not in marks
            }
            if own:
                watcher().noted(Notice("labels.carried", count=len(own), stand_in=manifest["run"]))
            copies |= own
    return list(copies.values())


def _twins(store: Store, run: str, stand_in: str) -> Iterator[tuple[str, str]]:
    """Each lapse's id, and that of its twin. A machine on only one card has another standard."""
    own, other = (kept_cards(store, name).suites for name in (run, stand_in))
    names = {"run": run, "stand_in": stand_in, "on_the_card": _ON_THE_CARD}
    with reading(store, [run, stand_in], only_for=_TWINS) as connection:
        rows = connection.execute(_TWINS, names).fetchall()
    changed = {suite: recast(own[suite], other[suite]) for suite in own.keys() & other.keys()}
    for suite, persona, id_, twin in rows:
        if persona not in changed.get(suite, ()):
            yield id_, twin
