"""The record of the runs that Backstay started: a folder for each session, which driver.py fills."""

import contextlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from backstay import BackstayError
from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.errors import Code
from backstay.common.redaction import redact

_LONGEST_TASK = 120


def timestamp(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def text_of(event: Json) -> str:
    """What a message says; empty for other events."""
    data = event.get("data") or {}
    if not isinstance(message := data.get("message", data), dict):
        return ""
    if not isinstance(blocks := (message or data).get("content"), list):
        return ""
    return "\n".join(block["text"] for block in blocks if block.get("type") == "text")


@dataclass(frozen=True)
class Session:
    folder: Path
    request: Json

    @property
    def parent(self) -> str:
        return str(self.request.get("parent_session", ""))

    @property
    def log(self) -> Path:
        return self.folder / "events.jsonl"

    def events(self) -> Iterator[Json]:
        # A run that was killed may have no log, or half a last line.
        with contextlib.suppress(FileNotFoundError), open(self.log, "rb") as lines:
            for line in lines:
                with contextlib.suppress(ValueError):
                    yield json.loads(line)

    def summary(self) -> api.DshSession:
        task, status = self.request.get("task", ""), "unfinished"
        for event in self.events():
            if event["type"] in ("turn/start", "turn/end"):
                status = event["data"].get("reason", {}).get("kind", "unfinished")
            elif event["type"] == "user/message":
                task = task or text_of(event)
        return {
            "session_id": self.folder.name,
            "created_at": timestamp(self.request["time"]),
            "status": status,
            "task": redact(task).strip().partition("\n")[0][:_LONGEST_TASK],
            "cwd": self.request["cwd"],
            "parent_session": self.parent,
        }


@dataclass(frozen=True)
class Journal:
    dsh_home: Path

    @property
    def folder(self) -> Path:
        return self.dsh_home / "backstay"

    def sessions(self) -> list[Session]:
        """Newest first."""
        found = filter(None, (self._read(path.parent.name) for path in self.folder.glob("*/request.json")))
        return sorted(found, key=lambda session: -session.request["time"])

    def get(self, session_id: str) -> Session:
        if re.fullmatch(r"[\w-]{1,100}", session_id) and (session := self._read(session_id)):
            return session
        advice = "dsh_sessions lists those that Backstay started; pass the same `dsh_home` as to the run."
        raise BackstayError(Code.NOT_FOUND, f"No run {session_id[:80]!r} is recorded in {self.dsh_home}. {advice}")

    def ancestors(self, session: Session) -> list[Session]:
        found: list[Session] = []
        while session.parent and (parent := self._read(session.parent)) and parent not in found:
            found.append(session := parent)
        return found

    def _read(self, session_id: str) -> Session | None:
        try:
            return Session(
                self.folder / session_id, json.loads((self.folder / session_id / "request.json").read_bytes())
            )
        except (OSError, ValueError):
            return None
