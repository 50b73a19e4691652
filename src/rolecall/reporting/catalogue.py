"""Goes once its two callers pass the language itself."""

from typing import Any

Messages: Any = str
