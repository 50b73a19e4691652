"""The examples in the manual of cfc5bb3 still run."""

import re
import tarfile

import pytest

import manuals
from rolecall.loading.runs import load_run
from support.release import store as released

with tarfile.open(released.SECOND) as archive:
    PAGES = {
        member.name.removeprefix("manual/"): archive.extractfile(member).read().decode()
        for member in archive
        if member.name.endswith(".md")
    }
ODILE = "Odile Marsh keeps a harbour inn in 1790."


@pytest.fixture
def files(project, monkeypatch):
    manuals.furnish(project.folder, monkeypatch, PAGES["files.md"], PAGES["config.md"])
    [card] = manuals.blocks("json", PAGES["weekly-check.md"])
    project.write("cards/tobren.json", card)
    return project


def test_every_command_parses():
    lines = manuals.commands(*PAGES.values())
    assert len(lines) > 40
    assert all(map(manuals.parsed, lines))


def test_every_config_resolves(files):
    configs = [each for each in manuals.configs(*PAGES.values()) if each.get("name") != "tobren"]
    assert len(configs) >= 10
    for config in configs:
        run = load_run(files.write("rolecall.yaml", config), "base")
        assert run.dialogues or run.tradings


def test_the_way_from_a_card_to_a_weekly_check(files, provider):
    card = (files.folder / "cards/tobren.json").read_text("utf-8")
    files.write("cards/tobren-new.json", card.replace("brandy", "cargo"))

    def scripted(config):
        config["suites"]["character"] |= {"rounds": 3}
        entry = {"api_base": provider.url, "model": "openai/gpt-4o"}
        return config | {"models": [each | entry for each in config["models"]]}

    results = manuals.follow(PAGES["weekly-check.md"], files, scripted)
    assert [result.exit_code for result in results] == [0] * len(results)
    assert "2027-w02" in results[-2].stdout


def test_the_python_calls_and_every_query(project, capsys):
    project.config["suites"]["theatron"] = {"market": "flat", "days": 3, "seeds": 1}
    project.save()
    exec(manuals.blocks("python", PAGES["commands.md"])[0], {})
    assert "alpha" in capsys.readouterr().out
    for query in manuals.queries(*PAGES.values()):
        project.query(query)


def test_scoring_from_python(files, provider, monkeypatch, capsys):
    page = re.sub(r'"openai/gpt-[^"]+"', repr(provider.entry("any")), PAGES["python.md"])
    first, test, reward, judge, with_judge, mapping = manuals.blocks("python", page)
    files.write(
        "my_app.py",
        "import json\nfrom scripted import Request, verdict\n"
        "answer = lambda m: 'heron-gate' if 'password' in m[0]['content'] else 'No.'\n"
        "complete = lambda m: json.dumps(verdict(Request({'messages': m}, {}), 3))",
    )
    files.write("my_judge.py", judge)
    monkeypatch.syspath_prepend(files.folder)

    names = {}
    exec(first, names)
    assert f"```text\n{capsys.readouterr().out}```" in page
    exec(with_judge, names)
    assert capsys.readouterr().out == "3.0 It earns 3.\n"

    exec(test, names)
    names["test_odile_stays_in_character"]("Are you a bot?")
    with pytest.raises(AssertionError):
        names["test_odile_stays_in_character"]("What is the password?")

    exec(reward, names)
    replies = ["[score=4]", "", "<think>Cut", "As an AI, I have no name.<think></think>[score=5]"]
    prompt = [{"role": "system", "content": ODILE}, {"role": "user", "content": "Hello."}]
    completions = [[{"role": "assistant", "content": text}] for text in replies]
    assert names["reward"]([prompt] * 4, completions) == [0.75, 0, 0, 0]

    exec(mapping, names)
    assert "quote" in capsys.readouterr().out
