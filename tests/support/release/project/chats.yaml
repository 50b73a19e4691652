# Logs, as cfc5bb3 graded them. Its judge fails on one reply, so the run is incomplete.
name: chats
judges: [{name: judge-a, model: openai/judge-a, api_base: "http://127.0.0.1:28349/v1"}]
judge_checks: 0
suites:
  character: {recorded: logs, personas: odile.json}
  chat_logs: {recorded: logs, personas: odile.json}
