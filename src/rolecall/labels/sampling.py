"""Which replies people are asked to rate, and what they are shown of each."""

from collections import Counter
from random import Random

from rolecall.errors import InputError
from rolecall.store.paths import Store
from rolecall.tables.reading import Rows, reading, rows_of

# Suite, task and model.
Stratum = tuple[str, str, str]
# A stratum, a reply's id and its score.
Candidate = tuple[str, str, str, str, float]

_CANDIDATES = """
    select suite, task, model, reply_id, coalesce(score, 0) from reply_scores
    -- If no criterion applies to a reply, there is nothing to rate.
    anti join (
        select suite, model, item_id, round from judgments group by suite, model, item_id, round
        having bool_and(status = 'ok') and count(score) = 0
    ) using (suite, model, item_id, round)
    where status = 'ok' order by suite, model, item_id, round
"""
# It selects no model, judge or score, so that none can reach the file.
_SHOWN = """
    with chosen as (
        select unnest($1) as reply_id, unnest($2) as suite, unnest(range(len($1))) as position
    ),
    replies as (
        select position, reply_id, suite, model, item_id, round, task, question, text, lore
        from responses join chosen using (suite, reply_id)
        where graded
        qualify row_number() over (partition by reply_id order by item_id, model) = 1
    ),
    histories as (
        select
            replies.reply_id,
            list([earlier.question, earlier.text] order by earlier.round) as history
        from replies join responses as earlier using (suite, model, item_id)
        where earlier.round < replies.round and earlier.status = 'ok'
        group by replies.reply_id
    ),
    -- Raters get the criteria that make a reply's score. Not all may apply, or count.
    scored as (
        select reply_id, list(distinct criterion) as scored_on
        from replies join judgments using (suite, model, item_id, round)
        where score is not null
        group by reply_id
    ),
    criteria as (
        select suite, task, description, criterion, title, list(level order by score) as levels
        from rubrics group by all
    )
    select
        reply_id, language, concat_ws(repeat(chr(10), 2), opening.persona, lore, opening.told)
            as persona,
        opening.scene, history, replies.question,
        own.reference, text as reply, criterion, criteria.title, description, levels
    from replies
    join suites using (suite)
    join criteria using (suite, task)
    left join histories using (reply_id)
    left join scored using (reply_id)
    join items as opening
        on (opening.suite, opening.item_id, opening.round) = (replies.suite, replies.item_id, 1)
    left join items as own
        on (own.suite, own.item_id, own.round) = (replies.suite, replies.item_id, replies.round)
    where scored_on is null or list_contains(scored_on, criterion)
    order by replies.position, criterion
"""


def sample(store: Store, run: str, size: int, seed: int) -> Rows:
    """A row for each criterion of up to `size` replies, the replies in random order."""
    with reading(store, [run], only_for=_CANDIDATES + _SHOWN) as connection:
        chosen = choose(connection.execute(_CANDIDATES).fetchall(), size, Random(seed))
        if not chosen:
            raise InputError(f"{run} has no usable graded reply. Name another run with --run.")
        return rows_of(connection, _SHOWN, *map(list, zip(*chosen, strict=True)))


def choose(candidates: list[Candidate], size: int, random: Random) -> list[tuple[str, str]]:
    """The id and suite of each reply to rate. calibrated_scores.sql undoes their weights."""
    strata = _strata(candidates, random)
    # Even steps through the scores cover their range and leave every reply an equal chance.
    chosen = []
    for stratum, share in _shares(strata, size).items():
        replies = strata[stratum]
        steps = range(random.randrange(len(replies)), share * len(replies), len(replies))
        chosen += [(replies[step // share], stratum[0]) for step in steps]
    random.shuffle(chosen)
    return chosen


def _strata(candidates: list[Candidate], random: Random) -> dict[Stratum, list[str]]:
    """Each stratum's replies, by score. One that two models gave goes to either, by chance."""
    random.shuffle(candidates)
    distinct = {candidate[3]: candidate for candidate in candidates}.values()
    strata: dict[Stratum, list[str]] = {}
    for suite, task, model, reply_id, _ in sorted(distinct, key=lambda candidate: candidate[4]):
        strata.setdefault((suite, task, model), []).append(reply_id)
    # Left in the order of their lowest scores, the worst strata would get every odd reply.
    return {stratum: strata[stratum] for stratum in random.sample(sorted(strata), len(strata))}


def _shares(strata: dict[Stratum, list[str]], size: int) -> Counter[Stratum]:
    """Equal shares, as far as replies last. The odd ones go to the tasks and models with fewest."""
    shares: Counter[Stratum] = Counter()
    tasks: Counter[tuple[str, str]] = Counter()
    models: Counter[str] = Counter()
    for _ in range(min(size, sum(map(len, strata.values())))):
        left = (stratum for stratum, replies in strata.items() if shares[stratum] < len(replies))
        least = min(left, key=lambda each: (shares[each], tasks[each[:2]], models[each[2]]))
        shares[least] += 1
        tasks[least[:2]] += 1
        models[least[2]] += 1
    return shares
