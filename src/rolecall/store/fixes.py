"""What `fix` leaves in a store: a ledger and stored replies, under a name that is no run's."""

from rolecall.store.paths import Store


def fix_name(run: str) -> str:
    """By it the budget holds, however often the fix is resumed."""
    return f"fix.{run}"


def fixes_before(store: Store, config: str, moment: float) -> set[str]:
    """The names of this config's fixes that have paid for nothing since."""
    names = (each.name for each in store.run_folder("").glob(fix_name("*")))
    return {
        name
        for name in names
        if name.rsplit("-", 2)[0] == fix_name(config) and not store.manifest(name).exists()
        if not store.ledger(name).exists() or store.ledger(name).stat().st_mtime < moment
    }
