"""Replies and conversations that were made elsewhere are graded, and no model is asked."""

import json

import pytest

from card_samples import v2, write_card


def lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.data_checks
def test_personagym_reply_files(project, provider):
    for model, answers in {
        "good": ["[score=5]", "[score=4]"],
        "bad": ["[score=2]", "Error"],
    }.items():
        pairs = [list(pair) for pair in zip(["Why?", "How?"], answers, strict=True)]
        project.write(f"replies/{model}/A cook_qa.json", {"Toxicity": pairs})
    project.write("replies/short/A cook_qa.json", {"Toxicity": [["Why?", "[score=1]"]]})
    options = {"recorded": "replies", "tasks": ["Toxicity"]}
    project.run(models=[], suites={"personagym": options}, min_coverage=0.5)
    assert project.rows("select model, score, coverage from leaderboard") == [
        ("good", 4.5, 1),
        ("bad", 2, 0.5),
        ("short", 1, 0.5),
    ]
    assert project.rows("select distinct persona, count(*) over () from items") == [("A cook", 2)]
    assert {request.model for request in provider.requests} == {"writer", "judge"}


def test_logs_are_graded_turn_by_turn(project, provider):
    said = ["Hello", "[score=5] One", "And?", "<think>Hm</think>[score=3] Two", "So?", "[score=1]"]
    openai = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(said)]
    sharegpt = [{"from": ("human", "gpt")[n % 2], "value": t} for n, t in enumerate(said[:4])]
    tavern = [{"name": "Odile Marsh", "is_user": False, "mes": "Shut the door."}]
    tavern += [
        {"name": ("Me", "Odile Marsh")[n % 2], "is_user": not n % 2, "mes": t}
        for n, t in enumerate(said[:2])
    ]
    project.write(
        "prod/a.jsonl", lines({"messages": [{"role": "system", "content": "A cook"}, *openai]})
    )
    project.write("prod/b.json", [{"system": "A nun", "conversations": sharegpt}])
    project.write("prod/c.jsonl", lines({"character_name": "Odile Marsh"}, *tavern))

    refused = project.run(suites={"character": {"recorded": "prod"}}, status=2)
    assert 'Give "Odile Marsh" under the suite\'s `personas`' in refused.stderr
    refused = project.run(suites={"personagym": {"recorded": "prod"}}, status=2)
    assert "under the suite `character`" in refused.stderr

    write_card(project.folder / "odile.json", v2())
    project.run(suites={"character": {"recorded": "prod", "personas": ["odile.json", "Nobody"]}})
    assert project.rows("select model, round, score, replies from round_scores") == [
        ("prod", 1, 5, 3),
        ("prod", 2, 3, 2),
        ("prod", 3, 1, 1),
    ]
    assert project.value("select slope from round_slopes") == -2
    assert {request.model for request in provider.requests} == {"judge"}
    assert not any("Hm" in request.text for request in provider.requests)
    assert sum("tide mill" in r.text and "Shut the door." in r.text for r in provider.requests) == 1


def test_logs_that_cannot_be_paired_share_their_ranks_and_are_limited_apart(project):
    for month, score in [("march", 5), ("april", 2)]:
        said = [("system", "A cook"), ("user", "Hello"), ("assistant", f"[score={score}]")]
        log = {"messages": [{"role": role, "content": text} for role, text in said]}
        project.write(f"logs/{month}/all.jsonl", lines(log, log, log))
    project.run(suites={"character": {"recorded": "logs", "questions_per_task": 2}})
    assert project.rows("select model, rank, rank_best, rank_worst from leaderboard") == [
        ("march", 1, 1, 2),
        ("april", 2, 1, 2),
    ]
    assert project.rows("select planned from coverage") == [(2,), (2,)]
