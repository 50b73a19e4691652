"""Answers in Anthropic's, Gemini's and Ollama's own protocols, for the scripted provider."""

from scripted import Http


def anthropic(*blocks, stop="end_turn"):
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    body = {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted"}
    usage = {"input_tokens": 100, "output_tokens": 20}
    return Http(200, body | {"content": content, "stop_reason": stop, "usage": usage})


def anthropic_error(status, kind, message, **more):
    return Http(status, {"type": "error", "error": {"type": kind, "message": message, **more}})


def gemini(*parts, finish="STOP"):
    content = {"role": "model", "parts": [{"text": p} if isinstance(p, str) else p for p in parts]}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120}
    candidate = {"content": content, "finishReason": finish, "index": 0}
    return Http(200, {"candidates": [candidate], "usageMetadata": usage})


def gemini_error(status, kind, message):
    return Http(status, {"error": {"code": status, "status": kind, "message": message}})


def ollama(content, reason="stop", **message):
    body = {"model": "scripted", "created_at": "2026-01-01T00:00:00Z", "done": True}
    counts = {"prompt_eval_count": 100, "eval_count": 20}
    said = {"role": "assistant", "content": content, **message}
    return Http(200, body | counts | {"message": said, "done_reason": reason})
