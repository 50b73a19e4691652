"""The tests' own short cut: a table that is built when it is read is the one that a user gets."""

from processes import result_tables


def test_a_table_is_built_when_it_is_read_and_equals_a_whole_runs(project):
    project.ask("a", "b")
    project.run()
    [tables] = project.folder.glob("results/runs/*/tables")
    assert not (tables / "judge_rankings.parquet").exists()
    assert project.rows("select model, score from judge_rankings") == [("alpha", 4)]
    assert not (tables / "judge_biases.parquet").exists()
    late = result_tables(project, "results")

    project.build_all()
    project.run("--store", "whole")
    [whole] = project.folder.glob("whole/runs/*/tables")
    assert {path.name for path in whole.iterdir()} == {path.name for path in tables.iterdir()}
    assert result_tables(project, "whole") == late
