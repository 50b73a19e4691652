"""What a browser needs to draw the charts: Vega's script, from its makers' package, and the specs.

Making them takes seconds, and over 130 MB that are never given back. So another process does it,
and the user's cache keeps them.
"""

import json
import subprocess
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from rolecall.base import user_cache
from rolecall.base.hashing import digest, file_digest
from rolecall.errors import RunError


class Vega(NamedTuple):
    script: str
    specs: dict[str, Any]
    """By the kind of chart."""


@cache
def vega() -> Vega:
    sources = [file_digest(Path(__file__).with_name(name)) for name in ("charts.py", "palette.py")]
    key = digest(version("altair"), version("vl-convert-python"), sources)
    if not (made := user_cache.recall(key)):
        user_cache.remember(key, made := _made_elsewhere())
    return Vega(*json.loads(made))


def _made_elsewhere() -> str:
    made = subprocess.run([sys.executable, "-P", "-m", __name__], capture_output=True, check=False)
    if made.returncode:
        cause = made.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RunError(
            f"The charts' script could not be made ({cause or 'its process was stopped'}). "
            "Reinstall vl-convert-python, then run `rolecall report`."
        )
    return made.stdout.decode()


if __name__ == "__main__":
    import altair as alt
    import vl_convert

    from rolecall.reporting.charts import KINDS, spec

    vega_lite = alt.SCHEMA_VERSION.rpartition(".")[0]
    # Its stub asks for a snippet, which has a default.
    bundle = vl_convert.javascript_bundle(vl_version=vega_lite)  # type: ignore[call-arg]
    json.dump(Vega(bundle, {kind: spec(kind) for kind in KINDS}), sys.stdout)
