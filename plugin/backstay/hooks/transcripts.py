"""What the user and the assistant said, out of the records of Claude Code and Codex. Tools are left out."""

import json
import os
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ..common.api import CaptureRequestMessage as Message
from ..core.messages import text_of

_TAIL_BYTES = 16_000_000


def _said(record: Any) -> tuple[str, object]:
    if record["type"] in ("user", "assistant"):  # Claude Code.
        is_own = any(record.get(flag) for flag in ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage"))
        return "" if is_own else record["type"], record["message"]["content"]
    if record["type"] == "event_msg":  # Codex. Its other records mix in instructions and hooks' context.
        payload = record["payload"]
        if payload["type"] == "item_completed":
            roles = {"UserMessage": "user", "AgentMessage": "assistant"}
            return roles.get(payload["item"]["type"], ""), payload["item"].get("content")
        return {"user_message": "user", "agent_message": "assistant"}.get(payload["type"], ""), payload.get("message")
    return "", None


def messages_in(lines: list[bytes]) -> Iterator[Message]:
    for line in lines:
        try:
            record = json.loads(line)
            role, content = _said(record)
            if role and (text := text_of(content)):
                message = Message(role=role, content=text)
                if "timestamp" in record:
                    message["timestamp"] = datetime.fromisoformat(record["timestamp"]).isoformat()
                yield message
        except (ValueError, LookupError, TypeError, AttributeError):
            continue  # A line that is cut off, or a record of another kind.


def read_transcript(path: object) -> list[Message]:
    """The end of a transcript of Claude Code or Codex; nothing if there is none."""
    if not isinstance(path, str) or not os.path.isfile(path):
        return []
    with open(path, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL_BYTES))
        return list(messages_in(file.read().splitlines()))
