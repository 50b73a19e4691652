"""The user's own Prefect server: whether they have named one, and whether it takes our runs."""

import os
from contextlib import suppress

import httpx
from dotenv import dotenv_values
from prefect.settings import get_current_settings

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.errors import RunError

URL = "PREFECT_API_URL"
PRIVATE = f"unset {URL} (also in your Prefect profile and prefect.toml) to use a private one"


def is_configured() -> bool:
    """Prefect reads any .env in the working folder, which is often another program's."""
    url = get_current_settings().api.url
    if url and URL not in os.environ and url == _in_dotenv():
        watcher().noted(Notice("running.dotenv_ignored", variable=URL))
        return False
    return bool(url)


def _in_dotenv() -> str | None:
    with suppress(OSError):
        return {name.upper(): value for name, value in dotenv_values(".env").items()}.get(URL)
    return None


def check_configured() -> None:
    from prefect.client.orchestration import get_client

    with get_client(sync_client=True) as client:
        server = f"Prefect server at {client.api_url.copy_with(userinfo=b'')}"
        try:
            if failure := client.api_healthcheck():
                raise failure
            # The health check needs no login.
            client.read_flows(limit=1)
            client.raise_for_api_version_mismatch()
        except httpx.HTTPStatusError as error:
            status = error.response.status_code
            if status in (401, 403):
                raise RunError(
                    f"The {server} wants a login (HTTP {status}). Set PREFECT_API_AUTH_STRING to "
                    f"its user:password, or PREFECT_API_KEY for Prefect Cloud, or {PRIVATE}."
                ) from None
            raise RunError(
                f"The {server} answers HTTP {status}. Check the server, any proxy before it, and "
                f"that the address ends in /api, or {PRIVATE}."
            ) from None
        except (httpx.HTTPError, OSError) as error:
            raise RunError(
                f"Cannot reach the {server} ({error}). Start it, or {PRIVATE}."
            ) from None
        except (RuntimeError, ValueError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            raise RunError(
                f"The {server} cannot be used ({cause}). Mend it, or {PRIVATE}."
            ) from None
