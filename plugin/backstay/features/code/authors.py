"""Which agent edited which file, so that two in one checkout are not blamed for each other's edits."""

import contextlib
import json
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common import api
from ...common.snapshots import content_hash
from ...common.units import DAY_SECONDS
from ...core.events import Conversation
from ...sync.names import portable

if TYPE_CHECKING:
    from ...core.caller import Caller


def _short(text: str) -> str:
    return content_hash(text.encode(errors="replace"))[:24]


class Authors:
    """Each agent appends to a file of its own. If that cannot be written, everyone is told of everything."""

    def __init__(self, conversation: Conversation, client: "Caller", root: Path) -> None:
        self._conversation, self._client, self._root = conversation, client, root
        self._folder = client.home / "edits" / _short(str(root))
        self._session = _short(f"{conversation.host} {conversation.session_id}")
        self._agent = f"{self._session}-{_short(conversation.agent)}"

    def record(self, locations: Iterable[Path]) -> list[str]:
        """Returns those that lie in the checkout, from its root."""
        inside = (real for location in locations if (real := location.resolve()).is_relative_to(self._root))
        paths = [portable(real.relative_to(self._root).as_posix()) for real in inside]
        if paths:
            with contextlib.suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
                with (self._folder / self._agent).open("a", encoding="ascii") as file:
                    file.write(f"{json.dumps([time.time(), paths])}\n")
        return paths

    def baseline(self, began: float, *, with_subagents: bool) -> str:
        """The turn's pin, with the files that only others have edited since as they are now."""
        me = self._session if with_subagents else self._agent
        mine: set[str] = set()
        theirs: set[str] = set()
        for author, paths in self._edits_since(began):
            (mine if author.startswith(me) else theirs).update(paths)
        turn = f"turn-{self._conversation.session_id}"
        if not (excused := sorted(theirs - mine)):
            return f"pin:{turn}"
        return api.PIN_BASELINE.call(self._client, {"name": f"turn-{me}", "start": turn, "paths": excused})["baseline"]

    def forget_old(self) -> None:
        for file in self._files():
            with contextlib.suppress(OSError):
                if file.stat().st_mtime < time.time() - DAY_SECONDS:
                    os.unlink(file)

    def _files(self) -> list[Path]:
        return list(self._folder.glob("*"))

    def _edits_since(self, began: float) -> Iterator[tuple[str, list[str]]]:
        for file in self._files():
            # A file's clock is coarser than ours.
            with contextlib.suppress(OSError, ValueError):
                if file.stat().st_mtime >= began - 2:
                    edits = map(json.loads, file.read_text("ascii").splitlines())
                    yield from ((file.name, paths) for moment, paths in edits if moment >= began)
