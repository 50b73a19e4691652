"""Importing an agent as it is now, from beside its own config.

A notebook or a Dask worker outlives a run. It would keep a module that has since been edited, or
one of the same name from another config's folder.
"""

import importlib
import sys
import threading
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from rolecall.base.hashing import file_digest

_sources: dict[str | None, str] = {}
_folders: set[str] = set()
_importing = threading.Lock()


def import_afresh(name: str, folder: str) -> tuple[ModuleType, str]:
    """The module, and a hash of its source."""
    with _importing:
        importlib.invalidate_caches()
        _put_first(folder)
        module = importlib.import_module(name)
        source = file_digest(Path(module.__file__)) if module.__file__ else ""
        if _sources.get(module.__file__, source) != source:
            module = importlib.reload(module)
        _sources[module.__file__] = source
        return module, source


def _put_first(folder: str) -> None:
    sys.path[:] = [folder, *(each for each in sys.path if each != folder)]
    _folders.add(folder)
    here = {each.stem for each in Path(folder).glob("*")}
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        if top in here and (file := getattr(module, "__file__", None)):
            elsewhere = {Path(other, top) for other in _folders - {folder}}
            homes = {Path(file).with_suffix(""), *Path(file).parents}
            if homes & elsewhere and PathFinder.find_spec(top, [folder]):
                del sys.modules[name]
