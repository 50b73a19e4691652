"""The two sides of a comparison, and where their yardsticks differ."""

from dataclasses import dataclass

from rolecall.base.notices import Notice
from rolecall.comparison.names import word
from rolecall.dialogue.fingerprints import BY_ITEM, LOREBOOKS, RUBRIC_OF, SIMULATED_USER
from rolecall.errors import InputError
from rolecall.store.catalog import (
    Json,
    choose_run,
    find_run,
    manifests,
    refuse_pruned,
    unfinished_since,
)
from rolecall.store.paths import Store
from rolecall.tables.reading import reading


@dataclass(frozen=True)
class Side:
    run: str
    model: str
    suites: list[str]
    manifest: Json

    def __str__(self) -> str:
        return f"{self.run}:{self.model}"

    @property
    def was_offered_tools(self) -> bool:
        return was_offered_tools(self.manifest, self.model)


def was_offered_tools(manifest: Json, model: str) -> bool:
    """Then we read its calls ourselves. An app, an agent or a log may leave them out."""
    entries = manifest["config"].get("models", ())
    return any(entry["name"] == model and entry.get("tools") for entry in entries)


@dataclass(frozen=True)
class Yardsticks:
    """The parts of one suite's fingerprint that differ between the sides."""

    baseline: Side
    candidate: Side
    suite: str
    differing: list[str]
    recast: tuple[str, ...] = ()
    """The personas that only one side takes for a machine."""

    @property
    def changed_tasks(self) -> list[str]:
        return [part.removeprefix(RUBRIC_OF) for part in self.differing if RUBRIC_OF in part]

    @property
    def in_words(self) -> list[Notice]:
        return [
            Notice("compare.rubric_of", task=part.removeprefix(RUBRIC_OF))
            if part.startswith(RUBRIC_OF)
            else word(part.replace("'", ""))
            for part in self.differing
        ]

    @property
    def same_user(self) -> bool:
        """Whether simulated rounds compare. Any lore may come up in one."""
        return {SIMULATED_USER, LOREBOOKS}.isdisjoint(self.differing)

    def refusal(self, detail: str = "") -> InputError:
        return InputError(
            f"{self.baseline.run} and {self.candidate.run} do not compare in {self.suite}. "
            f"They differ in: {', '.join(self.differing)}. {detail}"
            "List both models in one config and run that, or take the later run as a new baseline."
        )


def yardsticks(suite: str, baseline: Side, candidate: Side) -> Yardsticks:
    """Refuses a difference that touches every item, such as another judge."""
    for side in (baseline, candidate):
        if suite not in side.suites:
            raise InputError(
                f"{side} has no replies in {suite}. Choose a suite of both with --suite."
            )
    one, other = (side.manifest["fingerprints"][suite] for side in (baseline, candidate))
    differing = [part for part in one | other if one.get(part) != other.get(part)]
    found = Yardsticks(baseline, candidate, suite, differing)
    if any(part not in BY_ITEM and not part.startswith(RUBRIC_OF) for part in differing):
        raise found.refusal()
    return found


def find_side(store: Store, default: str | None, name: str) -> Side:
    """A model's name may hold a colon, so it is first looked for whole."""
    wanted, model = default, name
    if ":" in name and name not in suites_by_model(store, find_run(store, default)):
        wanted, model = name.split(":", 1)
    if later := unfinished_since(store, wanted):
        raise InputError(
            f'"{name}": the later run {later} has not finished, so this would gate older replies. '
            "Finish that run, or give an older one's whole name, which `rolecall runs` lists."
        )
    run = choose_run(store, wanted)
    refuse_pruned(store, run)
    suites = suites_by_model(store, run)
    if not suites:
        raise InputError(f"{run} has no dialogue suite, and `compare` works on those.")
    if model not in suites:
        raise InputError(f'{run} has no model "{model}". It has: {", ".join(suites)}.')
    [manifest] = [each for each in manifests(store) if each["run"] == run]
    return Side(run, model, suites[model], manifest)


def suites_by_model(store: Store, run: str) -> dict[str, list[str]]:
    query = "select model, list(distinct suite order by suite) from responses group by 1 order by 1"
    with reading(store, [run], only_for=query) as connection:
        return dict(connection.execute(query).fetchall())
