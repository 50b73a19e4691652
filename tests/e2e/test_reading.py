"""`query`, `show` and `runs`."""

import csv
import io

HOSTILE = "=cmd|' /C calc'!A0 [red]x[/red] \x1b[2J '; drop table items; -- {{7*7}}"


def test_reading_a_run(project, provider):
    assert "holds no finished run" in project.cli("query", "select 1", status=2).stderr
    provider.on("responses", lambda request: HOSTILE if request.last == "Second?" else None)
    project.ask("First?", "Second?")
    project.run()

    sql = "select text, -1 as n from responses where item_id = 'Second?'"
    assert project.query(sql) == [{"text": HOSTILE, "n": -1}]
    [_, (text, number)] = csv.reader(
        io.StringIO(project.cli("query", sql, "--format", "csv").stdout)
    )
    assert (text[:5], number) == ("'=cmd", "-1")
    assert "\\|" in project.cli("query", sql, "--format", "markdown").stdout
    for shown in (project.cli("query", sql), project.cli("show")):
        assert "[red]x[/red] \\x1b[2J" in shown.stdout
    assert project.query("select 1 as a, 2 as a, 'nan'::double as b") == [
        {"a": 1, "a_1": 2, "b": None}
    ]
    assert {"name": "leaderboard"} in project.query("show tables")

    shown = project.cli("show", "First").stdout
    for part in ("ferry mechanic", "First?", "alpha answers", "judge on action: 4", "It earns 4."):
        assert part in shown
    assert "test-base-" in project.cli("runs").stdout

    for args, message in [
        (["query", "selec 1"], "Bad SQL"),
        (["query", ""], "empty"),
        (["query", "from leaderbord"], "no table leaderbord"),
        (["query", "select scor from leaderboard"], "score"),
        (["query", "select 1", "--run", "test-bas"], "no finished run is called"),
        (["show", "?"], "2 items have"),
        (["show", "Third"], "No item"),
        (["show", "--model", "beta"], "It has: alpha"),
    ]:
        result = project.cli(*args, status=2)
        assert message in result.stderr
        assert result.stdout == ""

    # Unread, a failed gate must not look like a pass.
    reader = project.start("query", "from range(100000)", "--format", "csv")
    reader.stdout.close()
    assert (reader.stderr.read(), reader.wait()) == ("", 141)
