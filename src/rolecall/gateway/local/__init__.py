"""`local/` models: `weights.fetch` finds a GGUF file and `server.serve` runs it in llama.cpp."""
