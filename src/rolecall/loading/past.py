"""What a store's earlier runs decide about the next: its personas' ids, and the logs left out.

An id that the user leaves out is made from the persona's text. It cannot be made from the name, as
a card's is: stored runs have the other, and so do the keys of some replies. So an edited persona
takes the id that its name had, and `compare` can pair the two.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rolecall.spec.personas import Persona, name_key, persona_id
from rolecall.store.catalog import manifests
from rolecall.store.paths import Store


class Past(NamedTuple):
    store: Store | None = None
    config: str = ""
    erased: frozenset[str] = frozenset()
    """The marks of the logged conversations that were erased from the store."""

    def with_earlier_ids(self, personas: list[Persona], suite: str) -> list[Persona]:
        """Each has the id that its text had in the config's runs, or else that its name had."""
        named = [each for each in personas if is_known_by_name(each)]
        by_text: dict[tuple[str, str], str] = {}
        by_name: dict[str, str | None] = {}
        for cast in self._casts(suite) if named else ():
            by_text |= {(name, text): id_ for id_, name, text in cast}
            uses = Counter(name for _, name, _ in cast)
            by_name |= {name: id_ if uses[name] == 1 else None for id_, name, _ in cast}
        namesakes = Counter(name_key(each.name) for each in personas)
        taken, ids = {each.id for each in personas}, {}
        for each in named:
            name = name_key(each.name)
            earlier = by_text.get((name, each.text)) or (namesakes[name] == 1 and by_name.get(name))
            if earlier and earlier not in taken:
                taken.add(earlier)
                ids[each.id] = earlier
        return [each.replaced(id=ids[each.id]) if each.id in ids else each for each in personas]

    def _casts(self, suite: str) -> Iterator[list[tuple[str, str, str]]]:
        """The id, name and text of each named persona, in each of the config's runs in turn."""
        import polars as pl

        if not (store := self.store):
            return
        runs = [each["run"] for each in manifests(store) if each["name"] == self.config]
        # An earlier release's unfinished run says nothing of its ids, and must resume under them.
        if runs and not (store.has_tables(runs[-1]) or store.cards(runs[-1]).exists()):
            return
        for run in runs:
            if (path := store.tables(run) / "personas.parquet").exists():
                cast = pl.read_parquet(path.read_bytes()).filter(suite=suite).drop_nulls("name")
                rows = cast.select("persona_id", "name", "persona").iter_rows()
                yield [(id_, name_key(name), text) for id_, name, text in rows]


NO_PAST = Past()


def is_known_by_name(persona: Persona) -> bool:
    """Whether it has a name, and no id but that of its text."""
    return bool(persona.name) and persona.id == persona_id(persona.text)
