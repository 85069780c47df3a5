"""What a feature knows of one conversation. It is a file, as each hook may be a new process."""

import contextlib
import json
import os
import time

from ..common.catalog import Json
from ..common.environment import home
from ..common.files import write_atomically
from ..common.snapshots import content_hash
from ..common.units import DAY_SECONDS
from .events import Conversation

_KEPT_SECONDS = 30 * DAY_SECONDS


class Notes:
    """Notes that are lost or cannot be written only make the feature repeat itself, so nothing here raises."""

    def __init__(self, owner: str, conversation: Conversation, *, agent: str = "") -> None:
        """With `agent`, they are that subagent's alone."""
        key = f"{conversation.host} {conversation.session_id}{agent}".encode(errors="replace")
        self._file = home() / owner / "conversations" / content_hash(key)[:24]
        self._has_id = bool(conversation.session_id)

    def load(self) -> Json:
        try:
            return dict(json.loads(self._file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def save(self, notes: Json) -> None:
        if self._has_id:
            with contextlib.suppress(OSError):
                write_atomically(self._file, json.dumps(notes).encode())

    def latest(self, most: int) -> list[Json]:
        """The owner's notes on the conversations that were active last, this one among them."""
        found = []
        with contextlib.suppress(OSError):
            for file in sorted(self._file.parent.iterdir(), key=os.path.getmtime)[-most:]:
                with contextlib.suppress(ValueError, TypeError):
                    found.append(dict(json.loads(file.read_bytes())))
        return found

    def forget_old(self) -> None:
        """Delete the owner's notes on conversations that have long been silent."""
        with contextlib.suppress(OSError), os.scandir(self._file.parent) as files:
            for file in files:
                if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.unlink(file)
