"""What an entry says of the application around its model: an HTTP API, or tools."""

from pathlib import Path
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.strict import suggest
from rolecall.errors import InputError
from rolecall.gateway.sending.addresses import missing_key, named_key
from rolecall.readers.folders import located
from rolecall.readers.formats.documents import read_document
from rolecall.spec.entries import AGENT, APP, ModelEntry
from rolecall.spec.runs import Dialogue


def app_fields(entry: ModelEntry, where: str, *, need_key: bool) -> dict[str, Any]:
    assert entry.http
    unused = [key for key in ("api_base", "params", "litellm") if getattr(entry, key)]
    for key in unused + ["model"] * (entry.model != APP):
        raise InputError(f"{where}: an app is sent only what `http` says. Remove `{key}`.")
    uses = entry.http.all_uses
    if not uses & {"question", "messages"}:
        raise InputError(
            f"{where}: `http` never sends the user's message. "
            'Put "{{ question }}" or "{{ messages }}" in its `body`.'
        )
    if "key" in uses and not entry.api_key_env:
        raise InputError(f"{where}: `http` uses {{{{ key }}}}. Name its variable in `api_key_env`.")
    if entry.api_key_env and "key" not in uses:
        raise InputError(
            f"{where}: nothing in `http` sends the key. "
            'Add `headers: {Authorization: "Bearer {{ key }}"}`, or remove `api_key_env`.'
        )
    if need_key and entry.api_key_env and not named_key(entry):
        raise missing_key(entry, entry.api_key_env, where)
    start = entry.http.start
    takes_ids = bool(start or uses & {"conversation_id", "user_id"})
    if not takes_ids and "messages" not in uses:
        watcher().noted(Notice("gateway.app_gets_one_line", model=entry.name))
    # An app that hands out a user's id for each conversation never meets that user again.
    told = start.uses if start and start.user_id else uses
    return {"takes_ids": takes_ids, "takes_user_id": "user_id" in told}


def need_history(part: Dialogue, where: str) -> None:
    """An app that never heard a log's earlier turns would be blamed for forgetting them."""
    for model in part.models if any(item.logged for item in part.items) else ():
        if model.http and "messages" not in model.http.uses:
            raise InputError(
                f'{where}: "{model.name}" would not be told the turns before a replayed one. Put '
                '"{{ messages }}" in its `http.body`, or give the user\'s lines as `items`.'
            )


def tools_of(entry: ModelEntry, folder: Path, where: str) -> list[dict[str, Any]] | None:
    """In the form of OpenAI's chat completions."""
    if entry.model.startswith((AGENT, APP)) and (entry.tools or entry.tool_results):
        raise InputError(
            f"{where}: an app or agent runs its own tools, and reports its calls. "
            "Remove `tools` and `tool_results`."
        )
    listed: Any = entry.tools or []
    if isinstance(listed, str):
        listed = read_document(located(folder, listed))
    if isinstance(listed, dict):
        listed = listed.get("tools", [listed])
    tools = [_function(tool, where) for tool in (listed if isinstance(listed, list) else [listed])]
    names = [tool["name"] for tool in tools]
    for name in entry.tool_results.keys() - names:
        hint = suggest(name, names) if names else "List it under `tools`."
        raise InputError(f'{where}: `tool_results` has "{name}", which is not a tool. {hint}')
    return [{"type": "function", "function": tool} for tool in tools] or None


def _function(tool: Any, where: str) -> dict[str, Any]:
    """OpenAI's two APIs nest a function differently, and Anthropic's renames its parameters."""
    function = tool.get("function", tool) if isinstance(tool, dict) else None
    if not (isinstance(function, dict) and isinstance(function.get("name"), str)):
        raise InputError(
            f"{where}: `tools` should list functions, each as "
            '{"type": "function", "function": {"name": ..., "parameters": ...}}.'
        )
    return {
        "parameters" if key == "input_schema" else key: value
        for key, value in function.items()
        if key != "type"
    }
