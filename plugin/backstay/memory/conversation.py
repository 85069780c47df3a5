"""Capture and recall in one conversation of any host. Neither fails, or waits long, when the stack is down."""

import contextlib
import json
import os
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..common.catalog import Json
from ..common.environment import home
from ..common.errors import BackstayError, Code
from ..common.files import write_atomically
from ..common.memories import as_block, without_recalled
from ..common.redaction import redact
from ..common.snapshots import content_hash
from ..common.units import DAY_SECONDS
from ..project import project_at
from . import files, spool, switch
from .settings import MemoryClientSettings

if TYPE_CHECKING:
    from ..client import Client

GUIDANCE = (
    "Before a task, check these rules, `recall` and your skills for what is already settled; `remember` new rules."
)
_UNREACHED = "Memory could not be reached just now, so its rules are not shown here."
_QUERY_CHARS = 4000
_MESSAGES_PER_CAPTURE = 200
_KEPT_SECONDS = 30 * DAY_SECONDS


def timestamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def prepared(text: str, chars: int) -> str:
    """Text as it may leave the machine. It is redacted before it is cut, as half a secret would not be found."""
    text = redact(without_recalled(text.encode(errors="replace").decode()))
    if len(text) <= chars:
        return text
    return f"{text[: chars // 2]}\n[{len(text) - chars:,} characters left out]\n{text[len(text) - chars // 2 :]}"


class Conversation:
    def __init__(self, client: "Client", host: str, session_id: str) -> None:
        self._client, self._host, self._session_id = client, host, session_id
        self._settings = MemoryClientSettings.load()
        self._project = project_at(client.cwd)
        # Each hook may be a new process, so what the conversation was shown is kept in a file.
        self._state = home() / "memory/conversations" / content_hash(f"{host} {session_id}".encode())[:24]

    def capture(self, messages: Iterable[Json]) -> None:
        """Each has a `role`, a `content` and maybe a `timestamp`."""
        if not switch.captures(self._project):
            return
        texts = ((message, prepared(message["content"], self._settings.capture_chars)) for message in messages)
        kept = [{"timestamp": timestamp()} | message | {"content": text} for message, text in texts if text]
        place = {"projects": self._project.keys, "host": self._host, "session_id": self._session_id}
        for start in range(0, len(kept), _MESSAGES_PER_CAPTURE):
            batch = kept[start : start + _MESSAGES_PER_CAPTURE]
            hashes = files.mentioned(self._project.root, self._client.cwd, " ".join(m["content"] for m in batch))
            spool.deliver(self._client, place | {"messages": batch, "hashes": hashes})

    def opening(self, prompt: str = "") -> str:
        """The guidance, the rules, the persona and recent work. A first prompt's matches share their budget."""
        self._tidy()
        budget = self._settings.recall_chars
        block = self._recall("", GUIDANCE, budget * 2 // 3 if prompt else budget)
        return f"{block}\n{self.about(prompt, spent=len(block) + 1)}".strip()

    def about(self, prompt: str, spent: int = 0) -> str:
        """What bears on a prompt, and any rule that the conversation has not seen."""
        query = prepared(prompt, _QUERY_CHARS)
        return self._recall(query, "", self._settings.recall_chars - spent) if query else ""

    def compacted(self, summary: str = "") -> bool:
        """Note that the conversation has lost what it was shown. Tell whether this summary of it is a new one."""
        mark = content_hash(summary.encode(errors="replace"))
        if summary and self._load().get("summary") == mark:
            return False
        self._save({"compacted": timestamp(), "summary": mark})
        return True

    def _recall(self, query: str, guidance: str, budget: int) -> str:
        if budget <= 0:
            return ""
        state = self._load()
        shown, request = state.get("shown", []), {"prompt": query, "session_id": self._session_id}
        request |= {"compacted": state.get("compacted", "")}
        try:
            reply = self._client.send("memory_brief", request | {"projects": self._project.keys, "shown": shown})
        except BackstayError as error:
            # Silence would pass for "there are no rules". A token without the scope has no memory to miss.
            tell = guidance and error.code != Code.PERMISSION_DENIED
            return as_block([], "", budget, f"{guidance} {_UNREACHED}")[0] if tell else ""
        found = files.checked(reply, self._project.root)["results"]
        block, ids = as_block(found, query, budget, guidance)
        if ids:
            self._save(state | {"shown": shown + ids})
        return block

    def _load(self) -> Json:
        try:
            return dict(json.loads(self._state.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _save(self, state: Json) -> None:
        if self._session_id:
            with contextlib.suppress(OSError):
                write_atomically(self._state, json.dumps(state).encode())

    def _tidy(self) -> None:
        with contextlib.suppress(OSError):
            for old in os.scandir(self._state.parent):
                if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.unlink(old)
