"""Suite files for tests that need more than the shipped ones."""

from rolecall.base.resources import DATA


def second_character_suite():
    """A config names each suite once, so logs beside a script need a copy of `character`."""
    shipped = (DATA / "suites/character.yaml").read_text("utf-8")
    return shipped.replace("../scripts", str(DATA / "scripts"))
