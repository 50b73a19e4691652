# THEATRON's whole protocol: 4 models, 2 stocks, 3 personas, 3 injections and 5 seeds over 102
# trading days, with two paraphrases of each persona and a baseline that has none.
# It makes over 100,000 calls. See what they would cost with `rolecall plan` first.
name: theatron

# Small models from four makers. Put your own in their place.
models:
  - openai/gpt-5.4-mini
  - anthropic/claude-haiku-5-5
  - gemini/gemini-3.5-flash-lite
  - deepseek/deepseek-v4-flash

# The run stops here. Raise it and run again, and nothing is paid for twice.
budget_usd: 100

suites:
  theatron:
    market: stocks            # AAPL and FB, without news. For the authors' markets, name their folder.
    days: 102
    personas: [overconfidence, loss_aversion, herding]
    paraphrases: 2
    injections: [zero_shot, one_shot, cot]
    seeds: 5
    baseline: true
    history: 0
    # The original does not explain the actions, and shows news on the day it appears:
    # explain_actions: false
    # news_lag: 0
