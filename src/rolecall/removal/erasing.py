"""The plan for `erase`: some conversations, and all that was made from them."""

from collections.abc import Iterable, Sequence

from rolecall.base.hashing import digest
from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.gateway.stored.erasing import Owned
from rolecall.removal.begun_logs import held_in_logs, read_logs
from rolecall.removal.conversations import UNFINISHED, Held, held_by, held_in_shard, same_as
from rolecall.removal.plans import Plan
from rolecall.removal.replies import Words, add_ownerless
from rolecall.removal.shard_files import every_manifest, loose_rows, rows_by_shard
from rolecall.store.labels import stored_labels
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store


class NothingFound(InputError):
    pass


def plan_erasure(
    store: Store, item: str | None, attribute: tuple[str, str] | None, run: str | None
) -> Plan:
    """`run` is the one in which `item` or `attribute` is sought. All runs lose what is found."""
    runs = every_manifest(store)
    loose = (rows for stage, rows in loose_rows(store, runs) if stage == "responses")
    every = [each for rows in loose for each in held_in_shard(rows)]
    unsearched = []
    for manifest in runs:
        if store.has_tables(manifest.run):
            every += held_by(store, manifest.run)
        elif (logs := read_logs(store, manifest.run)) is not None:
            every += held_in_logs(manifest.run, logs)
        elif not manifest.pruned:
            unsearched.append(manifest.run)
    if attribute and unsearched:
        watcher().doubted(Notice("erasing.no_attributes", runs=unsearched, n=len(unsearched)))

    sought = [each for each in every if run in (None, each.run)]
    named = [each for each in sought if item in (each.id, each.unit)]
    # An id such as chats:3 is a line's, and in an earlier run may be somebody else's.
    chosen = [each for each in named if each.run == named[-1].run]
    chosen += [each for each in sought if attribute in each.attributes]
    if not chosen:
        raise _nothing(store, item, attribute, runs)
    going, marks = same_as(chosen, every)
    if spared := sorted({each.run for each in named if each not in going} - {UNFINISHED}):
        watcher().doubted(Notice("erasing.other_conversation", item=item, runs=spared))

    if nameless := sorted({each.id for each in going if each.log and each.log not in marks}):
        watcher().doubted(Notice("erasing.too_common", items=nameless))

    staying = [each for each in every if each not in going]
    plan = _rows_of(going, staying)
    plan.marks = marks
    plan.labels = int(stored_labels(store)["reply_id"].is_in(list(plan.reply_ids)).sum())
    _add_replies(store, plan, runs, staying)
    return plan


def _nothing(
    store: Store, item: str | None, attribute: tuple[str, str] | None, runs: Sequence[Manifest]
) -> NothingFound:
    if attribute is None:
        wanted, table = f"the id {quoted(item)}", "select distinct item_id from items"
    else:
        wanted, table = f"{attribute[0]} = {quoted(attribute[1])}", "from conversation_attributes"
    way_out = f'`rolecall query --run all "{table}"` lists them.'
    if unfinished := [each.run for each in runs if not (each.finished or each.pruned)]:
        way_out += f" If it is in {', '.join(unfinished)}, finish that run first."
    return NothingFound(f"No conversation in {store.root} has {wanted}. {way_out}")


def _rows_of(going: set[Held], staying: Sequence[Held]) -> Plan:
    def texts(items: Iterable[Held]) -> set[str]:
        items = list(items)
        values = {digest(value) for each in items for _, value in each.attributes if value}
        return values.union(*(each.texts for each in items))

    def reply_ids(items: Iterable[Held]) -> set[str]:
        return {id_ for each in items for id_ in each.reply_ids}

    plan = Plan(
        texts=texts(going) - texts(staying), reply_ids=reply_ids(going) - reply_ids(staying)
    )
    in_use = {(each.run, each.suite, each.persona_id) for each in staying}
    for each in going:
        plan.items.setdefault(each.run, set()).add((each.suite, each.id))
        if (each.run, each.suite, each.persona_id) not in in_use:
            plan.personas.setdefault(each.run, set()).add((each.suite, each.persona_id))
    plan.erased_from = plan.items.keys() - {UNFINISHED}
    return plan


def _add_replies(store: Store, plan: Plan, runs: Sequence[Manifest], staying: list[Held]) -> None:
    words, stages = Words(), set[str]()
    for manifest in runs:
        for entry, rows in rows_by_shard(store, manifest):
            taken = plan.takes(rows, manifest.run, entry.owner.suite)
            words.add(rows.filter(taken), going=True)
            words.add(rows.filter(~taken), going=False)
            if taken.any():
                plan.erased_from.add(manifest.run)
                stages.update(entry.shard.calls)
    unfinished = [each.run for each in runs if not each.finished]
    for _, rows in loose_rows(store, runs) if unfinished else ():
        taken = plan.takes(rows, UNFINISHED, "")
        words.add(rows.filter(taken), going=True)
        words.add(rows.filter(~taken), going=False)

    own, others = set[str](), set[str]()
    with Owned(store) as owned:
        for manifest in runs:
            gone = _ids_in(store, manifest, plan)
            own |= _calls_for(owned, manifest, gone | plan.reply_ids)
            kept = {each.id for each in staying if each.run in (manifest.run, UNFINISHED)}
            others |= _calls_for(owned, manifest, kept - gone)
        recorded = owned.only_of([each.run for each in runs], shards_kept=[])
        for reply in owned.texts(recorded | own | owned.unowned().keys()):
            # Conversations that open alike can share a call to the evaluated model.
            is_shared = reply.key in others and reply.stage == "responses"
            goes = reply.key in own or words.quotes_what_goes(reply.text)
            if goes and not (is_shared or words.needs(reply)):
                plan.replies.add(reply.key)
        # A call that is still in a batch has no stored reply.
        plan.replies |= own - {reply.key for reply in owned.texts(own)}
        touched = {each.run: stages for each in runs if each.run in plan.erased_from}
        add_ownerless(plan, owned, words, runs, touched | dict.fromkeys(unfinished))


def _ids_in(store: Store, manifest: Manifest, plan: Plan) -> set[str]:
    """The ids that the erased conversations have in this run."""

    def ids(*runs: str) -> set[str]:
        return {id_ for run in runs for _, id_ in plan.items.get(run, ())}

    if manifest.finished:
        return ids(manifest.run)
    if (logs := read_logs(store, manifest.run)) is None:
        # Nothing says which of the conversation's ids is this run's own.
        return ids(*plan.items)
    return ids(manifest.run) | (ids(UNFINISHED) - set(logs["item_id"]))


def _calls_for(owned: Owned, manifest: Manifest, ids: set[str]) -> set[str]:
    shards = [entry.shard.key for entry in manifest.shards]
    return owned.about(ids, [manifest.run]) | owned.about_shards(ids, shards)
