"""The tables of a release's run.

Only labels and removals change their files. Like any run, they are read with today's declared
columns, so a table or column that is added needs nothing here, unless null would be wrong for it.
"""

from collections.abc import Mapping
from typing import Any

from rolecall.store.paths import Store

_FIRST_TABLES = """
    action_days baseline_shift baselines control_changes controls correlations coverage
    criterion_scores decision_coverage decisions dimension_scores environments exemplars
    false_premises gates injection_comparison items judge_agreement judge_biases judge_checks
    judge_drift judge_flags judge_rankings judgments label_agreement label_pairs label_shuffles
    labels leaderboard model_differences model_variance near_duplicates paraphrase_control
    permutation_tests persona_attributes persona_drift persona_fit persona_habits persona_scores
    persona_separability persona_stability persona_task_scores personas quadrant rater_agreement
    refusals replay_personas replays reply_scores responses rollout_distances rollouts round_decay
    round_scores round_slopes rubrics runs status_counts suites task_scores tasks tested_groups
    usage usage_totals verdicts
"""
_ADDED_BY_THE_SECOND = """
    attribute_lapse_rates attribute_scores attributes calibrated_scores conversation_attributes
    endurance first_breaks fit_estimates fit_periods habit_days impartial_differences
    judge_consistency lapse_checks lapse_rates lapses left_out log_ratings move_scores
    paraphrase_tests persistence_counts persona_persistence probe_decay recall rules
    second_opinions self_preference survival voices wording_distances wording_shuffles
"""

# The rows to show for a released run's table. `stored_NAME` is a table as its file has it.
FILLED = {
    "items": """
        select * replace (
            regexp_replace(item_id, '@[0-9]+$', '') as unit,
            coalesce(asked, md5(list_transform(
                [persona_id, persona, told, task, scene, question, reference, dealt_to],
                lambda part: coalesce(part, '')
            )::text)) as asked
        )
        from stored_items
    """,
    "responses": "select * replace (coalesce(logged, false) as logged) from stored_responses",
    "found_lapses": """
        from stored_found_lapses
        union all by name
        select
            lapses.*, reply_id,
            reply_id || '-lapse:'
                || left(md5(concat_ws(chr(31), kind, quote, never, never_matches, judged)), 8)
                as lapse_id
        from (from stored_lapses anti join stored_found_lapses using (run)) as lapses
        join stored_responses using (run, suite, model, item_id, round)
        left join (select *, rule as kind from stored_rules) using (run, suite, kind)
    """,
    "examinations": "select * exclude (lapsed), true as checked from stored_lapse_checks",
    "judgments": "select * replace (coalesce(weight, 1) as weight) from stored_judgments",
    "reply_scores": """
        select reply_scores.* replace (
            coalesce(not_applicable, false) as not_applicable,
            if(personas > 1, persona_id, item_id) as sampling_unit
        )
        from stored_reply_scores as reply_scores
        join stored_suites using (run, suite)
        order by run, suite, model, item_id, round
    """,
    "coverage": """
        select * replace (coalesce(not_applicable, 0) as not_applicable) from stored_coverage
    """,
    "usage": """
        select * replace (coalesce(known_cost_usd, cost_usd, 0) as known_cost_usd) from stored_usage
    """,
    "model_differences": """
        select * replace (
            coalesce(not_tested, case when n < 5 or p_value is null then
                'There were too few personas. Run the config again, which reuses what is stored.'
            end) as not_tested
        )
        from stored_model_differences
    """,
    "refusals": """
        select run, suite, model, refused, total, rate, counts.* exclude (run, suite, model)
        from stored_refusals as refusals
        join (
            select
                run, suite, model,
                count(*) filter (where counted and refused) as counted_refused,
                count(refused) filter (where counted) as counted_total,
                avg(refused::int) filter (where counted) as counted_rate
            from stored_reply_scores
            group by all
        ) as counts using (run, suite, model)
        order by run, suite, model
    """,
    "persona_scores": """
        select persona_scores.* replace (
            coalesce(simulated_replies, scored, 0) as simulated_replies,
            coalesce(simulated_lost, lost, 0) as simulated_lost,
            coalesce(simulated_score, if(lost = 0, worst, null)) as simulated_score,
            coalesce(simulated_worst_score, worst) as simulated_worst_score
        )
        from stored_persona_scores as persona_scores
        left join (
            select
                run, suite, model, persona_id,
                count(score) as scored,
                count(*) - count(score) as lost,
                avg(coalesce(score, 1)) as worst
            from stored_reply_scores
            join stored_tasks using (run, suite, task)
            where not counted and not paired
            group by all
        ) using (run, suite, model, persona_id)
        order by run, suite, model, persona_id
    """,
}

# Marks take rows out of `lapses`, so what is worked out from it is written down before they do.
UNWRITTEN = ("found_lapses",)

# What a released run's tables were made from, as far as those tables show it.
_INPUTS = {
    "logged_attributes": """
        select distinct run, suite, item_id, attribute, value from conversation_attributes
    """,
    "environment_pool": "select run, suite, environment, category from environments",
    "own_judges": "select run, suite, judge, model from self_preference",
    "dealt_items": "select distinct run, suite, item_id, dealt_to from items",
    "item_units": "select distinct run, suite, item_id, unit, false as group_chat from items",
    "settings": "select run, {min_coverage}::double as min_coverage from runs",
}


def input_query(config: Mapping[str, Any], name: str) -> str:
    """Empty for an input that the releases did not have."""
    return _INPUTS.get(name, "").format(min_coverage=float(config["min_coverage"]))


def is_released(store: Store, run: str) -> bool:
    return not store.table_list(run).exists()


def tables_written(store: Store, run: str) -> list[str]:
    """What a released run was written with, which tells a lost file from a later table."""
    is_second = any(
        (store.tables(run) / f"{name}.parquet").exists() for name in ("rules", "voices")
    )
    return (_FIRST_TABLES + _ADDED_BY_THE_SECOND * is_second).split()
