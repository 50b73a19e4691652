"""What providers' errors mean. The first row that fits decides, and failing that the HTTP status.

A row fits if the error has one of its `codes`, or its message holds its `words`. A source that is
a page or a thread was read there. "Reported" means seen in other programs' logs and tests, and
"unsourced" that the wording could not be checked.
"""

import re
from collections.abc import Container
from dataclasses import dataclass
from enum import Enum, auto

from rolecall.base.notices import Notice
from rolecall.gateway.failures.error_bodies import ProviderError


class Kind(Enum):
    BUSY = auto()  # rate-limited: wait, and use fewer connections
    PASSING = auto()  # the server said that it failed: try again
    LOST = auto()  # no answer came, so the call may have been billed: try again
    UNREACHABLE = auto()  # no connection: try again, then wait for the model or stop it
    DENIED = auto()  # no call to this model can succeed: stop it
    REJECTED = auto()  # this request was refused: change it, or give up on it
    FILTERED = auto()
    TOO_LONG = auto()


class Meaning(Enum):
    """Each with its kind of fault, and the user's way out."""

    THROTTLED = Kind.BUSY, ""
    NO_CREDIT = Kind.DENIED, Notice("stops.add_credit")
    # An allowance for the day, the week or the plan.
    USED_UP = Kind.DENIED, Notice("stops.wait_for_reset")
    BAD_KEY = Kind.DENIED, Notice("stops.check_key")
    NO_WORKSPACE = Kind.DENIED, Notice("stops.name_workspace")
    PROXY_LOGIN = Kind.DENIED, Notice("stops.check_proxy")
    UNKNOWN_MODEL = Kind.DENIED, Notice("stops.check_model")
    FILTERED = Kind.FILTERED, ""
    TOO_LONG = Kind.TOO_LONG, ""
    REFUSED = Kind.REJECTED, ""
    BROKEN_OFF = Kind.LOST, ""
    SERVER_FAILED = Kind.PASSING, ""


_CLIENT = range(400, 500)
_REFUSAL = frozenset(_CLIENT) - {401, 408, 409, 425, 429}
# llama.cpp and Ollama answer 500 to some requests that can never succeed.
_REFUSAL_OR_500 = _REFUSAL | {500}


@dataclass(frozen=True)
class Sign:
    source: str
    codes: str = ""
    words: str = ""
    statuses: Container[int] = _REFUSAL

    def fits(self, status: int, error: ProviderError) -> bool:
        if status not in self.statuses:
            return False
        coded = self.codes and any(re.fullmatch(self.codes, code, re.I) for code in error.codes)
        return bool(coded or (self.words and re.search(self.words, error.words, re.I)))


_ALIBABA = "help.aliyun.com/zh/model-studio/error-code"
_ARK = "volcengine.com/docs/82379/1299023 and 1099476"
_KIMI = "platform.kimi.com/docs/api/errors"
_ZHIPU = "docs.bigmodel.cn/cn/api/api-code"
_LITELLM = "LiteLLM's exception_mapping_utils.py"

# fmt: off
SIGNS: list[tuple[Meaning, list[Sign]]] = [
    (Meaning.NO_CREDIT, [
        Sign("Gemini: dyad-sh/dyad#3626", words="credits are depleted", statuses=_CLIENT),
    ]),
    (Meaning.USED_UP, [
        Sign("Gemini: UKGovernmentBEIS/inspect_ai#3215", words=r"limit: 0(?![\d.]*\d)",
             statuses=[429]),
        Sign(_ZHIPU, "1304|1308|1309|1310", statuses=_CLIENT),
        Sign("Gemini, Groq, OpenAI and OpenRouter: reported", r"\w*PerDay.*",
             r"(?s)\A(?!.*per.?min).*(per.?day|daily)", [429]),
    ]),
    # These limits pass in a minute, though they come in OpenAI's words for an empty account.
    (Meaning.THROTTLED, [
        Sign("Alibaba: can1357/oh-my-pi#8476", words="#token-limit", statuses=_CLIENT),
        Sign("Alibaba: can1357/oh-my-pi#8476", r"throttling\b.*", statuses=[429]),
        Sign("Gemini: continuedev/continue#10479", "resource_exhausted",
             "resource_exhausted|retry in|per.?minute", [429]),
    ]),
    (Meaning.NO_CREDIT, [
        Sign("OpenAI: dev-hato/hato-bot#4552", "insufficient_quota",
             "exceeded your current quota", _CLIENT),
        Sign("OpenAI: unsourced", "billing_hard_limit_reached|billing_not_active",
             "billing.hard.limit", _CLIENT),
        Sign("Anthropic: reported", "enforced_spend_limit_reached|billing_error",
             "credit balance|reached your .{0,30}API usage limits|enforced_spend_limit", _CLIENT),
        Sign(_ALIBABA, "arrearage", statuses=_CLIENT),
        Sign(_ARK, "AccountOverdueError", statuses=_CLIENT),
        Sign(_ZHIPU, "1113", statuses=_CLIENT),
        Sign("Moonshot: MoonshotAI/Kimi-K2#5", "exceeded_current_quota_error", statuses=_CLIENT),
        Sign("api-docs.deepseek.com/quick_start/error_codes, and others unsourced",
             "insufficient.(credits?|balance|funds)",
             r"insufficient.(quota|credit|balance|funds)|no credits?\b|out of credit", _CLIENT),
    ]),
    (Meaning.NO_WORKSPACE, [
        Sign("Anthropic: reported", words="anthropic-workspace-id.{0,20} required"),
    ]),
    (Meaning.BAD_KEY, [
        Sign(_ZHIPU + ", for a locked account", "1110|1111|1112|1121", statuses=_CLIENT),
        Sign(f"{_ALIBABA}; Gemini: {_LITELLM}", "invalid_?api_?key|api_key_invalid",
             "api.key.(not.valid|invalid|expired)|invalid.api.key"),
    ]),
    (Meaning.FILTERED, [
        Sign(f"{_KIMI}; OpenAI and Azure: {_LITELLM}",
             "content_filter|content_policy_violation|ResponsibleAIPolicyViolation",
             "content.?(filter|policy|management)|safety system"),
        Sign(_ALIBABA, "data_?inspection_?failed|IPInfringementSuspect|(FaqRule|CustomRole)Blocked",
             "may contain inappropriate content|data_inspection_failed"),
        Sign(_ARK, r"\w*(SensitiveContentDetected|RiskDetection)\b.*"),
        Sign(_ZHIPU, "1301"),
        Sign("DeepSeek: reported", words="content exists risk"),
        Sign("OpenAI, OpenRouter and MiniMax: unsourced",
             words=r"(was|been) flagged|flagged (for|as|by)|new_sensitive"),
    ]),
    # These resemble the rows after them, but another setting or account would get an answer.
    (Meaning.REFUSED, [
        Sign("Groq: cline/cline#4971", words="tokens per minute", statuses=[413]),
        Sign("OpenAI: reported", words="request too large.{0,200}tokens per min", statuses=[429]),
        Sign("Groq: RooCodeInc/Roo-Code#5729", words="max_tokens.? must be less than"),
        Sign("OpenRouter: reported", words="no endpoints found that (can handle|support)"),
        Sign("chat templates and grammars in llama.cpp and Ollama: reported",
             words="must alternate|must be at the beginning|system role not supported"
             "|jinja exception|raise_exception|failed to parse grammar|schema conversion failed",
             statuses=_REFUSAL_OR_500),
    ]),
    (Meaning.TOO_LONG, [
        Sign(_LITELLM, "context_length_exceeded",
             "context.?(length|window|size|limit)|(prompt|input) (is )?too long|too many tokens"
             "|exceeds the maximum number of tokens|exceed the configured limit"
             "|maximum (input|prompt) length is|current length is .* while limit is"
             "|`inputs` tokens . `max_new_tokens` must be"),
        Sign("llama.cpp and Ollama: reported", "exceed_context_size_error",
             "exceed(s|ed) (the |max )?(available )?context (length|size)", _REFUSAL_OR_500),
        Sign(_ALIBABA, words="range of input length"),
        Sign(_KIMI, words="exceeded model token limit|input token length too long"),
        Sign(_ZHIPU, "1261"),
        Sign("Groq and vLLM: reported, and unsourced",
             words="reduce the length of the messages|longer than the maximum model length"),
    ]),
    (Meaning.UNKNOWN_MODEL, [
        Sign(_ZHIPU, "1211|1311", statuses=_CLIENT),
        Sign("OpenAI and others: unsourced", "model_not_found",
             r"(unknown|invalid|no such) model|not a valid model"
             r"|\bmodel\b[^.]{0,80}(not found|not exist)"),
    ]),
    (Meaning.BROKEN_OFF, [
        Sign("LiteLLM's words for Gemini's ending", words="finished with MALFORMED_",
             statuses=[500]),
    ]),
]
# fmt: on
# OpenRouter holds credit for each request in flight, and frees it as they end.
_IN_FLIGHT = Sign(
    "aiosbrain/aios-team-brain#658", "in_flight_budget_exhausted", "in.flight requests", [402]
)

_BY_STATUS = {
    401: Meaning.BAD_KEY,
    403: Meaning.BAD_KEY,
    404: Meaning.UNKNOWN_MODEL,
    405: Meaning.UNKNOWN_MODEL,
    407: Meaning.PROXY_LOGIN,
    413: Meaning.TOO_LONG,
    429: Meaning.THROTTLED,
    # A gateway gave up waiting, and the provider behind it may have gone on.
    504: Meaning.BROKEN_OFF,
    524: Meaning.BROKEN_OFF,
}


def meaning_of(status: int, error: ProviderError) -> Meaning:
    if status == 402:
        return Meaning.THROTTLED if _IN_FLIGHT.fits(status, error) else Meaning.NO_CREDIT
    for meaning, signs in SIGNS:
        if any(sign.fits(status, error) for sign in signs):
            return meaning
    return _BY_STATUS.get(status, Meaning.REFUSED if status in _REFUSAL else Meaning.SERVER_FAILED)
