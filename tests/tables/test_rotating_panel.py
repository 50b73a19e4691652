"""A small version of benchmarks/rotation.py."""

from pathlib import Path

from benchmark_scripts import load_benchmark


def test_one_judge_a_persona_keeps_the_full_panels_ranking(reference_data, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    rotation = load_benchmark("rotation")
    scores = rotation.real_scores(reference_data / "japanese_rp_bench_scores.csv")
    tau, covered = rotation.measure(scores, 5)
    # Four judges on a quarter of the scenarios cost as much, and give 0.79.
    assert tau > 0.82
    assert covered >= 0.95
