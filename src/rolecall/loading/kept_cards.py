"""The cards of a run, as its models were told them and as its judges read them.

They are kept because people edit a card in place, and the next comparison needs the old one.
"""

from pydantic import BaseModel

from rolecall.base.hashing import digest
from rolecall.dialogue.checks.machines import is_a_machine
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.runs import Dialogue, Run
from rolecall.store.catalog import Json, manifests
from rolecall.store.paths import Store, write_text

_STANDS_IN = "stand-in."


class Cast(BaseModel):
    """The personas of one suite, by id."""

    reference: dict[str, Persona]
    own: dict[str, dict[str, Persona]]
    """By model, those that its entry has in their place."""
    entries: dict[str, str]
    """By model, a hash of all else that shapes its replies."""
    conversations: int | None
    """For each persona and task. None if the items come from a file."""
    cases: dict[str, tuple[str, str]] = {}
    """The key and the persona of each kept case, by its id."""
    plays: int = 0
    card_says: list[tuple[str, str]] = []
    """The words that those cases rest on, each after its persona's id."""

    def told(self, model: str) -> dict[str, Persona]:
        return self.reference | self.own.get(model, {})

    def is_played_by(self, other: "Cast") -> bool:
        """Whether `other` has all of these models, with nothing but their cards changed."""
        return self.entries.items() <= other.entries.items()

    def has_played(self, other: "Cast") -> bool:
        """Whether this has all of the cases that `other` has for its personas, and as often."""
        wanted = {key for key, persona in other.cases.values() if persona in self.reference}
        own = {key for key, _ in self.cases.values()}
        return not wanted or (wanted <= own and self.plays >= other.plays)


class Cards(BaseModel):
    config: str = ""
    judges: list[str] = []
    suites: dict[str, Cast] = {}


def conversations_asked(part: Dialogue) -> int | None:
    return part.suite.questions_per_task if part.script or not part.items else None


def cast_of(part: Dialogue) -> Cast:
    return Cast(
        reference={persona.id: persona for persona in part.personas},
        own={model.name: model.own_personas for model in part.models},
        entries={model.name: _entry(model) for model in part.models},
        conversations=conversations_asked(part),
        cases={case.id: (case.test, case.persona_id) for case in part.cases},
        plays=part.plays,
        card_says=[(c.persona_id, words) for c in part.cases for words in c.card_says or ()],
    )


def cards_of(run: Run) -> Cards:
    """Recorded replies are left out: no edit of a card changes them."""
    return Cards(
        config=run.source,
        judges=sorted(judge.key for judge in run.judges),
        suites={part.suite.name: cast_of(part) for part in run.dialogues if part.models},
    )


def keep_cards(store: Store, run: Run) -> None:
    write_text(store.cards(run.name), cards_of(run).model_dump_json())


def kept_cards(store: Store, run: str) -> Cards:
    """With no suites if the run kept none."""
    try:
        return Cards.model_validate_json(store.cards(run).read_bytes())
    except (FileNotFoundError, ValueError):
        return Cards()


def edited(before: dict[str, Persona], after: dict[str, Persona]) -> list[str]:
    """The ids that both have, with other words, or another word on whether it is a machine."""
    return [
        id_
        for id_, new in after.items()
        if (old := before.get(id_))
        and digest(old.text, old.card, old.machine) != digest(new.text, new.card, new.machine)
    ]


def recast(before: Cast, after: Cast) -> list[str]:
    """Those that are a machine in only one. Even the checks hold them to two standards."""
    old, new = before.reference, after.reference
    return [id_ for id_ in edited(old, new) if is_a_machine(old[id_]) != is_a_machine(new[id_])]


def stand_in_name(run: str) -> str:
    """The config name of the runs that stand in for `run`, which keeps them out of its history."""
    return f"{_STANDS_IN}{digest(run)[:8]}"


def is_stand_in(manifest: Json) -> bool:
    return str(manifest["name"]).startswith(_STANDS_IN)


def run_before(store: Store, name: str, run: str) -> Json | None:
    """The config's latest finished run other than `run`."""
    own = [each for each in manifests(store) if each["name"] == name and each["finished"]]
    return next((each for each in reversed(own) if each["run"] != run), None)


def _entry(model: Model) -> str:
    return model.replaced(own_personas={}).key
