"""A gateway that asks nobody. It counts the calls that are not stored, and makes up a placeholder
of a likely size for each so that the next stage's calls can be counted too."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from rolecall.gateway.calls import Call, Reply, likely_tokens
from rolecall.gateway.core import Gateway
from rolecall.gateway.dry_run_costs import Planned
from rolecall.gateway.ping import STAGE as PING
from rolecall.gateway.prompt_cache import prefixes
from rolecall.gateway.stored.finding import Finder
from rolecall.store.run_context import RunContext

# Guesses: a reply of a few paragraphs, and a sentence or two in each field of a JSON answer.
REPLY_CHARACTERS = 1000
FIELD_CHARACTERS = 240


class DryRunGateway(Gateway):
    def __init__(self, context: RunContext, calls: Path) -> None:
        super().__init__(context, calls)
        self.finder = Finder(self.replies, context, writes=False)
        self.stored: Counter[tuple[str, str]] = Counter()
        """By stage and model, in the order that they are first called."""
        self.planned: list[Planned] = []
        self._counted: dict[str, bool] = {}
        """Whether each call that was counted was stored."""

    async def ask(self, call: Call) -> Reply:
        stored = self.finder.find(call)
        reply = stored or Reply(content=call.likely_answer or _placeholder(call))
        if self._counted.get(call.key) is not bool(stored):
            # A refusal that was counted as stored has since been set aside.
            self.stored[call.stage, call.model.name] -= call.key in self._counted
            self._counted[call.key] = bool(stored)
            self._count(call, None if stored else reply)
        return reply

    def _count(self, call: Call, new: Reply | None) -> None:
        self.stored[call.stage, call.model.name] += new is None
        if new is not None:
            model = call.model.replaced(batch_api=None) if call.stage == PING else call.model
            sent = call.likely_input_tokens + likely_tokens(str(call.sent_schema or ""))
            sizes = (sent, likely_tokens(new.content), prefixes(call))
            self.planned.append(Planned(call.stage, model, *sizes, len(call.messages) == 1))


def _placeholder(call: Call) -> str:
    if call.schema:
        return json.dumps(_filled(call.schema, call.key[:12]))
    longest = 4 * (call.model.max_tokens or REPLY_CHARACTERS)
    return _filler(call.key[:12], 0 if call.stage == PING else min(REPLY_CHARACTERS, longest))


def _filled(schema: dict[str, Any], mark: str, index: int = 0) -> Any:
    schema = schema.get("anyOf", [schema])[0]
    if "enum" in schema:
        return schema["enum"][index % len(schema["enum"])]
    match schema["type"]:
        case "object":
            return {name: _filled(part, mark, index) for name, part in schema["properties"].items()}
        case "array":
            return [_filled(schema["items"], mark, n) for n in range(schema["minItems"])]
        case "string":
            return _filler(f"{mark}-{index}", min(FIELD_CHARACTERS, schema["maxLength"]))
        case "boolean":
            return False
    return schema["maximum"]


def _filler(mark: str, length: int) -> str:
    return mark.ljust(length, ".")
