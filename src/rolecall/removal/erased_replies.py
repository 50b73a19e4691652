"""The stored replies that go with erased conversations. In doubt, a reply goes."""

from collections.abc import Sequence

from rolecall.gateway.stored.erasing import Owned, Stored
from rolecall.removal.begun_logs import read_logs
from rolecall.removal.conversations import UNFINISHED, Held
from rolecall.removal.plans import Plan
from rolecall.removal.shard_files import loose_rows, rows_of
from rolecall.removal.words import Words
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store

_BRING_CONVERSATIONS = ("recorded", "replay", "items")


def add_replies(store: Store, plan: Plan, runs: Sequence[Manifest], staying: list[Held]) -> None:
    words, stages = _read_rows(store, plan, runs)
    with Owned(store) as owned:
        own, others = _recorded(store, plan, runs, staying, owned)
        for reply in owned.texts(stored := owned.every_key()):
            # Conversations that open alike can share a call to the evaluated model.
            is_shared = reply.key in others and reply.stage == "responses"
            goes = reply.key in own or words.quotes_what_goes(reply.text)
            if goes and not (is_shared or words.needs(reply)):
                plan.replies.add(reply.key)
        # A call that is still in a batch has no stored reply.
        plan.replies |= own - stored
        for reply in owned.texts(owned.unowned() - plan.replies):
            if _may_be_theirs(reply, plan, runs, stages) and not words.is_kept(reply):
                plan.take_unowned(reply)


def _read_rows(store: Store, plan: Plan, runs: Sequence[Manifest]) -> tuple[Words, set[str]]:
    """Also gives the stages of the calls that erased rows rest on, and notes their runs."""
    words, stages = Words(), set[str]()
    for manifest in runs:
        for suite, calls, rows in rows_of(store, manifest):
            taken = plan.takes(rows, manifest.run, suite)
            words.divide(rows, taken)
            if taken.any():
                plan.erased_from.add(manifest.run)
                stages |= calls
    if not all(each.finished for each in runs):
        for _, rows in loose_rows(store, runs):
            words.divide(rows, plan.takes(rows, UNFINISHED, ""))
    return words, stages


def _recorded(
    store: Store, plan: Plan, runs: Sequence[Manifest], staying: list[Held], owned: Owned
) -> tuple[set[str], set[str]]:
    """The keys of the calls that were made for erased conversations, and for the others."""
    own, others = set[str](), set[str]()
    for manifest in runs:
        run, shards = manifest.run, [entry.shard.key for entry in manifest.shards]
        kept = {each.id for each in staying if each.run in (run, UNFINISHED)}
        same_config = plan.ids(*(each.run for each in runs if each.name == manifest.name))
        gone = _ids_in(store, manifest, plan, same_config - kept)
        own |= owned.about(gone | plan.reply_ids, run, shards)
        others |= owned.about(kept - gone, run, shards)
    # A run whose folder was deleted has left its replies, and nothing that says whose id is which.
    for run in owned.runs() - {each.run for each in runs}:
        own |= owned.about(plan.ids(*plan.items) | plan.reply_ids, run) - others
    return own, others


def _ids_in(store: Store, manifest: Manifest, plan: Plan, elsewhere: set[str]) -> set[str]:
    """The ids that the erased conversations have in this run.

    A killed one may have replies and no shard, under the ids that its config has `elsewhere`.
    """
    if manifest.finished:
        return plan.ids(manifest.run)
    if (logs := read_logs(store, manifest.run)) is None:
        # Nothing says which of the conversation's ids is this run's own.
        return plan.ids(*plan.items)
    return plan.ids(manifest.run) | ((plan.ids(UNFINISHED) | elsewhere) - set(logs["item_id"]))


def _may_be_theirs(reply: Stored, plan: Plan, runs: Sequence[Manifest], stages: set[str]) -> bool:
    """One with no recorded owner may speak of them in its own words. Its time may rule that out."""

    def may_have_asked(run: Manifest) -> bool:
        if run.finished:
            # A pruned run no longer shows at which stages it was asked about them.
            return run.run in plan.erased_from and (reply.stage in stages or run.pruned)
        # It has no rows to say so, but its config shows where its conversations come from.
        suites = {suite for items in plan.items.values() for suite, _ in items}
        return UNFINISHED in plan.items or any(
            name in suites or any(map(options.get, _BRING_CONVERSATIONS))
            for name, options in run.config["suites"].items()
        )

    # A trader is shown prices, and no conversation.
    if reply.stage == "decisions":
        return False
    then = [each for each in runs if each.was_under_way(reply.received)]
    return not then or any(map(may_have_asked, then))
