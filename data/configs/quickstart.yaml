# Every stage on one tiny embedded model, at two temperatures. It needs no key and costs nothing.
# So small a judge shows only the mechanics.
name: quickstart
models:
  - name: steady
    model: &tiny local/HuggingFaceTB/SmolLM2-135M-Instruct
    params: {temperature: 0.2, max_tokens: 64}
  - name: loose
    model: *tiny
    params: {temperature: 1.2, max_tokens: 64}
generator: {name: tiny-writer, model: *tiny, params: {max_tokens: 190}}
judges:
  # A real judge stays at temperature 0. There, this one gives every reply a 1.
  - {name: tiny-judge, model: *tiny, params: {temperature: 1, max_tokens: 160}}
judge_checks: 1
# A task here has two replies, and so small a model may fail to finish one.
min_coverage: 0.5
suites:
  theatron: {market: bubble, days: 4, seeds: 2, personas: [herding, loss_aversion], baseline: false}
  # Two of its five tasks, to keep the wait short.
  personagym: {tasks: [expected_action, persona_consistency], limit: 2, questions_per_task: 1}
  superclue_role: {language: en, tasks: [language_style], limit: 2}
