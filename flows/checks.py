"""The checks on a judge: its judgments -> a sample of replies -> planted controls."""

from functools import partial
from typing import Any, NamedTuple

from rolecall.anchors import anchor
from rolecall.fingerprints import judging_key
from rolecall.flows.submitting import Submitter
from rolecall.manifest import Label
from rolecall.models import Model
from rolecall.progress import watcher
from rolecall.runspec import Run
from rolecall.store import Store
from rolecall.suites import Suite
from rolecall.tasks.check import CONTROLS_A_REPLY, grade_controls, sample_replies


class Graded(NamedTuple):
    """A shard of judgments and those that it was made from, by stage."""

    judge: str
    model: str
    cast: int
    shards: dict[str, Any]


def check_judge(
    run: Run, suite: Suite, judge: Model, graded: list[Graded], store: Store, stages: Submitter
) -> None:
    size = run.config.judge_checks
    if not size:
        return
    # The order of submission depends on timing, and a cache key must not.
    own = [each.shards for each in sorted(graded) if each.judge == judge.name]
    shards: dict[str, Any] = {
        name: [each[name] for each in own] if own[0][name] else None for name in own[0]
    }
    label = partial(Label, suite=suite.name, judge=judge.name)
    sampling = label(part="sample", anchors=judging_key(suite, judge))
    samples = stages.submit(sample_replies, sampling, suite=suite, size=size, **shards)
    grading = partial(stages.submit, grade_controls, suite=suite, judge=judge)
    grading(label(part="controls", units=CONTROLS_A_REPLY * size), samples=samples)
    if earlier := anchor(store, run, suite, judge):
        grading(label(part="earlier replies"), samples=earlier, snapshot=run.snapshot)


def announce_checks(run: Run) -> None:
    watcher().planned("controls", CONTROLS_A_REPLY * run.config.judge_checks * len(run.judges))
