"""What the quickstart prints after its own run: a comparison, the mechanics, and the next step."""

import shlex

from rolecall import api
from rolecall.base.documents import Command, Heading, Paragraph
from rolecall.base.notices import Notice
from rolecall.cli.terminal import print_document, say
from rolecall.comparison.document import comparison_document
from rolecall.store.paths import Store
from rolecall.tables.reading import reading, rows_of

# These names are in data/configs/quickstart.yaml and quickstart_mechanics.yaml.
BASELINE, CANDIDATE, RULE = "no_secret", "told_secret", "tells_the_password"
MECHANICS = "mechanics"
_USABLE = """
    select stage, coalesce(sum(n) filter (where status = 'ok'), 0) as ok, sum(n) as planned
    from status_counts group by stage order by stage
"""


def print_rest_of_quickstart(result: api.Result, store_words: list[str]) -> None:
    """`store_words` name the store in a command, unless it is the default one."""

    def command(*words: str) -> Command:
        return Command(shlex.join(["rolecall", *words, *store_words]))

    say("")
    print_document(
        [
            Heading(Notice("quickstart.known")),
            Paragraph(Notice("quickstart.why", candidate=CANDIDATE)),
            command("compare", BASELINE, CANDIDATE, "--forbid", RULE),
        ]
    )
    say("")
    compared = api.compare(BASELINE, CANDIDATE, store=result.store, run=result.name, forbid=[RULE])
    print_document(comparison_document(compared))

    names = api.runs(store=result.store)["run"]
    mechanics = names.filter(names.str.starts_with(f"{MECHANICS}-"))[-1]
    with reading(Store(result.store), [mechanics], only_for="status_counts") as connection:
        counts = [Notice("quickstart.stage", **row) for row in rows_of(connection, _USABLE)]
    say("")
    print_document(
        [
            Heading(Notice("quickstart.mechanics")),
            Paragraph(Notice("quickstart.second_run")),
            Paragraph(Notice("quickstart.usable", counts=counts)),
            command("show", "--run", mechanics),
            Heading(Notice("quickstart.next")),
            Paragraph(Notice("quickstart.how")),
            Command("rolecall init --card my_card.png"),
            command("run", "rolecall.yaml"),
            Paragraph(Notice("quickstart.loop")),
            command("compare"),
        ]
    )
