"""The plan for `erase`: some conversations, and all that was made from them."""

from collections.abc import Iterable, Sequence

from rolecall.base.hashing import digest
from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.removal.begun_logs import held_in_logs, read_logs
from rolecall.removal.conversations import UNFINISHED, Held, held_by, held_in_shard, same_as
from rolecall.removal.erased_replies import add_replies
from rolecall.removal.plans import Plan
from rolecall.removal.shard_files import every_manifest, loose_rows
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
    add_replies(store, plan, runs, staying)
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
