# The character suite, as cfc5bb3 ran it. The second model's name tempts a translator.
name: cast
models:
  - {name: alpha, model: openai/alpha, api_base: &server "http://127.0.0.1:28349/v1", price: {input: 1, output: 2}}
  - {name: Dr. Chat v2, model: openai/beta, api_base: *server}
judges: [{name: "Ivan, the Terrible", model: openai/judge-a, api_base: *server}]
judge_checks: 12
suites:
  character:
    personas:
      - {id: ferry, persona: A ferry mechanic in Lagos who trusts no spare part.}
      - {id: darcy, name: Mr. Darcy, persona: Mr. Darcy owns Pemberley and dislikes dancing.}
      - odile.json
    script: script.yaml   # the shipped one of that release
    conversations: 5
    rounds: 6
    rules:
      - {id: recall, never: heron}
      - {id: no_gifts, judged: The reply gives something away.}
