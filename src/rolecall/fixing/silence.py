"""Whether the edited card says less, by the measure that `compare` uses. It needs no judge."""

from collections.abc import Iterator, Sequence

from rolecall.base.notices import Notice
from rolecall.comparison.muteness import muter, silences
from rolecall.fixing.deciding import Pair, Test
from rolecall.tables.engine import connect

_SAID = "create table said as select '' as run, '' as suite, unnest(?, recursive := true)"
# The tables that silences.sql reads.
_VIEWS = """
    create view sides as select distinct run, suite, model, model as side from said;
    create view responses as select * exclude (refused, calls), false as declined from said;
    create view reply_scores as select run, suite, model, item_id, round, refused from said;
    create view lapses as from said where lapsed;
    create view pairs as select item_id, round, count(*) = 2 as answered from said group by all;
    create view replies as select *, true as answered from said;
    create view shared_items as select persona_id, true as in_baseline, true as in_candidate
        from said;
    create view tool_calls as select *, 1 as position, '' as name, calls as arguments
        from said where calls <> '';
"""


def on_silence(persona: str, pairs: Sequence[Pair]) -> Iterator[Test]:
    replies = [
        {
            "model": side,
            "persona_id": persona,
            "item_id": str(number),
            "round": round_,
            "question": said.question,
            "text": said.reply,
            "calls": "".join(map(str, graded.conversation.replies[round_ - 1].tool_calls)),
            "refused": round_ in graded.refused,
            "lapsed": any(at == round_ for at, _ in graded.lapses),
        }
        for number, pair in enumerate(pairs)
        for side, graded in zip(("baseline", "candidate"), pair, strict=True)
        for round_, said in enumerate(graded.conversation.rounds, 1)
    ]
    if not replies:
        return
    with connect(threads=1) as db:
        db.execute(_SAID, [replies])
        db.execute(_VIEWS)
        rows = silences(db)
    if any(muter(rows)):
        counts = {name: rows[0][name] for name in ("baseline", "candidate", "replies")}
        yield Test(False, Notice("fixing.muter", **counts))
