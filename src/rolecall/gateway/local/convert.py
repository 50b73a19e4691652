"""Write a Llama's safetensors as one Q8_0 GGUF file, without PyTorch."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (importing it teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from rolecall.gateway.local.llama import Llama, Unsupported

# Part of a converted file's name. Raise it when the same input would give other bytes.
VERSION = 1

Q8_0 = gguf.GGMLQuantizationType.Q8_0
F32 = gguf.GGMLQuantizationType.F32


def write(model: Llama, shards: list[Path], path: Path) -> None:
    with closing(gguf.GGUFWriter(path, "llama")) as writer:
        _add_architecture(writer, model)
        _add_tokenizer(writer, model)
        _add_tensors(writer, model, shards)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()


def _add_architecture(writer: gguf.GGUFWriter, model: Llama) -> None:
    config = model.config
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_head_count(model.heads)
    writer.add_head_count_kv(model.kv_heads)
    writer.add_key_length(model.head_size)
    writer.add_value_length(model.head_size)
    writer.add_rope_dimension_count(model.head_size)
    writer.add_rope_freq_base(model.rope_base)


def _add_tokenizer(writer: gguf.GGUFWriter, model: Llama) -> None:
    # The embedding matrix may be padded beyond the vocabulary, and each row needs a token.
    tokens = [f"<unused {number}>" for number in range(model.config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for number, text, kind in _vocabulary(model):
        if number >= len(tokens):
            raise Unsupported("its tokenizer has more tokens than its weights")
        tokens[number], kinds[number] = text, kind
    merges = model.tokenizer["model"]["merges"]

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_chat_template(model.chat_template)
    writer.add_add_bos_token(False)
    for role, add in (
        ("bos_token", writer.add_bos_token_id),
        ("eos_token", writer.add_eos_token_id),
        ("unk_token", writer.add_unk_token_id),
        ("pad_token", writer.add_pad_token_id),
    ):
        token = model.tokenizer_config.get(role)
        content = token["content"] if isinstance(token, dict) else token
        if content in tokens:
            add(tokens.index(content))


def _vocabulary(model: Llama) -> Iterator[tuple[int, str, gguf.TokenType]]:
    for text, number in model.tokenizer["model"]["vocab"].items():
        yield number, text, gguf.TokenType.NORMAL
    for token in model.tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        yield token["id"], token["content"], kind


def _add_tensors(writer: gguf.GGUFWriter, model: Llama, shards: list[Path]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, model.config["num_hidden_layers"])
    for source, tensor in _tensors(shards):
        # Older checkpoints store these frequencies, which llama.cpp derives from the rope base.
        if source.endswith("rotary_emb.inv_freq"):
            continue
        name = names.get_name(source, try_suffixes=[".weight"])
        if name is None:
            raise Unsupported(f"it has an unknown tensor, {source}")
        if name.endswith("attn_q.weight"):
            tensor = _interleave(tensor, model.heads)
        elif name.endswith("attn_k.weight"):
            tensor = _interleave(tensor, model.kv_heads)
        block, _ = gguf.GGML_QUANT_SIZES[Q8_0]
        kind = Q8_0 if tensor.ndim == 2 and tensor.shape[1] % block == 0 else F32
        writer.add_tensor(name, gguf.quantize(tensor, kind), raw_dtype=kind)


def _tensors(shards: list[Path]) -> Iterator[tuple[str, NDArray[Any]]]:
    for shard in shards:
        try:
            with safe_open(shard, framework="numpy") as file:
                for name in sorted(file.keys()):
                    yield name, file.get_tensor(name).astype(np.float32)
        except SafetensorError as error:
            raise Unsupported(f"{shard} is damaged") from error


def _interleave(projection: NDArray[Any], heads: int) -> NDArray[Any]:
    # Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows.
    rows = np.arange(len(projection)).reshape(heads, 2, -1)
    return projection[rows.transpose(0, 2, 1).ravel()]
