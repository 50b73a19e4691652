"""The quickstart, as a new user runs it: the real embedded model and a private Prefect server."""

import psutil


def test_quickstart(project):
    process = project.start("run", own_server=True)
    # On one core the model spends a quarter less CPU, and the other tests run beside it.
    if hasattr(command := psutil.Process(process.pid), "cpu_affinity"):
        command.cpu_affinity(command.cpu_affinity()[:1])
    out, err = process.communicate(timeout=800)
    assert process.returncode == 0, err
    assert "show the mechanics" in out
    assert "Traceback" not in err
    scores = project.rows("select model, score from leaderboard where suite = 'personagym'")
    assert {model for model, _ in scores} == {"steady", "loose"}
    for _, score in scores:
        assert 1 <= score <= 5
        assert f"{score:.2f}" in out

    for heading in ("1 minus 2", "judge check", "too few to tell", "THEATRON", "Report: "):
        assert heading in out

    assert ": 0 calls made now" in project.cli("run").stdout
