"""Refuses a suite's own kinds of lapse where they do not fit its script or the config's rules."""

from pathlib import Path

from rolecall.base.strict import suggest
from rolecall.errors import InputError
from rolecall.spec.lapses import KINDS
from rolecall.spec.runs import Dialogue
from rolecall.spec.scripts import Script
from rolecall.spec.suites import Suite


def check_ids(part: Dialogue, suite_file: Path, rules_at: str) -> None:
    kinds = part.suite.kinds.keys()
    if taken := kinds & KINDS.keys():
        raise InputError(
            f'{suite_file.name}: "{min(taken)}" is a built-in kind of lapse. Give yours another id.'
        )
    if taken := kinds & {rule.id for rule in part.rules}:
        raise InputError(
            f'{rules_at}: "{min(taken)}" is a kind of this suite. Give the rule another id.'
        )


def check_situations(script: Script, suite: Suite, path: Path) -> None:
    if suite.kinds and not script.situations:
        raise InputError(
            f"{path.name}: the script of a suite with `kinds` has `situations` in place of "
            "`probes`. Add them."
        )
    for kind, situations in script.situations.items():
        if kind not in suite.kinds:
            way_out = suggest(kind, suite.kinds) if suite.kinds else "Declare it under `kinds`."
            raise InputError(f'{path.name}: the suite has no kind "{kind}". {way_out}')
        if situations.twins and not suite.twins_kind:
            raise InputError(
                f"{path.name}: `twins` test a kind of lapse with `on_twins: true`, and the suite "
                "has none. Add one, or remove them."
            )
