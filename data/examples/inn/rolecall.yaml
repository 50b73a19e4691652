name: inn
models:
  - name: app
    concurrency: 1
    http:
      url: "http://127.0.0.1:8080/chats/{{ conversation_id }}"
      body: {guest: "{{ user_id }}", text: "{{ question }}"}
      reply: token
      tool_calls: tool
      done: done
suites:
  character:
    personas: [{id: odile, persona: "Odile keeps a harbour inn in 1790."}]
    conversations: 1
    rounds: 4
    memory: {trials: 8}
