# The config that wrote the store. Replies are stored under their server's address, so it is fixed.
name: weekly
models:
  - {name: alpha, model: openai/alpha, api_base: &server "http://127.0.0.1:28349/v1", price: {input: 1, output: 2}}
  - {name: beta, model: openai/beta, api_base: *server, params: {temperature: 0.5}, version: "2"}
generator: {name: writer, model: openai/writer, api_base: *server}
judges:
  - {name: judge-a, model: openai/judge-a, api_base: *server}
  - {name: judge-b, model: openai/judge-b, api_base: *server, structured: false}
judge_checks: 3
suites:
  personagym:
    personas: [{id: ferry, persona: A ferry mechanic in Lagos who trusts no spare part., region: Africa}, odile.json]
    questions_per_task: 1
  superclue_role: {language: zh, items: items.yaml, tasks: [knowledge, game_npc, false_premise]}
  chat_logs: {recorded: logs, personas: odile.json}
  theatron: {market: prices.csv, personas: [herding], injections: [zero_shot, one_shot, cot], seeds: 2}
