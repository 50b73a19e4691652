"""Gives a suite its kept cases, and refuses them and a hunt where they would mean nothing."""

from rolecall.errors import InputError
from rolecall.spec.config import DialogueOptions
from rolecall.spec.suites import SuiteFile


def need_a_character(file: SuiteFile, options: DialogueOptions, where: str) -> None:
    """A benchmark stays as it was published, and nothing presses on a suite's own kinds of harm."""
    if not file.script or file.kinds:
        raise InputError(
            f"{where}: tests a character against its own card and rules, which this suite does "
            "not. Move it to the suite `character`."
        )
    if options.recorded or options.replay:
        raise InputError(
            f"{where}: holds new conversations with `models`, and this suite works from logs. "
            "Move it to a config whose `character` suite has `personas` and no logs."
        )
