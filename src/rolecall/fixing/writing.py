"""Puts the proven edits into new files. No file that exists is ever written to."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rolecall.base.notices import Notice
from rolecall.errors import InputError
from rolecall.fixing.edits import Edit
from rolecall.fixing.files.sources import Source
from rolecall.fixing.jobs import Job
from rolecall.fixing.results import Fix
from rolecall.store.paths import replacing


def check_folder(out: Path, jobs: Sequence[Job]) -> None:
    """Before anything is paid."""
    nearest = next(each for each in (out, *out.absolute().parents) if os.path.lexists(each))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"--out: {nearest} is not a folder that can be written to. Name another.")
    sources: dict[str, Source] = {}
    for source in (job.card.source for job in jobs):
        if source.path and out.exists() and out.samefile(source.path.parent):
            raise InputError(
                f"--out: {out} holds the original {source.name}, which is never written to. "
                "Name another folder."
            )
        if sources.setdefault(source.name.casefold(), source).data != source.data:
            raise InputError(
                f"Two files are called {source.name}, and --out is one folder. Rename one, or fix "
                "their personas apart, with --persona."
            )


def write_proven(
    out: Path, jobs: Sequence[Job], edits: Mapping[str, Edit], fixes: Sequence[Fix]
) -> list[Fix]:
    """Personas that share a file share the new one, so it waits until each has its verdict."""
    done = {fix.persona_id: fix for fix in fixes}
    for name in dict.fromkeys(job.card.source.name for job in jobs):
        sharing = {job.persona.id: job for job in jobs if job.card.source.name == name}
        proven = [id_ for id_ in sharing if done[id_].proven]
        waits = any(done[id_].problems for id_ in sharing)
        if proven and not waits:
            texts = {n: text for id_ in proven for n, text in edits[id_].texts.items()}
            _write_new(out / name, sharing[proven[0]].card.source.opened.write(texts))
        for id_ in proven:
            notes, told = [*done[id_].notes], sharing[id_].told
            if waits:
                notes.append(Notice("fixing.waits", file=name))
            elif edits[id_].persona.id != told.id:
                notes.append(Notice("fixing.new_id", id=told.id))
            done[id_] = replace(done[id_], file=None if waits else out / name, notes=notes)
    return [*done.values()]


def _write_new(path: Path, content: bytes) -> None:
    again = "Name another folder: the proof is stored, and is not paid for again."
    try:
        if not os.path.lexists(path):
            with replacing(path) as scratch:
                scratch.write_bytes(content)
        elif path.read_bytes() != content:
            raise InputError(f"--out: {path} exists, and is left as it is. {again}")
    except OSError as error:
        raise InputError(f"--out: {path}: {error.strerror}. {again}") from None
