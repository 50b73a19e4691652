# The quickstart's other run: the stages that need a capable model, each at its smallest.
# The tiny model is writer, judge and trader here, so the numbers say nothing about quality.
name: mechanics
models:
  - name: steady
    model: &tiny local/HuggingFaceTB/SmolLM2-135M-Instruct
    params: {temperature: 0.2, max_tokens: 48}
    concurrency: 1
generator: {name: tiny-writer, model: *tiny, params: {max_tokens: 190}, concurrency: 1}
# A real judge stays at temperature 0. There, this one gives every reply a 1.
judges:
  - {name: tiny-judge, model: *tiny, params: {temperature: 1, max_tokens: 80}, concurrency: 1}
judge_checks: 1
# So small a model may fail to finish a verdict. The summary says so, and the run goes on.
min_coverage: 0
suites:
  personagym: {tasks: [expected_action], limit: 1, questions_per_task: 1}
  theatron: {market: bubble, days: 2, seeds: 1, personas: [herding], baseline: false}
