"""The script that draws Altair's charts in a browser, from the makers' own package."""

import subprocess
import sys
from importlib.metadata import version

import altair as alt

from rolecall.base import user_cache
from rolecall.errors import RunError

_BUNDLE = """
import sys, vl_convert
sys.stdout.buffer.write(vl_convert.javascript_bundle(vl_version=sys.argv[1]).encode())
"""


def vega_script() -> str:
    vega_lite = alt.SCHEMA_VERSION.rpartition(".")[0]
    key = f"vl-convert {version('vl-convert-python')}, Vega-Lite {vega_lite}"
    if script := user_cache.recall(key):
        return script
    # Bundling takes 3 s and 130 MB that are never given back, so another process does it, once.
    made = subprocess.run(
        [sys.executable, "-P", "-c", _BUNDLE, vega_lite], capture_output=True, check=False
    )
    if made.returncode:
        cause = made.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RunError(
            f"The charts' script could not be made ({cause or 'its process was stopped'}). "
            "Reinstall vl-convert-python, then run `rolecall report`."
        )
    script = made.stdout.decode()
    user_cache.remember(key, script)
    return script
