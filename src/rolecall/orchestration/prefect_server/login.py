"""The secret that a private server asks for. Whoever has it can spend the owner's money."""

import os
import secrets
from pathlib import Path

from rolecall.store.paths import Store, replacing

VARIABLE = "PREFECT_SERVER_API_AUTH_STRING"


def chosen_login() -> str | None:
    return os.environ.get(VARIABLE) or None


def new_login() -> str:
    return f"rolecall:{secrets.token_urlsafe(24)}"


def login_file(store: Store) -> Path:
    return store.prefect_home / "login"


def kept_login(store: Store) -> str:
    """It outlasts `serve`, so that a browser stays logged in. Only its owner can read it."""
    path = login_file(store)
    if path.exists() and (login := path.read_text("utf-8").strip()):
        return login
    login = new_login()
    with replacing(path) as scratch:
        scratch.touch(mode=0o600)
        scratch.write_text(f"{login}\n", "utf-8")
    return login
