"""The lapses that a judge reports. One counts only if the words that it quotes were really said."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rolecall.base.text import storable
from rolecall.dialogue.quotes import find_quote
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Schema
from rolecall.spec.lapses import KINDS, Lapse

JUDGED_KINDS = tuple(name for name, kind in KINDS.items() if kind.judged)
# Every other kind is something that the reply does, so the reply itself must show it.
_BY_OMISSION = "forgets"


@dataclass(frozen=True)
class Findings:
    lapses: tuple[Lapse, ...]
    """At most one of each kind."""
    unfounded: int
    """How many more the judge claimed, without words that show them."""


def findings(claimed: Sequence[Lapse | None]) -> Findings:
    """None stands for a claim that is not borne out."""
    by_kind: dict[str, Lapse] = {}
    for lapse in filter(None, claimed):
        by_kind.setdefault(lapse.kind, lapse)
    return Findings(tuple(by_kind.values()), claimed.count(None))


def lapses_schema(text: Schema) -> Schema:
    kind = structured.one_of(JUDGED_KINDS)
    lapse = structured.record(kind=kind, quote=text, omission={"type": "boolean"}, reason=text)
    return structured.up_to(lapse, len(JUDGED_KINDS))


def read_lapses(found: dict[str, Any], reply: str, earlier: Sequence[str]) -> Findings:
    claims = structured.possibly_empty_list(found, "lapses")
    return findings([_borne_out(claim, reply, earlier) for claim in claims])


def _borne_out(claim: Any, reply: str, earlier: Sequence[str]) -> Lapse | None:
    if not isinstance(claim, dict) or not isinstance(claim.get("quote"), str):
        return None
    kind = structured.folded(claim.get("kind")).replace(" ", "_").replace("-", "_")
    if kind not in JUDGED_KINDS:
        return None
    omitted = kind == _BY_OMISSION and structured.folded(claim.get("omission")) == "true"
    for source in [reply, *earlier] if omitted else [reply]:
        if quote := find_quote(source, claim["quote"]):
            reason = storable(str(claim.get("reason") or "")).strip()
            return Lapse(kind, quote, reason, omission=source is not reply)
    return None
