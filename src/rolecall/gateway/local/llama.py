"""Which hub models convert faithfully, decided from their small files before any big download."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

Json = dict[str, Any]

# Any other value changes the arithmetic in a way that the converted file would not record.
PLAIN_SETTINGS = {
    "attention_bias": False,
    "hidden_act": "silu",
    "mlp_bias": False,
    "partial_rotary_factor": 1,
    "quantization_config": None,
    "rope_interleaved": False,
    "rope_scaling": None,
}
REQUIRED_SETTINGS = (
    "hidden_size",
    "intermediate_size",
    "max_position_embeddings",
    "num_attention_heads",
    "num_hidden_layers",
    "rms_norm_eps",
    "vocab_size",
)


class Unsupported(Exception):
    """The message completes "cannot be converted, as ..."."""


@dataclass(frozen=True)
class Llama:
    config: Json
    tokenizer: Json
    tokenizer_config: Json
    chat_template: str

    @classmethod
    def read(cls, load: Callable[[str], Json], *, template: str) -> Self:
        """`template` is chat_template.jinja, where newer repos keep it, or empty."""
        config = load("config.json")
        _check_architecture(config)
        tokenizer = load("tokenizer.json")
        if not _tokenizes_like_smollm(tokenizer):
            raise Unsupported("its tokenizer is not of SmolLM's kind")
        tokenizer_config = load("tokenizer_config.json")
        chat_template = template or tokenizer_config.get("chat_template")
        if not isinstance(chat_template, str):
            raise Unsupported("it has no single chat template")
        return cls(config, tokenizer, tokenizer_config, chat_template)

    @property
    def heads(self) -> int:
        return int(self.config["num_attention_heads"])

    @property
    def kv_heads(self) -> int:
        return int(self.config.get("num_key_value_heads") or self.heads)

    @property
    def head_size(self) -> int:
        return int(self.config.get("head_dim") or self.config["hidden_size"] // self.heads)

    @property
    def rope_base(self) -> float:
        return float((self.config.get("rope_parameters") or self.config).get("rope_theta", 10_000))


def _check_architecture(config: Json) -> None:
    architectures = config.get("architectures") or ["unknown"]
    if architectures != ["LlamaForCausalLM"]:
        raise Unsupported(f"its architecture is {architectures[0]}, not Llama")
    for setting, plain in PLAIN_SETTINGS.items():
        if config.get(setting) not in (None, plain):
            raise Unsupported(f"it sets {setting}")
    # Transformers 5 moved rope_scaling here.
    if (config.get("rope_parameters") or {}).get("rope_type", "default") != "default":
        raise Unsupported("it sets rope_scaling")
    for setting in REQUIRED_SETTINGS:
        if setting not in config:
            raise Unsupported(f"its config.json lacks {setting}")


def _tokenizes_like_smollm(tokenizer: Json) -> bool:
    # llama.cpp does not read splitting rules from the file: it picks built-in ones by name.
    match tokenizer:
        case {
            "normalizer": None,
            "pre_tokenizer": {
                "pretokenizers": [
                    {"type": "Digits", "individual_digits": True},
                    {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True},
                ]
            },
            "post_processor": None | {"type": "ByteLevel"},
            "model": {"type": "BPE"} as model,
            "added_tokens": added,
        }:
            strips = any(token.get("lstrip") or token.get("rstrip") for token in added)
            return not (strips or model.get("byte_fallback") or model.get("ignore_merges"))
    return False
