"""What an app or agent may be told of a call."""

import uuid
from typing import Any

from rolecall.base.hashing import digest
from rolecall.gateway.calls import Call


def values_of(call: Call) -> dict[str, Any]:
    persona = call.sample.get("persona", "")
    if isinstance(persona, str):
        # A trader gives only the id, and a judge's or generator's call not even that.
        persona = {"id": persona, "text": call.messages[0]["content"]}
    conversation = {name: value for name, value in call.sample.items() if name != "attempt"}
    user = conversation
    if "user" in conversation:
        user = {name: conversation.get(name) for name in ("user", "snapshot", "restart")}
    salt = []
    if call.model.http:
        # A message that is part of no conversation opens a new one each time that it is sent.
        salt = [call.place.salt if call.place else uuid.uuid4().hex]
    asked = (each["content"] for each in reversed(call.messages) if each["role"] == "user")
    return {
        "question": next(asked, ""),
        "messages": [dict(message) for message in call.messages],
        "conversation_id": _id(call, conversation, *salt),
        "user_id": _id(call, user, *salt, "user"),
        "persona_id": persona["id"],
        "persona": persona["text"],
        "name": persona.get("name", ""),
    }


def _id(call: Call, *parts: Any) -> str:
    hashed = digest(call.model.key, *parts)
    # Many apps keep their ids in a column that takes only UUIDs.
    return str(uuid.UUID(hashed[:32], version=4)) if call.model.http else hashed[:24]
