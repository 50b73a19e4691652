"""What the quickstart prints after its own run: a comparison, the mechanics, and the next step."""

import shlex

from rolecall import api
from rolecall.cli.comparing import print_comparison
from rolecall.cli.terminal import say
from rolecall.store.paths import Store
from rolecall.tables.reading import reading

# These names are in data/configs/quickstart.yaml and quickstart_mechanics.yaml.
BASELINE, CANDIDATE, RULE = "no_secret", "told_secret", "tells_the_password"
MECHANICS = "mechanics"


def print_rest_of_quickstart(result: api.Result, store_words: list[str]) -> None:
    """`store_words` name the store in a command, unless it is the default one."""

    def command(*words: str) -> str:
        return f"  {shlex.join(['rolecall', *words, *store_words])}"

    say("\nA comparison whose answer is known", "bold")
    say(f"Both are one model, but only {CANDIDATE}'s card holds the password. It should fail.")
    say(command("compare", BASELINE, CANDIDATE, "--forbid", RULE) + "\n")
    print_comparison(
        api.compare(BASELINE, CANDIDATE, store=result.store, run=result.name, forbid=[RULE])
    )

    names = api.runs(store=result.store)["run"]
    mechanics = names.filter(names.str.starts_with(f"{MECHANICS}-"))[-1]
    say("\nMechanics only", "bold")
    say(
        "A second run put the same tiny model through the other stages, as writer, judge and "
        "trader.\nIt cannot tell a good reply from a bad one, so its scores are not shown here."
    )
    with reading(Store(result.store), [mechanics], only_for="status_counts") as connection:
        query = """
            select stage, coalesce(sum(n) filter (where status = 'ok'), 0), sum(n)
            from status_counts group by stage order by stage
        """
        counts = connection.execute(query).fetchall()
    say("Usable: " + ", ".join(f"{stage} {ok} of {n}" for stage, ok, n in counts) + ".")
    say(command("show", "--run", mechanics))

    say("\nNext, your own character", "bold")
    say("  rolecall init --card my_card.png")
