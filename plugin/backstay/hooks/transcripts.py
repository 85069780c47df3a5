"""Reads the records of Claude Code and Codex: what the user and the assistant said, and how a command ended."""

import contextlib
import json
import os
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ..common.api import CaptureRequestMessage as Message
from ..core.messages import text_of

_TAIL_BYTES = 16_000_000
# It holds the records of a command that has just printed little, and is quick enough to read after each.
_SHORT_TAIL_BYTES = 300_000


def _said(record: Any) -> tuple[str, object]:
    if record["type"] in ("user", "assistant"):  # Claude Code.
        is_from_host = any(
            record.get(flag) for flag in ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
        )
        return "" if is_from_host else record["type"], record["message"]["content"]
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


def _last_lines(path: object, most_bytes: int = _TAIL_BYTES) -> list[bytes]:
    if not isinstance(path, str) or not os.path.isfile(path):
        return []
    with open(path, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - most_bytes))
        return file.read().splitlines()


def read_transcript(path: object) -> list[Message]:
    """The end of a transcript of Claude Code or Codex; nothing if there is none."""
    return list(messages_in(_last_lines(path)))


def ending_of_command(path: object, call_id: str, *, is_short: bool = False) -> tuple[int, str] | None:
    """The exit code and output that Codex has recorded. None if it has not yet, or if a script made the call."""
    records: list[Any] = []
    lines = _last_lines(path, _SHORT_TAIL_BYTES if is_short else _TAIL_BYTES)
    for line in (line for line in lines if call_id.encode() in line):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            records.append(json.loads(line)["payload"])
    if not any(each.get("type") == "function_call" and each.get("call_id") == call_id for each in records):
        return None
    for item in (each.get("item", {}) for each in records):
        if item.get("id") == call_id and isinstance(item.get("exit_code"), int):
            return item["exit_code"], item.get("aggregated_output") or ""
    return None
