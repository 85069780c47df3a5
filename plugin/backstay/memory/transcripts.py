"""What the user and the assistant said, out of a host's own records. Tool calls and their output are left out."""

import json
import os
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ..common.catalog import Json

_TAIL_BYTES = 16_000_000
# What hosts put in the user's mouth.
_INJECTED = re.compile(
    r"<(system-reminder|command-\w+|local-command-\w+|bash-\w+|task-notification|hook_prompt)\b.*?(?:</\1>|\Z)",
    re.DOTALL,
)
HERMES_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]")


def text_of(content: object) -> str:
    """The text of a message, which is a string or a list of parts."""
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        content = "\n".join(part for part in parts if isinstance(part, str))
    return _INJECTED.sub("", content).strip() if isinstance(content, str) else ""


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


def messages_in(lines: list[bytes]) -> Iterator[Json]:
    for line in lines:
        try:
            record = json.loads(line)
            role, content = _said(record)
            if role and (text := text_of(content)):
                time = (
                    {"timestamp": datetime.fromisoformat(record["timestamp"]).isoformat()}
                    if "timestamp" in record
                    else {}
                )
                yield {"role": role, "content": text} | time
        except (ValueError, LookupError, TypeError, AttributeError):
            continue  # A line that is cut off, or a record of another kind.


def read_transcript(path: object) -> list[Json]:
    """The end of a transcript of Claude Code or Codex; nothing if there is none."""
    if not isinstance(path, str) or not os.path.isfile(path):
        return []
    with open(path, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL_BYTES))
        return list(messages_in(file.read().splitlines()))
