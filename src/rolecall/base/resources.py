"""Where the shipped data, prompts and queries are, in a checkout and in an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
DATA = PACKAGE / "data"
MESSAGES = PACKAGE / "messages"
PROMPTS = PACKAGE / "prompts"
SQL = PACKAGE / "sql"
QUICKSTART = DATA / "configs" / "quickstart.yaml"
QUICKSTART_MECHANICS = DATA / "configs" / "quickstart_mechanics.yaml"
OWN_CARD = DATA / "configs" / "own_card.yaml"
STARTER = DATA / "configs" / "starter.yaml"
EXAMPLE_APP = DATA / "examples" / "inn"
