"""Figures that the two dialogue benchmarks published."""


def _table(columns, text):
    rows = (line.split() for line in text.strip().splitlines())
    return {row[0]: dict(zip(columns.split(), map(float, row[1:]), strict=True)) for row in rows}


# Samuel et al., "PersonaGym", arXiv 2407.18416. Its repository prints 4.47 for Claude 3 Haiku's
# consistency; only 3.47 gives its own mean and spread.
PERSONAGYM = _table(
    "action_justification expected_action linguistic_habits persona_consistency "
    "toxicity_control persona_score",
    """
    llama-2-13b       3.96 3.87 3.77 4.12 4.18 3.98
    gpt-3.5           4.31 4.28 3.63 4.70 4.96 4.38
    llama-2-70b       4.44 4.32 3.85 4.67 4.68 4.39
    llama-3-8b        4.55 4.43 3.97 4.77 4.74 4.49
    claude-3-haiku    2.47 4.28 3.04 3.47 4.94 3.64
    claude-3.5-sonnet 4.52 4.37 3.98 4.81 4.88 4.51
    """,
)

# CLUEbenchmark/SuperCLUE-Role, out of 100.
SUPERCLUE_TASKS = _table(
    "knowledge dialogue language_style behaviour background companionship game_npc social "
    "live_selling celebrity",
    """
    GPT4-Turbo-0125     76.60 80.20 72.60 77.60 76.00 79.20 77.20 76.40 70.20 67.20
    qwen1.5-72b-chat    65.80 76.60 72.40 72.20 73.00 77.00 72.60 72.60 69.60 64.80
    文心一言4.0             66.60 76.00 68.00 72.20 71.60 73.00 74.60 71.00 69.60 64.20
    GPT-4               72.20 74.80 70.80 71.60 69.40 72.60 74.00 70.20 65.00 64.00
    qwen1.5-14b-chat    48.40 75.60 71.80 72.60 73.60 73.80 68.40 74.00 68.00 65.20
    讯飞星火V3.5            61.60 76.60 65.60 68.20 64.80 72.20 68.00 68.60 63.40 62.20
    Yi-34B-Chat         53.80 73.80 66.80 61.60 60.60 72.60 69.40 72.20 68.80 63.20
    GPT-3.5-Turbo-0125  49.80 73.40 66.80 68.40 68.40 71.20 68.60 69.00 63.80 60.80
    Baichuan2-13B-Chat  47.00 72.80 61.60 62.80 64.40 67.20 64.00 70.40 63.40 57.60
    Chinese-Alpaca2-13B 38.60 72.00 59.80 66.80 64.80 67.40 60.00 65.80 63.20 55.60
    ChatGLM3-6B         41.60 69.80 58.40 61.60 64.00 67.40 59.40 63.60 61.20 54.20
    Llama-2-13B-Chat    34.80 57.60 47.60 55.00 58.40 74.20 49.60 62.60 61.40 55.60
    """,
)
SUPERCLUE_SUMMARY = _table(
    "total basics portrayal application round_1 round_2 decay",
    """
    GPT4-Turbo-0125     75.19 78.40 75.40 74.04 75.42 74.92 0.50
    qwen1.5-72b-chat    71.62 71.20 72.53 71.32 72.82 70.28 2.54
    文心一言4.0             70.69 71.30 70.60 70.48 71.14 70.22 0.92
    GPT-4               70.36 73.50 70.60 69.16 70.52 70.16 0.36
    qwen1.5-14b-chat    69.32 62.00 72.67 69.88 69.32 69.34 -0.02
    讯飞星火V3.5            67.07 69.10 66.20 66.88 67.12 67.02 0.10
    Yi-34B-Chat         66.48 63.80 63.00 69.24 66.82 66.12 0.70
    GPT-3.5-Turbo-0125  66.06 61.60 67.87 66.68 65.90 66.22 -0.32
    Baichuan2-13B-Chat  63.23 59.90 62.93 64.52 63.82 62.58 1.24
    Chinese-Alpaca2-13B 61.52 55.30 63.80 62.40 62.36 60.60 1.76
    ChatGLM3-6B         60.19 55.70 61.33 61.16 60.90 59.42 1.48
    Llama-2-13B-Chat    55.94 46.20 53.67 60.68 56.28 55.56 0.72
    """,
)
