"""Recall at the moment of need: the fix for a failure that was met before, and the notes on a file that is opened."""

import contextlib
import threading
from collections.abc import Iterable

from ...common import api
from ...common.errors import BackstayError
from ...common.files import decode
from ...common.memories import as_block
from ...core.events import Conversation
from ...core.notes import Notes
from ...sync.names import native
from ...sync.project import project_at
from . import definitions, files
from .settings import MemoryClientSettings

_BLOCK_CHARS = 2000
_MOST_FILES = 10
_MOST_NAMES = 300
_READ_BYTES = 200_000
# A host's tools run side by side, and two may come upon the same note.
_showing = threading.Lock()


class Reminders:
    def __init__(self, conversation: Conversation) -> None:
        self._client, self._project = conversation.client, project_at(conversation.client.cwd)
        self._budget = min(_BLOCK_CHARS, MemoryClientSettings.load().recall_chars)
        # A subagent has seen nothing of what its parent was shown.
        self._notes = Notes("memory", conversation, agent=conversation.agent)

    def of_failure(self, cues: list[str]) -> str:
        return self._ask({"cues": cues}, "This failure was met before.") if self._budget > 0 else ""

    def of_files(self, names: Iterable[str]) -> str:
        asked = self._notes.load().get("files", [])
        paths = [path for path in files.within(self._project.root, self._client.cwd, names) if path not in asked]
        if not paths or self._budget <= 0:
            return ""
        defined = [name for path in paths[:_MOST_FILES] for name in self._defined_in(path)]
        return self._ask({"files": paths[:_MOST_FILES], "definitions": defined[:_MOST_NAMES]}, "")

    def _defined_in(self, path: str) -> list[str]:
        with contextlib.suppress(OSError), (self._project.root / native(path)).open("rb") as file:
            return definitions.names_in(decode(file.read(_READ_BYTES)))
        return []

    def _ask(self, request: api.RemindRequest, guidance: str) -> str:
        known: api.RemindRequest = {"projects": self._project.keys, "shown": self._notes.load().get("shown", [])}
        try:
            reply = api.MEMORY_REMIND.send(self._client, request | known)
        except BackstayError:
            return ""
        found = files.checked(reply, self._project.root)["results"]
        with _showing:
            notes = self._notes.load()
            shown, asked = notes.get("shown", []), notes.get("files", [])
            block, ids = as_block([each for each in found if each["id"] not in shown], "", self._budget, guidance)
            if ids or "files" in request:
                self._notes.save(notes | {"shown": shown + ids, "files": asked + request.get("files", [])})
        return block if ids else ""
