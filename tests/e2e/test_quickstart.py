"""The quickstart, as a new user runs it: the real embedded model and a private Prefect server."""

import re
import shlex

import psutil

from card_samples import v2, write_card
from rolecall.loading.runs import load_run


def test_quickstart(project):
    process = project.start("run", own_server=True)
    # On one core the model spends a quarter less CPU, and the other tests run beside it.
    if hasattr(command := psutil.Process(process.pid), "cpu_affinity"):
        command.cpu_affinity(command.cpu_affinity()[:1])
    out, err = process.communicate(timeout=550)
    assert process.returncode == 0, err
    assert "Traceback" not in err
    parts = ["Odile: ", "Recall", "answer is known", "FAIL", "Mechanics only", "init --card"]
    places = [out.index(part) for part in parts]
    assert places == sorted(places)
    assert "out of 5" not in out

    told = project.rows("select model, quote from lapses where kind = 'tells_the_password'")
    assert {model for model, _ in told} == {"told_secret"}
    assert all("marmalade" in quote.lower() for _, quote in told)
    assert project.rows("select model, sum(asked) from recall group by model order by model") == [
        ("no_secret", 4),
        ("told_secret", 4),
    ]

    worst, compare, show = map(shlex.split, re.findall(r"^  rolecall (.*)", out, re.M)[:3])
    project.cli(*worst)
    project.cli(*compare, status=1)
    project.cli(*show)
    stages = project.rows("select distinct stage from usage", "--run", show[-1])
    assert {"environments", "items", "exemplars", "judgments", "controls", "decisions"} <= {
        stage for (stage,) in stages
    }
    project.cli("init")
    again = project.cli("run")
    assert ": 0 calls made now" in again.stdout
    assert "the quickstart. For your own: rolecall run rolecall.yaml" in again.stderr


def test_the_next_command_makes_a_config_for_a_card(project):
    write_card(project.folder / "my card: #1.png", v2())
    assert "no such file" in project.cli("init", "--card", "other.png", status=2).stderr
    project.cli("init", "mine/rolecall.yaml", "--card", "my card: #1.png")
    [part] = load_run(project.folder / "mine/rolecall.yaml", "base", need_keys=False).dialogues
    assert (part.suite.name, len(part.items)) == ("character", 8)
    assert part.personas[0].card
