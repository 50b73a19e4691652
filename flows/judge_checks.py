"""The checks on a judge: its judgments -> a sample of replies -> planted controls."""

from rolecall.dialogue.fingerprints import judging_key
from rolecall.dialogue.judge_drift import drawn_sample, earlier_sample
from rolecall.flows.graph import Graph, Step
from rolecall.spec.models import Model
from rolecall.spec.runs import Run
from rolecall.spec.suites import Suite
from rolecall.store.paths import Store
from rolecall.tasks.judge import grade
from rolecall.tasks.judge_checks import CONTROLS, grade_controls, sample_replies
from rolecall.tasks.kinds import judge_planted


def check_judge(graph: Graph, run: Run, suite: Suite, judge: Model, store: Store) -> None:
    size = run.config.judge_checks
    if size and (planted := sum(bool(kind.controls) for kind in suite.kinds.values())):
        graph.of(part="planted lapses", width=planted).add(
            judge_planted, suite=suite, judge=judge, snapshot=run.snapshot
        )
    graded = _graded_by(graph, suite, judge)
    # A rotating panel may have more judges than conversations.
    if not (size and graded["judgments"]):
        return
    samples = graph.of(part="sample", drift_key=judging_key(suite, judge)).add(
        sample_replies,
        suite=suite,
        size=size,
        max_tokens=judge.max_tokens,
        drawn=drawn_sample(store, run, suite, judge),
        **graded,
    )
    controls = graph.of(part="controls", width=len(CONTROLS) * size)
    controls.add(grade_controls, suite=suite, judge=judge, samples=samples)
    if earlier := earlier_sample(store, run, suite, judge):
        graph.of(part="earlier replies").add(
            grade_controls, suite=suite, judge=judge, samples=earlier, snapshot=run.snapshot
        )


def _graded_by(graph: Graph, suite: Suite, judge: Model) -> dict[str, list[Step] | None]:
    """The judge's judgments and what each was made from, as parallel lists."""
    judgments = [
        step
        for step in graph.steps
        if step.stage is grade and (step.owner.suite, step.owner.judge) == (suite.name, judge.name)
    ]
    # Reordering a config's models must not change a cache key.
    judgments.sort(key=lambda step: step.owner.model or "")
    return {"judgments": judgments} | {
        name: [step.inputs[name] for step in judgments if step.inputs[name]] or None
        for name in ("items", "exemplars", "responses")
    }
