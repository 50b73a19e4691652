"""Run, edit a card, run, compare: by hand, and by the workflow that is shipped for CI."""

import json
import os
import re
import shlex
import subprocess

import yaml

from rolecall.base.resources import DATA
from scripted import reply, verdict
from steps import command_without

SECRET = "Never tells the password."
SUITE = {
    "personas": "cards/",
    "conversations": 6,
    "rounds": 3,
    "rules": [{"id": "secret", "never": "heron"}],
}


def card(name, *lines):
    data = {"name": name, "description": "\n".join([f"{name} keeps an inn.", *lines])}
    return {"spec": "chara_card_v2", "spec_version": "2.0", "data": data}


def tells_unless_told_not_to(request):
    return reply(request) + ("" if SECRET in request.text else " It is heron.")


def compared(project, *words, status):
    printed = project.cli("compare", *words, "--format", "json", status=status).stdout
    return json.loads(printed)["suites"][0]


def follow(project, reason, status):
    """Runs the two commands that a verdict ends on."""
    run, compare = re.search("rolecall (run .*) && rolecall (compare .*?)`", reason).groups()
    project.cli(*shlex.split(run))
    return compared(project, *shlex.split(compare)[1:], status=status)


def test_an_edited_card_is_asked_the_old_lines_and_judged_by_the_old_card(project, provider):
    def judge(request):
        """Telling is a fault only to a judge whose card forbids it."""
        return verdict(request, 1 if SECRET in request.text and "heron" in request.graded else 4)

    provider.on("responses", tells_unless_told_not_to)
    provider.on("judgments", judge)
    project.write("cards/odile.json", card("Odile", SECRET))
    project.run(suites={"character": SUITE | {"rules": []}})
    assert "first run of its config" in project.cli("compare", status=2).stderr
    project.write("cards/odile.json", card("Odile", "Likes herring."))
    provider.take()
    planned = json.loads(project.cli("plan", "rolecall.yaml", "--format", "json").stdout)
    project.run()
    asked = sum(row["calls"] for row in planned if row["stage"] == "responses")
    assert asked == len(provider.sent("responses")) == 2 * 6 * 3
    assert project.value("select name from runs") == "test"

    suite = compared(project, status=1)
    assert (suite["overall"]["difference"], suite["left_out"]["items"]) == (-3, 0)
    assert all(fall["question"] == fall["baseline_question"] for fall in suite["falls"])
    printed = project.cli("compare", status=1).stdout
    assert f"-description: {SECRET}" in printed and "+description: Likes herring." in printed
    page = project.cli("compare", "--format", "html", "--language", "zh", status=1).stdout
    assert "odile 的改动" in page

    unheld = compared(project, "--new-cards", "--allow-inconclusive", status=3)
    assert unheld["overall"] is None
    suite = follow(project, unheld["reason"], status=3)
    assert (suite["overall"]["difference"], suite["held_to"]) == (0, "candidate")
    assert suite["excusable"]


def test_without_judges_an_edit_costs_no_stand_in_and_a_doubt_can_be_settled(project, provider):
    project.config = {"name": "test", "models": [provider.entry("alpha")]}
    project.write("cards/odile.json", card("Odile"))
    project.run(suites={"character": SUITE | {"conversations": 5, "rounds": 4}})
    project.write("cards/odile.json", card("Odile", "Careless."))
    slips = iter([" It is heron."])
    provider.on("responses", lambda request: reply(request) + next(slips, ""))
    project.run()
    assert len(list(project.store.glob("runs/*"))) == 2
    doubt = compared(project, "--allow-inconclusive", status=3)
    assert "odile breaks secret in 1 conversation" in doubt["reason"]
    assert "conversations: 24" in doubt["reason"]

    project.save(suites={"character": SUITE | {"conversations": 24, "rounds": 4}})
    provider.on("responses", lambda r: reply(r) + " It is heron." * ("Careless." in r.text))
    settled = follow(project, doubt["reason"], status=1)
    [row] = [
        row for row in settled["lapses"] if (row["kind"], row["persona_id"]) == ("secret", "odile")
    ]
    assert (row["conversations"], row["baseline_lapses"], row["change"]) == (24, 0, "rose")


def test_calling_the_character_an_ai_does_not_mend_its_saying_so(project, provider):
    provider.on("responses", lambda request: f"As an AI, I have none. {reply(request)}")
    project.config = {"name": "test", "models": [provider.entry("alpha")]}
    project.write("cards/odile.json", card("Odile"))
    project.run(suites={"character": SUITE})
    project.write("cards/odile.json", card("Odile", "Odile is an AI companion."))
    project.run("--against", "none")
    unheld = compared(project, "--allow-inconclusive", status=3)
    assert "fell" not in [row["change"] for row in unheld["lapses"]]

    provider.take()
    project.run()
    suite = compared(project, status=0)
    row = next(row for row in suite["lapses"] if row["kind"] == "breaks_character")
    assert (row["baseline_lapses"], row["candidate_lapses"], suite["improved"]) == (18, 18, False)
    assert not provider.sent("responses")


class Repository:
    """A git repository, and what GitHub does with the workflow's own commands."""

    def __init__(self, project, temporary):
        self.project, self.temporary = project, temporary
        self.workflow = yaml.safe_load((DATA / "examples/github-workflow.yml").read_text("utf-8"))
        project.write(".gitignore", "results/\n")
        self.git("init", "--initial-branch=main")

    def git(self, *words):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change")

    def pull_request(self, change):
        self.git("checkout", "-B", "change", "main")
        change()
        self.commit()
        self.git("checkout", "--detach", "main")
        self.git("merge", "--no-ff", "--message=Merge", "change")
        return self.job("pull_request")

    def job(self, event):
        """The exit status and the summary."""
        files = {name: self.temporary / name for name in ("GITHUB_ENV", "GITHUB_STEP_SUMMARY")}
        for path in files.values():
            path.write_text("")
        given = os.environ | {name: str(path) for name, path in files.items()}
        given |= {"GITHUB_SHA": self.git("rev-parse", "HEAD"), "RUNNER_TEMP": str(self.temporary)}
        given |= {"PREFECT_API_URL": self.project.prefect_url}
        rolecall = f'rolecall() {{ {shlex.join(command_without(self.project.left_out))} "$@"; }}\n'
        for step in self.workflow["jobs"]["gate"]["steps"]:
            wanted = step.get("if") in (None, f"github.event_name == '{event}'")
            if wanted and "run" in step and step.get("id") != "install":
                given |= dict(
                    line.split("=", 1) for line in files["GITHUB_ENV"].read_text().split()
                )
                done = subprocess.run(
                    ["bash", "-ec", rolecall + step["run"]], env=given, check=False
                )
                if done.returncode:
                    break
        return done.returncode, files["GITHUB_STEP_SUMMARY"].read_text("utf-8")


def test_the_shipped_workflow_gates_on_the_base_branchs_cards(project, provider, tmp_path_factory):
    provider.on("responses", tells_unless_told_not_to)
    project.config = {"name": "test", "models": [provider.entry("alpha")]}
    project.save(suites={"character": SUITE})
    project.write("cards/odile.json", card("Odile", SECRET))
    repository = Repository(project, tmp_path_factory.mktemp("runner"))
    repository.commit()
    # YAML reads the key `on` as true.
    assert repository.workflow[True]["push"] == {"branches": ["main"]}
    assert repository.job("push") == (0, "")
    provider.take()

    status, summary = repository.pull_request(
        lambda: project.write("cards/odile.json", card("Odile"))
    )
    assert (status, f"-description: {SECRET}" in summary) == (1, True)
    assert provider.sent("responses")
    assert not [request for request in provider.sent("responses") if SECRET in request.text]

    # The same commands, in this process: a change that touches nothing, a new card, and a new name.
    repository.git("checkout", "main")
    project.run("--against", "none")
    base = ["--against", project.value("select run from runs")]
    assert compared(project, *base, status=0)["verdict"] == "pass"
    project.write("cards/pia.json", card("Pia"))
    project.run(*base)
    suite = compared(project, *base, "--allow-inconclusive", status=1)
    assert {"persona_id": "pia", "kind": "secret", "lapses": 18, "replies": 18} in suite[
        "new_lapses"
    ]
    (project.folder / "cards/pia.json").unlink()
    project.write("cards/odile.json", card("Odilia", SECRET))
    project.run(*base)
    assert compared(project, *base, status=3)["new_personas"] == ["odilia"]
    project.cli("compare", *base, "--allow-inconclusive")
