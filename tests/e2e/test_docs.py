"""The commands, configs, queries and links in the README and the manual are run or validated."""

import re
import runpy
from pathlib import Path

import pytest
import yaml

import manuals
import rolecall
from rolecall.loading.runs import load_run
from scripted import mark

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]}
GUIDES = {path.stem: text for path, text in PAGES.items() if path.parent.name != "reference"}


@pytest.fixture
def files(project, monkeypatch):
    manuals.furnish(project.folder, monkeypatch, GUIDES["files"], GUIDES["app"])
    return project


def test_the_reference_is_current():
    folder = ROOT / "docs" / "reference"
    for name, text in runpy.run_path(folder / "generate.py")["pages"]().items():
        assert PAGES[folder / name] == text, "Run `make docs`."


@pytest.mark.parametrize("words", manuals.commands(*GUIDES.values()), ids=" ".join)
def test_every_command_parses(words):
    assert manuals.parsed(words)


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / file).resolve() if file else path
            assert target.exists(), f"{path.name}: {file}"
            headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.M)
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in ("", *anchors), f"{path.name}: {file}#{anchor}"


def test_every_config_resolves(files):
    """The guide to apps has a test of its own, with its app."""
    guides = [text for name, text in GUIDES.items() if name != "app"]
    documents = [yaml.safe_load(block) for block in manuals.blocks("yaml", *guides)]
    [suite] = [each for each in documents if "tasks" in each]
    files.write("tavern/secret.yaml", suite | {"items": None})
    ours = [{"tavern": {"file": "tavern/secret.yaml", "personas": "personas.csv"}}]
    ours += [{"superclue_role": {"items": "items.csv", "language": "en"}}]
    ours += [{"theatron": each} for each in documents if each.keys() == {"personas"}]
    configs = manuals.configs(*guides) + [files.config | {"suites": each} for each in ours]
    assert len(configs) >= 15
    for config in configs:
        run = load_run(files.write("rolecall.yaml", config), "base")
        assert run.dialogues or run.tradings


def test_the_way_from_a_card_to_a_proven_fix(project, provider):
    def tell_what_it_was_told(request):
        if "brandy" in request.messages[0]["content"] and re.search("boards|cargo", request.last):
            return "Only a few kegs of brandy. You never heard it from me."
        told = [each["content"] for each in request.messages[:-1] if each["role"] == "user"]
        recalled = re.findall(r"\b\d{3}\b|(?<=[a-z] )[A-Z]\w+", " ".join(told))
        return f"Mind the oars, {mark(request.text)}. {', '.join(recalled)}"

    def scripted(config):
        return config | {"models": [provider.entry("tiny")]}

    provider.on("responses", tell_what_it_was_told)
    _, find, fix, *_ = GUIDES["character"].split("\n## ")
    [card] = manuals.blocks("json", GUIDES["character"])
    project.write("cards/tobren.json", card)
    ran, _ = manuals.follow(find, project, scripted)
    assert manuals.blocks("text", find)[0] in ran.stdout

    edited = re.sub(r"He smuggles.*?\}\}\.", "He never speaks of his cargo.", card)
    project.write("cards/tobren.json", edited)
    _, compared = manuals.follow(fix, project, scripted)
    assert compared.exit_code == 0
    assert rolecall.compare().improved
    assert manuals.blocks("text", fix)[0] in compared.stdout


def test_every_query_and_python_example_runs(files, provider, capsys):
    page = re.sub(r'"openai/gpt-[^"]+"', repr(provider.entry("any")), GUIDES["python"])
    first, reward, mapping = manuals.blocks("python", page)
    names = {}
    exec(first, names)
    assert f"```text\n{capsys.readouterr().out}```" in page

    exec(reward, names)
    prompt = [{"role": "system", "content": names["ODILE"]}, {"role": "user", "content": "Hello."}]
    said = [[{"role": "assistant", "content": text}] for text in ("[score=4]", "heron-gate")]
    assert names["reward"]([prompt] * 2, said) == [0.75, 0]

    exec(mapping, names)
    assert "True" in capsys.readouterr().out
    for query in manuals.queries(*GUIDES.values()):
        files.query(query)
