# With the files in own/, this sets every released config and suite key. SERVER is filled in.
name: every-key
models:
  - name: alpha
    model: openai/alpha
    api_base: SERVER
    api_key_env: SCRIPTED_KEY
    params: {top_p: 0.9}
    structured: true
    system_prompt: "You are {{ name }}. {{ persona }}"
    personas: [{id: keeper, persona: An innkeeper who gives no credit and says so twice.}]
    sample: first
    version: "1"
    concurrency: 4
    rpm: 600000
    tpm: 1000000000
    timeout: 120
    retries: 1
    price: {input: 1, output: 2, cached_input: 0.5}
    context: 4096
generator: {name: writer, model: openai/writer, api_base: SERVER, price: {input: 1, output: 2}}
judges: [{name: judge, model: openai/judge, api_base: SERVER, price: {input: 1, output: 2}}]
budget_usd: 100
min_coverage: 0.9
judge_checks: 0
executor: threads
dask: {workers: 1, address: null}
suites:
  inn: {file: own/inn.yaml, language: en, limit: 1, tasks: [trade], questions_per_task: 1, rounds: 3, judge_every: 3, exemplars: false}
  by_items: {file: own/inn.yaml, items: own/items.yaml, tasks: [trade]}
  by_questions: {file: own/inn.yaml, questions: own/items.yaml, tasks: [trade], personas: own/personas.csv}
  character: {recorded: {march: logs}, personas: odile.json}
  desk:
    file: own/desk.yaml
    market: own/prices.csv
    symbols: [MILL]
    personas: [bull]
    injections: [one_shot]
    seeds: 1
    days: 2
    history: 1
    paraphrases: 0
    baseline: false
    mask: true
    news_lag: 0
    explain_actions: false
    date_order: dmy
    decimal: comma
  theatron: {recorded: own/rollouts}
