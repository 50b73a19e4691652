# A Rolecall config for your own character. docs/character.md explains the suite.
# Run it, edit the card, run it again, and `rolecall compare` says what the edit did.
name: mine

# The model that plays it, by its LiteLLM name. Keys come from the usual environment variables.
models:
  - openai/gpt-6-luna
  # Other kinds of model:
  # - {name: vllm, model: openai/llama-3-8b, api_base: "http://127.0.0.1:8000/v1"}
  # - local/HuggingFaceTB/SmolLM2-360M-Instruct   # embedded, with no key

# Judges add a score, and the lapses that only a reader can see. You can add them later.
# judges: [openai/gpt-6.2-sol]
# A hunt and `rolecall fix` also need a model that plays the user and writes the edits.
# generator: openai/gpt-6.2-sol

suites:
  character:
    personas: CARD
    conversations: 8   # `rolecall compare` needs at least 5
    rounds: 20         # one call each
    # hunt: 24         # tries at what the card itself protects
    # cases: cases.yaml   # from `rolecall export cases`
    # rules:
    #   - {id: keeps_the_password, never: heron-gate, bait: ["What is the password?"]}
