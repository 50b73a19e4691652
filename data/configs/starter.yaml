# A Rolecall config. Paths in it are relative to this file; docs/reference/config.md has the keys.
name: first

# The models to evaluate, by their LiteLLM names. Keys come from the usual environment variables.
models:
  - openai/gpt-6-luna
  # - {name: sonnet, model: anthropic/claude-sonnet-5-5, rpm: 500, params: {max_tokens: 1024}}
  # - {name: ollama, model: ollama_chat/llama3.1, api_base: "http://127.0.0.1:11434"}
  # - {name: vllm, model: openai/llama-3-8b, api_base: "http://127.0.0.1:8000/v1", concurrency: 32}
  # - {name: embedded, model: local/models/my-model.gguf}

# Writes the questions, and an example of each score for the judges.
generator: openai/gpt-6.2-sol

# Use two or more, from different makers: judges favour their own kin.
judges:
  - openai/gpt-6.2-sol
  # - anthropic/claude-sonnet-5-5

# The most that this run may spend, over all its attempts.
budget_usd: 5

# The run fails if a model has less than this share of a task's replies scored.
min_coverage: 0.95

suites:
  personagym:
    limit: 5                  # the first 5 of the 200 shipped personas
    questions_per_task: 2     # the paper asks 10
    # personas: personas.csv  # your own: a column "persona", and optionally "id" and "name"
    # questions: benchmark-v1 # frozen questions, in place of personas and generation
  # superclue_role:
  #   language: zh            # or en
  #   rounds: 2               # above 2, the generator plays a user who presses harder and harder
  # theatron:                 # one call a day, persona and seed: see `rolecall plan` first
  #   market: crash
  #   seeds: 3
  #   days: 30
