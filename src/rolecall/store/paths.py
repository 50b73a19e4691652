"""The store's paths. Nothing in a store names an absolute path, so it can be moved or copied."""

import json
import os
import stat
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rolecall.base.hashing import digest
from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.errors import InputError

FORMAT = 1
STORE = "results"
OWNER_ONLY = 0o700
_OTHERS = stat.S_IRWXG | stat.S_IRWXO

Place = str | os.PathLike[str]


@dataclass(frozen=True)
class Store:
    root: Path

    @classmethod
    def at(cls, folder: Place) -> "Store":
        """The store in `folder`, which need not exist yet."""
        store = cls(Path(folder).expanduser().resolve())
        if store.root.is_file():
            raise InputError(f"{folder} is a file, not a store. Give --store a folder.")
        if store._marker.exists():
            store._check_format()
            store._close()
        return store

    def create(self) -> None:
        try:
            self.root.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
            self._close()
            self.logs.mkdir(exist_ok=True)
            self.locks.mkdir(exist_ok=True)
            if not self._marker.exists():
                write_text(self._marker, json.dumps({"format": FORMAT}))
        except OSError as error:
            raise InputError(
                f"{self.root}: cannot write there ({error.strerror}). Give --store another folder."
            ) from None

    def _close(self) -> None:
        """Logs hold real people's words. Nothing in a closed folder can be reached by others."""
        mode = self.root.stat().st_mode
        if mode & stat.S_ISVTX:
            raise InputError(
                f"{self.root} is shared by every account, so a store there cannot be kept private. "
                "Give --store a folder of its own."
            )
        if mode & _OTHERS:
            try:
                self.root.chmod(stat.S_IMODE(mode) & ~_OTHERS)
            except OSError as error:
                watcher().doubted(Notice("erasing.open", store=str(self.root), why=error.strerror))

    def _check_format(self) -> None:
        try:
            newer = json.loads(self._marker.read_bytes())["format"] > FORMAT
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{self._marker} is not a store's marker. "
                "Give --store another folder, or delete that file if it is damaged."
            ) from None
        if newer:
            raise InputError(f"{self.root} was written by a newer Rolecall. Upgrade to open it.")

    @property
    def _marker(self) -> Path:
        return self.root / "store.json"

    @property
    def calls(self) -> Path:
        return self.root / "calls.sqlite"

    def host_calls(self) -> Path:
        """The reply store of a Dask worker's host, on its own disk."""
        folder = Path(tempfile.gettempdir()) / f"rolecall-{os.getuid()}"
        folder.mkdir(OWNER_ONLY, exist_ok=True)
        return folder / f"calls-{digest(str(self.root))[:16]}.sqlite"

    @property
    def batches(self) -> Path:
        """A record of each batch that may be with a provider, until its replies are stored."""
        return self.root / "batches"

    @property
    def pins(self) -> Path:
        return self.prefect_home / "pins"

    def pin(self, flow_run: str) -> Path:
        """What a deployment's flow run started with, for its retries."""
        return self.pins / f"{flow_run}.json"

    @property
    def database(self) -> Path:
        return self.root / "rolecall.duckdb"

    @property
    def database_stamps(self) -> Path:
        """What the database was last made from. Without it, it is made anew."""
        return self.shard_cache / "database.json"

    @property
    def labels(self) -> Path:
        return self.root / "labels.parquet"

    @property
    def erased(self) -> Path:
        """A mark of each conversation that was erased, by which a log of it is known again."""
        return self.root / "erased.json"

    @property
    def proofs(self) -> Path:
        """A mark of each proof that `fix` has begun, by card and model."""
        return self.root / "proofs"

    @property
    def removal(self) -> Path:
        """What an `erase` or a `prune` has begun to take out. It goes when that is done."""
        return self.root / "removal.json"

    @property
    def shard_cache(self) -> Path:
        """Prefect's result records: which shard answers which key."""
        return self.root / "cache"

    @property
    def prefect_home(self) -> Path:
        return self.root / "prefect"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def log(self) -> Path:
        return self.logs / "rolecall.log"

    @property
    def locks(self) -> Path:
        return self.root / "locks"

    def shard(self, stage: str, content_digest: str) -> Path:
        return self.root / "shards" / stage / f"{content_digest[:32]}.parquet"

    def run_folder(self, run: str) -> Path:
        return self.root / "runs" / run

    def manifest(self, run: str) -> Path:
        return self.run_folder(run) / "manifest.json"

    def manifests(self) -> list[Path]:
        return sorted(self.root.glob("runs/*/manifest.json"))

    def ledger(self, run: str) -> Path:
        return self.run_folder(run) / "ledger.jsonl"

    def report(self, run: str, *, scores_only: bool = False, language: str = "en") -> Path:
        """Each form has its own name, so that a full report never replaces a published one."""
        form = ("-scores-only" if scores_only else "") + (
            "" if language == "en" else f"-{language}"
        )
        return self.run_folder(run) / f"report{form}.html"

    def tables(self, run: str) -> Path:
        return self.run_folder(run) / "tables"

    def has_tables(self, run: str) -> bool:
        return (self.tables(run) / "runs.parquet").exists()

    def cards(self, run: str) -> Path:
        """The personas as the run's models were told them, and as its judges were."""
        return self.run_folder(run) / "cards.json"

    def begun_logs(self, run: str) -> Path:
        """Whose logs a run holds, until it has tables to say so."""
        return self.run_folder(run) / "logs.parquet"

    def table_list(self, run: str) -> Path:
        """The names of the tables that the run was written with."""
        return self.run_folder(run) / "tables.json"

    def inputs(self, run: str) -> Path:
        """What the tables were made from, beside the shards, so that they can be made again."""
        return self.run_folder(run) / "inputs"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix[:16]}.tmp")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
