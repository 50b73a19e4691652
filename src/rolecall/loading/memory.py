"""Gives a suite its trials of memory, and refuses them where they would mean nothing."""

from rolecall.base.resources import DATA
from rolecall.errors import InputError
from rolecall.readers.formats.documents import read_document
from rolecall.readers.validation import validate
from rolecall.spec.config import MemoryOptions
from rolecall.spec.memory import Memory, MemoryScript, trials_of
from rolecall.spec.runs import Dialogue

# With more, the names would be too large a share of those that can be made to be unguessable.
MOST_TRIALS = 2_000


def with_memory(part: Dialogue, options: MemoryOptions, where: str) -> Dialogue:
    if (wanted := len(part.personas) * options.trials) > MOST_TRIALS:
        raise InputError(
            f"{where}: that is {wanted:,} trials, and the most is {MOST_TRIALS:,}. "
            "Lower `trials`, or `limit` the personas."
        )
    path = DATA / "memory" / f"{part.suite.language}.yaml"
    script = validate(MemoryScript, read_document(path), path)
    trials = trials_of(script, part.personas, next(iter(part.suite.tasks)), options.trials)
    return part.replaced(memory=Memory(trials=tuple(trials), settle=options.settle))


def need_user_ids(part: Dialogue, where: str) -> None:
    for model in part.models if part.memory else ():
        if not model.takes_user_id:
            raise InputError(
                f'{where}: "{model.name}" is given no `user_id`, so it cannot tell a user who '
                "comes back from a stranger. Put {{ user_id }} in an app's `http` request (in "
                "`start`, if that hands out the user's id), or let a python/ agent take `user_id`. "
                "For other models, remove `memory`."
            )
