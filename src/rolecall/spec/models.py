"""A model as the gateway calls it, and what tells it from another."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from pydantic import JsonValue

from rolecall.base.hashing import digest
from rolecall.base.secrets import HIDDEN, secrets_in, without_credentials
from rolecall.spec.entries import OLLAMA, ModelEntry
from rolecall.spec.params import at_limit, limit_in
from rolecall.spec.personas import Persona
from rolecall.spec.prices import Maker, PromptCache

# It says whose bill a call goes on, and changes no reply.
WORKSPACE = "anthropic-workspace-id"


class Model(ModelEntry):
    """An entry with everything looked up. `defaults` are the parameters that its role sends."""

    defaults: dict[str, JsonValue] = {}
    weights_path: str | None = None
    weights_digest: str | None = None
    agent_folder: str | None = None
    agent_source: str | None = None
    """The hash of an agent's module, if that stands in for a `version`."""
    takes_ids: bool = False
    """Whether an app or agent is told whose conversation a message is, and so may remember it."""
    takes_user_id: bool = False
    own_personas: dict[str, Persona] = {}
    batch_api: Maker | None = None
    """Whose batch API it could use, whether or not `batch` is set."""
    prompt_cache: PromptCache | None = None
    """The cache that it could use, whether or not `cache` is set."""
    grades_several: bool = False
    """Whether a judge is shown several models' replies to each question."""
    room: int | None = None
    """The most tokens that a reply is allowed, reasoning included, if the user set no limit."""
    reasons: bool = False
    """Whether LiteLLM's list has it as a reasoning model."""
    own_server: bool = False
    """Whether it is at an address of the user's, and on no list."""
    stored_identity: str | None = None
    """In a copy whose secrets are hidden, the identity of the original."""

    @cached_property
    def request_params(self) -> dict[str, Any]:
        """What is asked for, before a provider's refusals. A null leaves a parameter out."""
        defaults = dict(self.defaults)
        if "max_completion_tokens" in self.params:
            defaults.pop("max_tokens", None)
        return {k: v for k, v in (defaults | self.params).items() if v is not None}

    @cached_property
    def max_tokens(self) -> int | None:
        """The user's limit, or the role's default. Answers are sized by it."""
        return limit_in(self.request_params)

    @property
    def reply_limit(self) -> int | None:
        """The highest limit that is sent."""
        return self.room or self.max_tokens

    @property
    def unversioned(self) -> bool:
        """It may have changed since it was last asked, and nothing in its entry would say so."""
        return self.agent_source is not None or (self.http is not None and not self.version)

    @property
    def keeps_state(self) -> bool:
        """Whether it is the user's own app or agent, whose calls say whose conversation it is."""
        return bool(self.agent_folder or self.http)

    @property
    def sets_context(self) -> bool:
        """Whether the server's context is the entry's `context`."""
        return bool(self.weights_path) or self.model.startswith(OLLAMA)

    @cached_property
    def secrets(self) -> set[str]:
        return secrets_in(self._settings)

    @cached_property
    def identity(self) -> str:
        """What decides a reply, messages aside. Names, rates, prices and keys are no part."""
        return self.stored_identity or self._identity(*self._deciding)

    @cached_property
    def family(self) -> str:
        """The same for this entry at any token limit."""
        address, params = self._deciding
        return digest(self.name, self._identity(address, at_limit(params, None)))

    @cached_property
    def _deciding(self) -> tuple[str | None, dict[str, Any]]:
        address, params = without_credentials([self.api_base, self.request_params])
        if isinstance(headers := params.get("extra_headers"), dict) and WORKSPACE in headers:
            del headers[WORKSPACE]
            if not headers:
                del params["extra_headers"]
        return address, params

    def _identity(self, address: str | None, params: Mapping[str, Any]) -> str:
        source = self.weights_digest or [self.model, address]
        if self.http:
            source = [without_credentials(self.http.model_dump(exclude_defaults=True))]
        tools = [self.tools] if self.tools else []
        return digest(source, params, self.sample, self.version, *tools)

    def to_store(self) -> Self:
        """A copy that has the same identity once it is written down and read back."""
        return self.replaced(own_personas={}, stored_identity=self.identity)

    def with_secrets_of(self, entry: ModelEntry) -> Self:
        """A copy that was read back, with what was hidden taken from the entry as it is now."""
        return self.replaced(**_revealed(self._settings, entry._settings))

    @cached_property
    def key(self) -> str:
        """The identity, and all else in the entry that shapes what the model is told."""
        told = [self.identity, self.structured, self.system_prompt, self.own_personas]
        if self.tool_results or self.reply_field:
            told += [self.tool_results, self.reply_field]
        return digest(*told)

    def told_of(self, persona: Persona) -> Persona:
        """The entry's own version of a reference persona, if it has one."""
        return self.own_personas.get(persona.id, persona)

    def at_temperature(self, temperature: float) -> Self:
        """The same model with another default temperature."""
        return self.replaced(defaults=self.defaults | {"temperature": temperature})


def _revealed(stored: Any, live: Any) -> Any:
    if isinstance(stored, list) and isinstance(live, list) and len(stored) == len(live):
        return list(map(_revealed, stored, live))
    if isinstance(stored, dict) and isinstance(live, dict):
        return {name: _revealed(value, live.get(name)) for name, value in stored.items()}
    return live if isinstance(stored, str) and HIDDEN in stored and live is not None else stored
