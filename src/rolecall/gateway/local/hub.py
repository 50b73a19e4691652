"""Choose and download a model's files from the Hugging Face hub."""

import contextlib
import json
import logging
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
from filelock import FileLock
from huggingface_hub import HfApi, constants, errors

from rolecall.base import user_cache
from rolecall.errors import InputError
from rolecall.gateway.local import split
from rolecall.gateway.local.llama import Llama, Unsupported

PREFERRED = ("Q8_0", "Q4_K_M")


@dataclass(frozen=True)
class Repo:
    name: str
    revision: str
    files: list[str]

    def get(self, file: str) -> Path:
        if file not in self.files:
            raise InputError(f"{self.name}: {file} is missing. Name another GGUF repo.")
        return Path(HfApi().hf_hub_download(self.name, file, revision=self.revision))

    def text(self, file: str) -> str:
        return self.get(file).read_text(encoding="utf-8") if file in self.files else ""

    def json(self, file: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self.text(file)))
        except (ValueError, TypeError) as error:
            raise Unsupported(f"it has no readable {file}") from error


def download(spec: str) -> Path:
    name, _, wanted = spec.partition(":")
    with _quietly(), _explained(name):
        info = HfApi().model_info(name, timeout=30)
        repo = Repo(name, info.sha or "main", [file.rfilename for file in info.siblings or []])
        if not wanted and not _choices(repo):
            return _converted(repo)
        parts = split.parts(_choose(repo, wanted))
        print(f"Fetching {name}:{parts[0]}", file=sys.stderr)
        paths = [repo.get(part) for part in parts]
        return paths[0]


def _choices(repo: Repo) -> list[str]:
    # An mmproj file is a vision encoder, and an imatrix is calibration data: neither is a model.
    models = (file for file in repo.files if "mmproj" not in file and "imatrix.gguf" not in file)
    return sorted({split.parts(file)[0] for file in models if file.lower().endswith(".gguf")})


def _choose(repo: Repo, wanted: str) -> str:
    choices = _choices(repo)
    if wanted:
        if wanted in repo.files and wanted.lower().endswith(".gguf"):
            return wanted
        way_out = f"Choose from: {', '.join(choices)}" if choices else f"Try local/{repo.name}"
        raise InputError(f'{repo.name}: no GGUF file named "{wanted}". {way_out}.')
    if len(choices) == 1:
        return choices[0]
    for quantization in PREFERRED:
        matches = [file for file in choices if quantization in file.upper()]
        if len(matches) == 1:
            return matches[0]
        if matches:
            break
    raise InputError(
        f"{repo.name}: several GGUF files. "
        f"Name one, as local/{repo.name}:FILE, from: {', '.join(choices)}."
    )


def _converted(repo: Repo) -> Path:
    from rolecall.gateway.local import convert

    name = f"{repo.name.replace('/', '--')}-{repo.revision[:12]}-v{convert.VERSION}-Q8_0.gguf"
    path = user_cache.folder() / "models" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if path.is_file():
            return path
        shards = [f for f in repo.files if f.startswith("model") and f.endswith(".safetensors")]
        if not shards:
            raise Unsupported("it has neither GGUF nor safetensors weights")
        model = Llama.read(repo.json, template=repo.text("chat_template.jinja"))
        print(f"Fetching {repo.name} and converting it to GGUF, once", file=sys.stderr)
        # One fixed name is safe under the lock, and overwrites what a killed run left behind.
        draft = path.with_suffix(".partial")
        with user_cache.replacing(path, draft):
            convert.write(model, [repo.get(shard) for shard in shards], draft)
    return path


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    # The library reads its environment once, at import, and another package may have imported it.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


@contextlib.contextmanager
def _explained(repo: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if explanation := _explain(error):
            raise InputError(f"{repo}: {explanation}") from error
        raise


def _explain(error: BaseException | None) -> str | None:
    match error:
        case Unsupported():
            return f"cannot be converted, as {error}. Name a GGUF repo of this model instead."
        case errors.HFValidationError():
            return "neither a hub repo nor a GGUF file. Write local/OWNER/NAME or local/PATH.gguf."
        case errors.GatedRepoError():
            return "this repo is gated. Accept its terms on huggingface.co, then set HF_TOKEN."
        case errors.HfHubHTTPError() if error.response.status_code in (401, 403, 404):
            return "not found on the hub. Check the name, or set HF_TOKEN if the repo is private."
        case errors.HfHubHTTPError():
            return f"the hub answered {error.response.status_code}. Try again later."
        case errors.LocalEntryNotFoundError(__cause__=errors.HfHubHTTPError() as cause):
            return _explain(cause)
        case errors.OfflineModeIsEnabled():
            return "not fetched yet, and HF_HUB_OFFLINE is set. Unset it, or name a .gguf file."
        case httpx2.HTTPError() | ConnectionError() | errors.LocalEntryNotFoundError():
            return "cannot reach the hub. Check the network, or name a .gguf file on this disk."
        case OSError():
            return f"cannot be saved ({error}). Free some space, or set XDG_CACHE_HOME elsewhere."
    return None
