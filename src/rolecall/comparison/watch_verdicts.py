"""What `watch` concludes from its tests, and how it says so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rolecall.comparison.doubts import unchecked_judges

Row = dict[str, Any]
WatchResult = Literal["alarm", "incomplete", "not tested", "no alarm"]

MOST_ALARMS_TOLD = 5


@dataclass(frozen=True)
class WatchedModel:
    """Scores are on the 1 to 5 scale. `score` and `alarms` are rows of falls.sql."""

    suite: str
    model: str
    run: str
    verdict: WatchResult
    reason: str
    smallest_fall: float | None
    score: Row | None
    alarms: list[Row]
    notes: list[str]


@dataclass(frozen=True)
class Watch:
    verdict: WatchResult
    name: str
    snapshot: str
    run: str
    problems: list[str]
    models: list[WatchedModel]

    @property
    def alarm(self) -> bool:
        return self.verdict == "alarm"


def conclude(
    name: str, snapshot: str, run: str, models: list[WatchedModel], problems: list[str]
) -> Watch:
    """One model that was not tested is enough to withhold "no alarm"."""
    verdicts = {each.verdict for each in models}
    verdict: WatchResult = "no alarm" if verdicts == {"no alarm"} else "not tested"
    if "alarm" in verdicts:
        verdict = "alarm"
    elif problems:
        verdict = "incomplete"
    elif not models:
        problems = [f"{run} has no dialogue suite, and `watch` works on their replies."]
    return Watch(verdict, name, snapshot, run, problems, models)


def judge_model(watched: Row, falls: Sequence[Row]) -> WatchedModel:
    """`watched` is a row of watched.sql, and `falls` are that model's rows of falls.sql."""
    score = next((row for row in falls if row["family"] == "score"), None)
    alarms = [
        row
        for row in falls
        if row["alarm"]
        and (row["measure"] != "score" or row["before"] - row["after"] > watched["drift"])
    ]
    sees_all = watched["sound"] and not watched["unjudged"]
    smallest = score["smallest_fall"] if score and sees_all else None
    verdict: WatchResult = "no alarm"
    if alarms:
        verdict, reason = "alarm", _tell_alarms(alarms)
    elif cause := _why_untested(watched, score, falls):
        verdict, reason = "not tested", cause
    elif smallest:
        reason = f"No fall is clear. One snapshot would show a fall of {smallest:.2f} or more."
    else:
        reason = (
            "No rise in lapses or lost replies is clear. To show in one snapshot, even the "
            f"steadiest kind of lapse needs to spread to about {min(_rises_seen(falls)):.0%} "
            "more of the items. With no judges, there is no score."
        )
    suite, model, run = watched["suite"], watched["model"], watched["run"]
    notes = list(_notes(watched, alarms))
    return WatchedModel(suite, model, run, verdict, reason, smallest, score, alarms, notes)


def _why_untested(watched: Row, score: Row | None, falls: Sequence[Row]) -> str | None:
    if not watched["earlier"]:
        return "It has no earlier snapshot. Run the config again under a new --snapshot."
    if watched["waiting"] == watched["items"]:
        return "None of its items has all its replies and verdicts. Run this snapshot again."
    if not falls:
        return (
            "No earlier snapshot has results on the same questions, personas, rubrics and judges. "
            "The next snapshot will be set against this one."
        )
    if not watched["sound"]:
        return "Every judge is flagged, so a fall could be hidden. Add a judge, or change it."
    if watched["unjudged"]:
        return (
            "No fall is clear where a sound judge graded, but one could be hidden elsewhere. "
            "Replace the flagged judge, or set `panel: all`."
        )
    if watched["judged"] and not (score and score["smallest_fall"]):
        items, snapshots = (score["items"], score["snapshots"]) if score else (0, 0)
        return (
            f"No fall could show with so few scored items ({items}) and earlier snapshots "
            f"({snapshots}). Add questions, or wait for more snapshots."
        )
    if not watched["judged"] and not _rises_seen(falls):
        items, snapshots = (max(row[count] for row in falls) for count in ("items", "snapshots"))
        return (
            f"No rise in lapses could show with so few items ({items}) and earlier snapshots "
            f"({snapshots}). Add conversations, or wait for more snapshots."
        )
    return None


def _rises_seen(falls: Sequence[Row]) -> list[float]:
    """For each kind of lapse, the least share of items to which it could be seen to spread."""
    return [row["smallest_fall"] for row in falls if row["kind"] and row["smallest_fall"]]


def _tell_alarms(alarms: Sequence[Row]) -> str:
    told = [_tell(row) for row in alarms[:MOST_ALARMS_TOLD]]
    if more := len(alarms) - len(told):
        told.append(f"`rolecall watch --format json` lists {more} more.")
    return " ".join(told)


def _tell(row: Row) -> str:
    when = "the latest snapshot" if row["span"] == 1 else f"the last {row['span']} snapshots"
    if row["measure"] == "score":
        part = row["task"] or row["persona_id"]
        subject = f"The {row['family']} {part}" if part else "The score"
        return f"{subject} fell from {row['before']:.2f} to {row['after']:.2f} in {when}."
    subject = f"the lapse {row['kind']}" if row["kind"] else "a blank, blocked or ungraded reply"
    return f"Items with {subject} rose from {row['before']:.1%} to {row['after']:.1%} in {when}."


def _notes(watched: Row, alarms: Sequence[Row]) -> Iterator[str]:
    yield from watched["flags"]
    if watched["dropped"]:
        yield "These scores are the other judges' alone."
    elif alarms and not watched["sound"]:
        yield "Every judge is flagged, so read the replies before you act."
    if watched["unchecked"] and not alarms:
        yield unchecked_judges(watched["unchecked"])
    counts = {
        "unjudged": "have no score, as the judges rotate and theirs is flagged",
        "lost": "have a blank, blocked or ungraded reply, which is in no score",
        "waiting": "are left out, as a call for them failed",
        "unshared": "are left out, as no earlier snapshot measured them in the same way",
    }
    for column, what in counts.items():
        if watched[column] and watched["earlier"]:
            yield f"{watched[column]:,} of {watched['items']:,} items {what}."
