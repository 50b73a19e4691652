# A Rolecall config for your own character. docs/character.md explains the suite.
name: mine

# The model that plays it, by its LiteLLM name. Keys come from the usual environment variables.
models:
  - openai/gpt-6-luna
  # - {name: vllm, model: openai/llama-3-8b, api_base: "http://127.0.0.1:8000/v1"}
  # - local/HuggingFaceTB/SmolLM2-360M-Instruct   # embedded, with no key

# Judges add a score, and the lapses that only a reader can see. You can add them later.
# judges: [openai/gpt-6.2-sol]

suites:
  character:
    personas: CARD
    conversations: 2
    # rules:
    #   - {id: keeps_the_password, never: heron-gate}
