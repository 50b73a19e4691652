"""The steps that are over half of a small run's time. Only the tests marked for them take them.

As a script, this is the command without the steps that its first argument names.
"""

import sys
from functools import wraps
from pkgutil import resolve_name

import pytest

from rolecall.base.environment import switch_off_telemetry, tune_collector
from rolecall.cli import main

STEPS = {
    "data_checks": [
        "rolecall.orchestration.checker.start_checker",
        "rolecall.tasks.data_checks.check_data.fn",
    ],
    "database": [
        "rolecall.tasks.aggregate.rebuild_database",
        "rolecall.labels.importing.rebuild_database",
    ],
    "report": [
        "rolecall.tasks.report.renew_report",
        "rolecall.labels.importing.renew_report",
        "rolecall.flows.evaluation.publish_artifacts",
    ],
}


def leave_out(patch, *steps):
    for step in steps:
        for name in STEPS[step]:
            # Prefect reads a task's signature.
            patch.setattr(name, wraps(resolve_name(name))(lambda *_, **__: []))


def command_without(steps):
    return [sys.executable, *([__file__, ",".join(steps)] if steps else ["-m", "rolecall"])]


if __name__ == "__main__":
    switch_off_telemetry()
    tune_collector()
    steps = sys.argv.pop(1).split(",")
    # No other command is worth importing the flows for.
    if sys.argv[1] == "run":
        leave_out(pytest.MonkeyPatch(), *steps)
    main()
