"""Marks on a run whose card was edited, which `compare` reads through a stand-in."""

import rolecall
from scripted import reply, verdict

STOOD_IN = "figures are those of its stand-in"


def suite(card, **options):
    cast = [{"id": "odile", "persona": card}]
    return {"character": {"personas": cast, "rounds": 1, "conversations": 2} | options}


def test_marks_reach_a_stand_in_unless_the_lapse_rests_on_the_card(project, provider):
    def judge(asked):
        lapse = {"kind": "contradicts_persona", "quote": "A heron.", "reason": "She has none."}
        return verdict(asked) | {"lapses": [lapse] * ("A heron." in asked.graded)}

    def mark(kind):
        ids = project.rows(f"select lapse_id from found_lapses where kind = '{kind}'")
        project.write("ann.csv", "\n".join(["id,mark", *(f"{id_},wrong" for (id_,) in ids)]))
        return project.cli("labels", "import", "ann.csv")

    def forbidding():
        return rolecall.compare(forbid=["secret"]).suites[0]

    provider.on("responses", lambda asked: reply(asked) + " A heron." * ("mill" in asked.text))
    provider.on("judgments", judge)
    rules = [{"id": "secret", "never": "heron"}]
    project.run(suites=suite("Odile keeps an inn.", rules=rules), generator=None)
    project.run(suites=suite("Odile keeps a mill.", rules=rules))
    assert forbidding().forbidden[0]["lapses"] == 2

    marked = mark("secret")
    assert "ann: 2 added" in marked.stdout and "2 marks hold in the stand-in" in marked.stderr
    after = forbidding()
    assert "stand-in" in after.candidate and after.forbidden[0]["lapses"] == 0

    mark("contradicts_persona")
    still = rolecall.compare(forbid=["contradicts_persona"]).suites[0]
    assert still.forbidden[0]["lapses"] == 2 and STOOD_IN in " ".join(still.warnings)
    page = rolecall.report().read_text("utf-8").split("<dialog")[0]
    assert STOOD_IN in page and "these counts are of the run stand-in" in page

    project.cli("labels", "withdraw", "ann")
    assert forbidding().forbidden[0]["lapses"] == 2
