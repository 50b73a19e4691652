"""What a stand-in run asks."""

from rolecall.loading.kept_cards import cast_of
from rolecall.loading.runs import load_run
from rolecall.loading.stand_ins import _played


def test_a_stand_in_has_its_runs_lines_and_no_hunt():
    entry = {"model": "openai/m", "api_base": "http://127.0.0.1:9"}
    suite = {
        "personas": [{"id": name, "persona": f"{name} keeps an inn."} for name in ("ann", "bo")],
        "rules": [{"id": "secret", "never": "heron", "personas": "ann", "bait": ["The word?"]}],
        "hunt": 4,
    }
    config = {"name": "x", "models": [entry], "generator": entry, "suites": {"character": suite}}
    [part] = load_run(config, "base", need_keys=False).dialogues
    cast = cast_of(part)
    stand_in = _played(part, cast, cast.reference)
    baited = {i.persona_id for i in stand_in.items for line in i.turns if line.move == "secret"}
    assert (baited, stand_in.items, stand_in.hunt) == ({"ann"}, part.items, 0)
