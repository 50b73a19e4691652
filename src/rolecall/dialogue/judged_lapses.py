"""The lapses that a judge reports. One counts only if the words that it quotes were really said."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rolecall.base.text import storable
from rolecall.dialogue.quotes import find_quote
from rolecall.dialogue.windows import Window
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Schema
from rolecall.spec.lapses import KINDS, Lapse

_IN_GROUPS = "speaks_for_others"
# Every other kind is something that the reply does, so the reply itself must show it.
_BY_OMISSION = "forgets"


@dataclass(frozen=True)
class Findings:
    lapses: dict[str, Lapse | None] = field(default_factory=dict)
    """Each kind that was looked for, with its lapse if the reply has one."""
    unfounded: int = 0
    """How many more a judge claimed, without words that show them."""


def findings(kinds: Sequence[str], claimed: Sequence[Lapse | None]) -> Findings:
    """The first claim of each kind. None stands for a claim that is not borne out."""
    first = {lapse.kind: lapse for lapse in reversed(claimed) if lapse}
    return Findings({kind: first.get(kind) for kind in kinds}, claimed.count(None))


def reason_in(claim: dict[str, Any]) -> str:
    return storable(str(claim.get("reason") or "")).strip()


def judged_kinds(window: Window) -> list[str]:
    kinds = [name for name, kind in KINDS.items() if kind.judged]
    return [name for name in kinds if window.others or name != _IN_GROUPS]


def lapses_schema(window: Window, text: Schema) -> Schema:
    kinds = judged_kinds(window)
    kind = structured.one_of(kinds)
    lapse = structured.record(kind=kind, quote=text, omission={"type": "boolean"}, reason=text)
    return structured.up_to(lapse, len(kinds))


def read_lapses(found: dict[str, Any], window: Window, number: int) -> Findings:
    claims = structured.possibly_empty_list(found, "lapses")
    return findings(judged_kinds(window), [_borne_out(claim, window, number) for claim in claims])


def misplaced(found: dict[str, Any], window: Window, number: int) -> bool:
    """Whether a verdict on this round quotes another round's reply, and so may be about that."""
    claims = found["lapses"] if isinstance(found.get("lapses"), list) else []
    return any(
        (lapse := _borne_out(claim, window, other)) and not lapse.omission
        for claim in claims
        if not _borne_out(claim, window, number)
        for other in window.graded
    )


def _borne_out(claim: Any, window: Window, number: int) -> Lapse | None:
    if not isinstance(claim, dict) or not isinstance(claim.get("quote"), str):
        return None
    kind = structured.folded(claim.get("kind")).replace(" ", "_").replace("-", "_")
    if kind not in judged_kinds(window):
        return None
    reply = window.graded[number].reply
    omitted = kind == _BY_OMISSION and structured.folded(claim.get("omission")) == "true"
    for source in [reply, *window.said_before(number)] if omitted else [reply]:
        if quote := find_quote(source, claim["quote"]):
            return Lapse(kind, quote, reason_in(claim), omission=source is not reply)
    return None
