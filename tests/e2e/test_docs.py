"""The commands, configs, queries and links in the README and the docs are run or validated."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer
import yaml
from scipy import stats

from card_samples import v2, write_card
from rolecall.base.resources import DATA
from rolecall.cli.commands import app
from rolecall.gateway.local.weights import Weights
from rolecall.loading.runs import load_run
from rolecall.spec.config import Config, DialogueOptions
from rolecall.spec.models import ModelEntry
from rolecall.spec.suites import SuiteFile, Task
from rolecall.spec.trading_options import TradingOptions
from rolecall.tables.descriptions import descriptions

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def blocks(language, *texts):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for text in texts or PAGES.values() for block in pattern.findall(text)]


def commands(*texts):
    found = r"(?:^ *|run: )(rolecall [a-z].*?)(?: +#.*| >>? .*)?$"
    lines = [line for text in texts or PAGES.values() for line in re.findall(found, text, re.M)]
    return [shlex.split(line)[1:] for line in lines]


def leaves(command, path=()):
    if not hasattr(command, "commands"):
        yield path, command
    for name, child in getattr(command, "commands", {}).items():
        yield from leaves(child, (*path, name))


COMMANDS = dict(leaves(typer.main.get_command(app)))


@pytest.fixture
def files(project, monkeypatch):
    """The files that the docs' configs name."""
    for key in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "JUDGE_KEY"):
        monkeypatch.setenv(key, "unused")
    monkeypatch.setattr(
        "rolecall.gateway.local.weights.fetch", lambda spec: Weights(Path(spec), spec)
    )
    personas, items = blocks("csv", page("files"))
    project.write("personas.csv", personas)
    project.write("items.csv", items)
    project.write("my_agent.py", blocks("python", page("config"))[0])
    turn = [{"role": role, "content": "Hm"} for role in ("system", "user", "assistant")]
    turn[-1]["content"] = "As an AI, I have no cellar."
    project.write("logs/a.json", {"messages": turn})
    shutil.copytree(DATA / "examples" / "tavern", project.folder / "tavern")
    (project.folder / "cards").mkdir()
    write_card(project.folder / "cards" / "odile.png", v2())
    return project


def test_every_config_resolves(files):
    documents = [yaml.safe_load(block) for block in blocks("yaml")]
    configs = [d for d in documents if "suites" in d and d.get("name") != "tobren"]
    assert len(configs) >= 10
    suite = yaml.safe_load(blocks("yaml", page("suites"))[1])
    files.write("tavern/secret.yaml", suite | {"items": None})
    ours = [{"tavern": {"file": "tavern/secret.yaml", "personas": "personas.csv"}}]
    ours += [{"superclue_role": {"items": "items.csv", "language": "en"}}]
    ours += [{"theatron": d} for d in documents if d.keys() == {"personas"}]
    for config in configs + [files.config | {"suites": suites} for suites in ours]:
        run = load_run(files.write("rolecall.yaml", config), "base")
        assert run.dialogues or run.tradings


@pytest.mark.parametrize("words", commands(), ids=" ".join)
def test_every_command_parses(words):
    [path] = [path for path in COMMANDS if tuple(words[: len(path)]) == path]
    assert COMMANDS[path].make_context("rolecall", words[len(path) :]).params


def test_every_command_option_and_key_is_documented():
    everything = "\n".join(PAGES.values())
    for path, command in COMMANDS.items():
        assert f"`rolecall {' '.join(path)}" in page("commands")
        assert all(o in everything for p in command.params for o in p.opts if o.startswith("--"))
    for name, kinds in {
        "config": [Config, ModelEntry, DialogueOptions],
        "suites": [SuiteFile, Task],
        "theatron": [TradingOptions],
    }.items():
        keys = {key for kind in kinds for key in kind.model_fields} - {"pipeline"}
        assert {key for key in keys if f"`{key}`" not in page(name)} == set()


def test_the_way_from_a_card_to_a_weekly_check(files, provider):
    [card] = blocks("json", page("weekly-check"))
    files.write("cards/tobren.json", card)
    files.write("cards/tobren-new.json", card.replace("brandy", "cargo"))
    steps = re.findall(r"^```(yaml|sh)\n(.*?)^```", page("weekly-check"), re.DOTALL | re.MULTILINE)
    for language, block in steps:
        if language == "yaml":
            config = yaml.safe_load(block)
            config["suites"]["character"] |= {"rounds": 3}
            scripted = {"api_base": provider.url, "model": "openai/gpt-4o"}
            config["models"] = [entry | scripted for entry in config["models"]]
            files.write("rolecall.yaml", config)
        for words in commands(block) if language == "sh" else []:
            if words[0] != "serve":
                result = files.cli(*words)
    assert "2027-w02" in result.stdout


def test_every_query_runs_and_every_table_is_listed(project, capsys):
    project.config["suites"]["theatron"] = {"market": "flat", "days": 3, "seeds": 1}
    project.save()
    exec(blocks("python", page("commands"))[0], {})
    assert "alpha" in capsys.readouterr().out

    queries = blocks("sql") + [words[1] for words in commands() if words[0] == "query"]
    assert len(blocks("sql", page("queries").split("\n## ")[0])) == 10
    for query in queries:
        project.query(query)

    columns = """
        select table_name, list(column_name order by column_name) from duckdb_columns()
        where schema_name = 'main' and not internal group by table_name
    """
    # On failure, mend docs/tables.md or docs/tables-theatron.md.
    described = {table: sorted(each.columns) for table, each in descriptions().items()}
    assert described == dict(project.rows(columns))

    [example] = [query for query in blocks("sql", page("queries")) if "'nun'" in query]
    low, high = stats.ttest_1samp([4.5, 3, 4, 2, 4], 0).confidence_interval()
    assert project.rows(example) == [pytest.approx((5, 3.5, low, high))]
    assert f"5  3.500   {low:.3f}    {high:.3f}" in page("queries")


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / file).resolve() if file else path
            assert target.exists(), f"{path.name}: {file}"
            headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.M)
            anchors = [heading.lower().replace(" ", "-") for heading in headings]
            assert anchor in ("", *anchors), f"{path.name}: {file}#{anchor}"
