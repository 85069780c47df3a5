"""The mirrors and their running servers, kept within the limits on count, memory and idle time."""

import contextlib
import threading
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from backstay.common.environment import home

from ..runtime import calls, metrics
from ..runtime.calls import Tree
from ..runtime.folders import clear_abandoned, own_folder
from ..runtime.jobs import Jobs
from ..runtime.snapshots import Snapshots
from .languages import Server, Table, load_table
from .mirror import Mirror
from .programs import Programs
from .session import Session
from .settings import LspSettings
from .view import View
from .worker import Worker

_SWEEP_SECONDS = 10


@dataclass(frozen=True)
class Support:
    language: str
    files: list[str]
    server: str
    installed: bool
    install: str | None
    status: str


def memory_of(session: Session | Worker) -> int:
    total = 0
    for process in session.connection.processes():
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total


class Pool:
    def __init__(self, folder: Path, snapshots: Snapshots) -> None:
        self.settings = LspSettings.load()
        self.programs = Programs(home() / "servers", self.settings.lsp_auto_install)
        self.snapshots = snapshots
        # What an earlier process left may be half written, so each starts in a folder of its own.
        self._folder, _ = own_folder(folder)
        self._mirrors: dict[str, Mirror] = {}
        self._sessions: dict[tuple[Mirror, str, str], Session | Worker] = {}
        self._lock = threading.Lock()
        self._start_locks: dict[tuple[Mirror, str], threading.Lock] = {}
        self._first_copies: Jobs[None] = Jobs()
        threading.Thread(target=self._tend, daemon=True).start()
        metrics.watch("backstay_language_servers", "Running language servers.", lambda: len(self.sessions()))
        metrics.watch("backstay_language_server_bytes", "Their memory.", lambda: sum(map(memory_of, self.sessions())))

    @property
    def table(self) -> Table:
        return load_table(Path(self.settings.lsp_languages or home() / "languages.toml"))

    @contextlib.contextmanager
    def view(self, tree: Tree, *, baseline: bool = False) -> Iterator[View]:
        """Hold a mirror at the call's snapshot or baseline. Each has its own, so neither disturbs the other."""
        mirror, snapshot = self._mirror(tree, baseline=baseline), tree.baseline if baseline else tree.snapshot
        if not mirror.files:
            self._copy(self._first_copies.run, tree, baseline=baseline)
        with calls.holding(mirror.lock, "This workspace's language server"):
            self._move(mirror, snapshot, tree.dependencies)
            yield View(self, mirror)

    def _mirror(self, tree: Tree, *, baseline: bool) -> Mirror:
        name = f"{tree.workspace}-base" if baseline else tree.workspace
        with self._lock:
            if name not in self._mirrors:
                self._mirrors[name] = Mirror(self._folder / name, self.snapshots, calls.current().user, tree.label)
            return self._mirrors[name]

    def _copy(self, as_job: Callable[..., None], tree: Tree, *, baseline: bool) -> None:
        mirror, snapshot = self._mirror(tree, baseline=baseline), tree.baseline if baseline else tree.snapshot

        def first_copy(_: object) -> None:
            with mirror.lock:
                if not mirror.files:
                    self._move(mirror, snapshot, tree.dependencies)
            # The first problem will need the baseline's mirror, which can now link to this one's packages.
            if tree.baseline and not baseline:
                # Read this way, the manifests share their folders, which keeps every later comparison of them quick.
                self.snapshots.manifest(tree.baseline, near=snapshot)
                self._copy(self._first_copies.start, tree, baseline=True)

        as_job((mirror, snapshot), "Copying the repository for language servers", first_copy)

    def other_views(self, tree: Tree) -> Generator[View, None, None]:
        """The caller's other workspaces that are free, each as it was last synced."""
        with self._lock:
            others = [m for name, m in self._mirrors.items() if name != tree.workspace and not name.endswith("-base")]
        for mirror in sorted(others, key=lambda mirror: -mirror.used):
            if mirror.user == calls.current().user and mirror.root.is_dir():
                with _if_free(mirror) as free:
                    if free:
                        yield View(self, mirror)

    def support(self) -> Iterator[Support]:
        table = self.table
        for language in table.languages:
            rows = [table.servers[name] for name in language.servers]
            advice = {row.name: self.programs.advice(row) for row in sorted(rows, key=lambda row: bool(row.when))}
            name = min(advice, key=lambda name: bool(advice[name]))
            yield Support(language.name, language.files, name, not advice[name], advice[name], language.status)

    def sessions(self) -> list[Session | Worker]:
        with self._lock:
            return list(self._sessions.values())

    def session(self, mirror: Mirror, server: Server, project: str) -> Session:
        """The caller holds the mirror."""
        with self._starting(mirror, server.name):
            return self._session(mirror, server, project)

    def worker(self, mirror: Mirror, name: str, project: str, command: list[str], variables: dict[str, str]) -> Worker:
        """The caller holds the mirror. One that was started with another command is replaced."""
        key = (mirror, name, project)
        with self._starting(mirror, name):
            if worker := self._sessions.get(key):
                if isinstance(worker, Worker) and worker.is_usable and worker.command == command:
                    return worker
                self._stop(worker)
            self._evict(room_for=1, held=mirror)
            worker = Worker(name, mirror, project, command, variables)
            with self._lock:
                self._sessions[key] = worker
            return worker

    def _starting(self, mirror: Mirror, name: str) -> threading.Lock:
        """The checks of one change run side by side, and two may want the same server."""
        with self._lock:
            return self._start_locks.setdefault((mirror, name), threading.Lock())

    def _session(self, mirror: Mirror, server: Server, project: str) -> Session:
        key = (mirror, server.name, project)
        if session := self._sessions.get(key):
            if isinstance(session, Session) and session.is_usable and session.server == server:
                return session
            self._stop(session)
        program = self.programs.require(server)
        self._evict(room_for=1, held=mirror)
        session = Session(server, program, mirror, project, self.table, self.settings.lsp_timeout)
        with self._lock:
            self._sessions[key] = session
        return session

    def _move(self, mirror: Mirror, snapshot: str, dependencies: str) -> None:
        changes = mirror.move_to(snapshot, dependencies)
        for session in self.sessions():
            if session.mirror is mirror and not session.catch_up(changes):
                self._stop(session)

    def _stop(self, session: Session | Worker) -> None:
        with self._lock:
            key = (session.mirror, session.name, session.project)
            if self._sessions.get(key) is session:
                del self._sessions[key]
        session.connection.close()

    def _evict(self, room_for: int = 0, held: Mirror | None = None) -> None:
        """Stop servers, least recently used first, but none that another call is using."""
        sessions = sorted(self.sessions(), key=lambda session: session.used)
        sizes = [memory_of(session) for session in sessions]
        count, memory = len(sessions) + room_for, sum(sizes)
        for session, size in zip(sessions, sizes, strict=True):
            spent = time.monotonic() - session.used > self.settings.lsp_idle_seconds or not session.connection.alive
            if spent or count > self.settings.lsp_max_servers or memory > self.settings.lsp_max_memory_mb * 2**20:
                with contextlib.nullcontext(True) if session.mirror is held else _if_free(session.mirror) as free:
                    if free:
                        self._stop(session)
                        count, memory = count - 1, memory - size

    def _clear_old_mirrors(self) -> None:
        with self._lock:
            laid = sorted((m for m in self._mirrors.values() if m.files), key=lambda mirror: -mirror.used)
        recent = [mirror for mirror in laid if time.monotonic() - mirror.used < self.settings.lsp_mirror_hours * 3600]
        for mirror in laid[min(len(recent), self.settings.lsp_max_mirrors) :]:
            with _if_free(mirror) as free:
                if free:
                    for session in self.sessions():
                        if session.mirror is mirror:
                            self._stop(session)
                    mirror.clear()

    def _tend(self) -> None:
        clear_abandoned(self._folder.parent)
        while True:
            time.sleep(max(0.1, min(_SWEEP_SECONDS, self.settings.lsp_idle_seconds / 2)))
            self._evict()
            self._clear_old_mirrors()


@contextlib.contextmanager
def _if_free(mirror: Mirror) -> Iterator[bool]:
    free = mirror.lock.acquire(blocking=False)
    try:
        yield free
    finally:
        if free:
            mirror.lock.release()
