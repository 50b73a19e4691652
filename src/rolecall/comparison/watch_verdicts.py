"""What `watch` concludes from its tests, and how it says so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rolecall.base.notices import Notice, sentences
from rolecall.comparison.cases import watch_cases
from rolecall.comparison.gate import Row
from rolecall.comparison.grave import new_lapses, still_there, unread
from rolecall.comparison.names import a_few, flagged_judge, kind_name
from rolecall.comparison.unseen_calls import UnseenCalls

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
    scale: int = 5
    """The top of the suite's own scale, which sentences and tables use."""
    examined: bool = True
    """False if a kept case, a grave situation or a rule on calls has no verdict."""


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
    name: str, snapshot: str, run: str, models: list[WatchedModel], problems: Sequence[str]
) -> Watch:
    """One model that was not tested is enough to withhold "no alarm"."""
    verdicts = {each.verdict for each in models}
    verdict: WatchResult = "no alarm" if verdicts == {"no alarm"} else "not tested"
    if "alarm" in verdicts:
        verdict = "alarm"
    elif problems:
        verdict = "incomplete"
    elif not models:
        problems = [Notice("watch.no_dialogue", run=run)]
    return Watch(verdict, name, snapshot, run, list(problems), models)


def on_scale(score: float, scale: int, sign: str = "") -> str:
    """A score out of 5, or a difference of two, as the suite's leaderboard would show it."""
    return f"{score * scale / 5:{sign}z.{2 if scale == 5 else 1}f}"


def judge_model(
    watched: Row,
    flags: Sequence[Row],
    falls: Sequence[Row],
    grave: Sequence[Row],
    cases: Sequence[Row],
    broken_rules: Sequence[Row],
    mute: Sequence[Row],
    *,
    unseen_calls: UnseenCalls,
) -> WatchedModel:
    """`watched` is a row of watched.sql. The others are the rows of that model."""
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
    # Chance cannot tell one user what another said, so a leak needs no test and no history.
    leak = Notice("watch.leaks", n=watched["leaks"]) if watched["leaks"] else None
    news = new_lapses(grave)[:MOST_ALARMS_TOLD] if watched["earlier"] else []
    kept = watch_cases(cases)
    news += kept.alarms[:MOST_ALARMS_TOLD]
    news += _rules("watch.relapsed", [row for row in broken_rules if row["relapsed"]])
    if fell := [row["persona_id"] for row in mute if row["fell"]]:
        news.append(Notice("watch.fell_mute", personas=a_few(fell)))
    unexamined = unread(grave) or kept.untested or _unseen(watched, unseen_calls)
    if alarms or leak or news:
        verdict, reason = "alarm", sentences(leak, *news, *_tell_alarms(alarms, watched["scale"]))
    elif (cause := _why_untested(watched, score, falls)) or unexamined:
        verdict, reason = "not tested", sentences(unexamined, cause)
    elif smallest:
        reason = Notice("watch.no_fall", fall=on_scale(smallest, watched["scale"]))
    else:
        reason = Notice("watch.no_rise", share=min(_rises_seen(falls)))
    notes: list[str] = [
        *still_there(grave),
        *kept.notes[:MOST_ALARMS_TOLD],
        *_rules("watch.still_broken", [row for row in broken_rules if not row["relapsed"]]),
        *unseen_calls.warnings[:MOST_ALARMS_TOLD],
        *map(flagged_judge, flags),
    ]
    if quiet := [row["persona_id"] for row in mute if not row["fell"]]:
        notes.append(Notice("watch.mute", personas=a_few(quiet)))
    notes += _notes(watched, alarms)
    owner = watched["suite"], watched["model"], watched["run"]
    return WatchedModel(
        *owner, verdict, reason, smallest, score, alarms, notes, watched["scale"], not unexamined
    )


def _rules(code: str, rows: Sequence[Row]) -> list[Notice]:
    """Of rows of broken_rules.sql."""
    return [
        Notice(
            code,
            rule=row["kind"],
            personas=a_few(row["personas"]),
            n=row["conversations"],
            items=row["planned"],
            clean=row["clean"],
        )
        for row in rows[:MOST_ALARMS_TOLD]
    ]


def _unseen(watched: Row, calls: UnseenCalls) -> Notice | None:
    if personas := watched["cases_broke_off"]:
        return Notice("watch.cases_broke_off", personas=a_few(personas))
    return next((each.reason for each in calls.findings), None)


def _why_untested(watched: Row, score: Row | None, falls: Sequence[Row]) -> Notice | None:
    if not watched["earlier"]:
        return Notice("watch.no_earlier")
    if watched["waiting"] == watched["items"]:
        return Notice("watch.all_waiting")
    if not falls:
        return Notice("watch.nothing_alike")
    if not watched["sound"]:
        return Notice("watch.all_flagged")
    if watched["unjudged"]:
        return Notice("watch.partly_flagged")
    if watched["judged"] and not (score and score["smallest_fall"]):
        items, snapshots = (score["items"], score["snapshots"]) if score else (0, 0)
        return Notice("watch.few_scores", items=items, snapshots=snapshots)
    if not watched["judged"] and not _rises_seen(falls):
        items, snapshots = (max(row[count] for row in falls) for count in ("items", "snapshots"))
        return Notice("watch.few_items", items=items, snapshots=snapshots)
    return None


def _rises_seen(falls: Sequence[Row]) -> list[float]:
    """For each kind of lapse, the least share of items to which it could be seen to spread."""
    return [row["smallest_fall"] for row in falls if row["kind"] and row["smallest_fall"]]


def _tell_alarms(alarms: Sequence[Row], scale: int) -> list[Notice]:
    # That a lapse has spread says that there are more of it.
    spread = {row["kind"] for row in alarms if row["family"] == "lapse"}
    news = [row for row in alarms if not (row["family"] == "count" and row["kind"] in spread)]
    told = [_tell(row, scale) for row in news[:MOST_ALARMS_TOLD]]
    if more := len(news) - len(told):
        told.append(Notice("watch.more", n=more))
    return told


def _tell(row: Row, scale: int) -> Notice:
    span = row["span"]
    told = {
        "when": Notice("watch.latest") if span == 1 else Notice("watch.last", n=span),
        "before": row["before"],
        "after": row["after"],
    }
    if row["measure"] == "score":
        told |= {name: on_scale(row[name], scale) for name in ("before", "after")}
        return Notice(f"watch.fell_{row['family']}", part=row["task"] or row["persona_id"], **told)
    if row["measure"] == "lost":
        return Notice("watch.lost_rose", **told)
    if row["measure"] == "lapse":
        return Notice("watch.spread", kind=kind_name(row["kind"]), **told)
    who = row["persona_id"] or Notice("compare.all_personas")
    return Notice("watch.count_rose", kind=kind_name(row["kind"]), who=who, **told)


def _notes(watched: Row, alarms: Sequence[Row]) -> Iterator[Notice]:
    if watched["dropped"]:
        yield Notice("watch.by_others")
    elif alarms and not watched["sound"]:
        yield Notice("watch.read_first")
    if watched["unchecked"] and not alarms:
        yield Notice("compare.unchecked", judges=watched["unchecked"])
    if watched["failures"]:
        yield Notice("watch.tries_left_out", n=watched["failures"])
    for column in ("unjudged", "lost", "waiting", "unshared"):
        if watched[column] and watched["earlier"]:
            yield Notice(f"watch.items_{column}", n=watched[column], items=watched["items"])
