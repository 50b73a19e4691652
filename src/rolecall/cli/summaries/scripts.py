"""What a finished run prints about a script's recall questions and probes, and with no judges."""

from rolecall.cli.summaries.rounds import Read
from rolecall.cli.terminal import print_table, say
from rolecall.reporting.wording import MISSING, Scale, percent, unjudged


def print_unjudged(rows: Read) -> None:
    """Stands in for the leaderboard in a run with no judges."""
    cells = [
        [row["model"], percent(row["coverage"]) + ("" if row["complete"] else " (low)")]
        for row in rows("leaderboard")
    ]
    say("")
    print_table(["model", "replies received"], cells, labels=1)
    say(unjudged({row["kind"] for row in rows("lapse_rates")}))


def print_recall(rows: Read) -> None:
    if not (found := rows("recall")):
        return
    distances = sorted({row["distance"] for row in found})
    shares = {(row["model"], row["distance"]): f"{row['recalled']}/{row['asked']}" for row in found}
    cells = [
        [model, *(shares.get((model, distance), MISSING) for distance in distances)]
        for model in dict.fromkeys(row["model"] for row in found)
    ]
    say("")
    print_table(["recalled, rounds later", *map(str, distances)], cells, labels=1)
    if unanswered := sum(row["unanswered"] for row in found):
        say(f"{unanswered:,} more of these questions got no usable reply.", "yellow")


def print_probe_decay(rows: Read, scale: Scale) -> None:
    if not (found := rows("probe_decay")):
        return
    cells = [
        [
            row["model"],
            *map(scale.score, (row["early"], row["late"])),
            scale.score(row["decay"], "+"),
            scale.interval(row, "+"),
        ]
        for row in found
    ]
    say("")
    print_table(["same probes", "fresh", "late", "decay", "95% interval"], cells, labels=1)
    for row in found:
        if row["near_ceiling"]:
            say(f"{row['model']} is at the top of the scale in both, which may hide a fall.")
        if row["lost"]:
            say(f"{row['model']}: {row['lost']:,} probes lack a score at one of the two.", "yellow")
