"""When files change, has the services that were used of late catch up before anyone asks."""

import contextlib
import os
import select
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from backstay import BackstayError, Client
from backstay.common.catalog import Json, Tool
from backstay.common.manifest import Manifest, difference
from backstay.sync.roots import workspace_root
from backstay.sync.sources import is_source
from backstay.sync.workspace import Workspace, workspace_at

from .replies import FetchingAhead

# An editor or a checkout writes several files, and a caller who asks at once should have the processors.
_QUIET_SECONDS = 0.06
_ACTIVE_SECONDS = 300
_CALL_SECONDS = 20
_MOST_VERIFIED = 3
# A call with one of these is not about the tree around the caller's folder as it is on disk.
_ELSEWHERE = ("repository", "patch", "unsaved_text")
# By the service of a call, the cheapest tools that bring up to date what it reads.
_WARM_UPS = {
    "lsp": ("lsp_warm_up",),
    "graph": ("codegraph_warm_up",),
    "search": ("semble_warm_up",),
    "context": ("codegraph_warm_up", "semble_warm_up"),
    "change": ("codegraph_warm_up",),
}


@dataclass
class _Work:
    client: Client
    workspace: Workspace
    seen: Manifest
    used: float = 0
    # By service, the latest call; the latest of all comes last.
    calls: dict[str, tuple[Tool, Json]] = field(default_factory=dict)


class Ahead:
    def __init__(self) -> None:
        self._work: dict[Path, _Work] = {}
        # A byte in this pipe makes `run` look again at which trees there are to watch.
        self._wake_reader, self._wake_writer = os.pipe()
        # With work ahead turned off, nobody reads the pipe, and a full one must hold no caller up.
        os.set_blocking(self._wake_writer, False)
        self._callers = 0
        self._changed = threading.Condition()

    @contextlib.contextmanager
    def giving_way(self) -> Iterator[None]:
        """While someone waits for an answer, no new work starts here."""
        with self._changed:
            self._callers += 1
        try:
            yield
        finally:
            with self._changed:
                self._callers -= 1
                self._changed.notify_all()

    def note(self, caller: Client, tool: Tool, arguments: Json) -> None:
        if not tool.needs or any(arguments.get(name) for name, role in tool.roles.items() if role in _ELSEWHERE):
            return
        with contextlib.suppress(BackstayError), self._changed:
            root = workspace_root(caller.cwd.resolve())
            workspace = workspace_at(root, caller.home, caller.settings)
            work = self._work.get(root)
            if not work or work.workspace is not workspace or work.client.transport is not caller.transport:
                client = FetchingAhead(cwd=root, transport=caller.transport)
                client.settings = caller.settings
                work = self._work[root] = _Work(client, workspace, workspace.tree.last_seen)
                with contextlib.suppress(BlockingIOError):
                    os.write(self._wake_writer, b"!")
            work.calls.pop(tool.service, None)
            work.calls[tool.service], work.used = (tool, arguments), time.monotonic()

    def run(self) -> None:
        while True:
            touched = self._wait_for_changes()
            time.sleep(_QUIET_SECONDS)
            for work in touched:
                try:
                    self._catch_up(work)
                except (BackstayError, OSError):
                    # The next real call will meet the same trouble, and report it.
                    self._forget(work)

    def _wait_for_changes(self) -> list[_Work]:
        poll, by_number = select.poll(), {}
        poll.register(self._wake_reader, select.POLLIN)
        with self._changed:
            for work in self._work.values():
                if (watcher := work.workspace.tree.watcher) and not watcher.is_blind:
                    by_number[watcher.fileno()] = work
                    poll.register(watcher.fileno(), select.POLLIN)
        numbers = [number for number, _ in poll.poll()]
        if self._wake_reader in numbers:
            os.read(self._wake_reader, 4096)
        return [by_number[number] for number in numbers if number in by_number]

    def _forget(self, work: _Work) -> None:
        with self._changed:
            self._work = {root: other for root, other in self._work.items() if other is not work}

    def _catch_up(self, work: _Work) -> None:
        if time.monotonic() - work.used > _ACTIVE_SECONDS:
            self._forget(work)
            return
        with self._changed:
            self._changed.wait_for(lambda: not self._callers)
            calls = list(reversed(work.calls.values()))
        with work.workspace.lock:
            now = work.workspace.tree.scan().manifest
        (changed, removed), work.seen = difference(work.seen, now), now
        if not changed and not removed:
            return
        wanted = [call for tool, arguments in calls for call in _in_advance(tool, arguments, list(changed))]
        for number, (name, given) in enumerate(wanted):
            if (name, given) not in wanted[:number]:
                with self._changed:
                    self._changed.wait_for(lambda: not self._callers)
                work.client.call(name, given, timeout=_CALL_SECONDS)


def _in_advance(tool: Tool, arguments: Json, changed: list[str]) -> list[tuple[str, Json]]:
    """The calls after which another like this one will be quick."""
    if tool.name == "new_problems":
        return [("new_problems", {"baseline": arguments["baseline"]})]
    if tool.name == "check_change":
        # A whole check can hold the checkers for many seconds, and the feedback on this very edit would wait behind it.
        return [("new_problems", {"baseline": arguments["baseline"]}), ("codegraph_warm_up", {})]
    if tool.name == "lsp_verify" and 0 < len(sources := list(filter(is_source, changed))) <= _MOST_VERIFIED:
        return [(tool.name, arguments | {"filepath": path}) for path in sources]
    return [(name, {}) for name in _WARM_UPS.get(tool.service, ())]
