"""Where the shipped data, prompts and queries are, in a checkout and in an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
DATA = PACKAGE / "data"
PROMPTS = PACKAGE / "prompts"
SQL = PACKAGE / "sql"
QUICKSTART = DATA / "configs" / "quickstart.yaml"
STARTER = DATA / "configs" / "starter.yaml"
