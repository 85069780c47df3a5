"""What a call sees of the pool: one mirror, and the choice of a server for each of its files."""

import itertools
import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from backstay.common.errors import BackstayError, Code

from ..runtime.paths import folders_above
from .go_builds import build_of, written_constraint
from .languages import Language, Server, Table
from .mirror import Mirror
from .programs import Programs
from .session import Session
from .settings import LspSettings
from .worker import Worker

T = TypeVar("T")


class Sessions(Protocol):
    """What a view needs of the pool that made it."""

    settings: LspSettings
    programs: Programs

    @property
    def table(self) -> Table: ...

    def session(self, mirror: Mirror, server: Server, project: str) -> Session: ...

    def worker(
        self, mirror: Mirror, name: str, project: str, command: list[str], variables: dict[str, str]
    ) -> Worker: ...


class View:
    """A mirror that is being held at one snapshot, and the servers for its files."""

    def __init__(self, pool: Sessions, mirror: Mirror) -> None:
        self.mirror = mirror
        self.settings = pool.settings
        self.table = pool.table
        self.programs = pool.programs
        self._pool = pool
        self._chosen: dict[tuple[str, str], Server] = {}
        self._projects: dict[tuple[str, str], str] = {}
        self._marked: dict[tuple[str, str], bool] = {}

    def language_of(self, path: str) -> Language | None:
        """By its name or, for a script with no suffix, by its first line."""
        language = self.table.language_of(path)
        if language or "." in posixpath.basename(path) or path not in self.mirror.files:
            return language
        return self.table.language_of_script(self.mirror.start_of(path))

    def can_serve(self, path: str) -> bool:
        """Whether the file's server is installed, or can be."""
        server = self.server(path)
        return self.programs.can_install(server) or not self.programs.advice(server)

    def language(self, path: str) -> Language:
        if language := self.language_of(path):
            return language
        advice = "Add a row for it to languages.toml in the stack's BACKSTAY_HOME."
        raise BackstayError(Code.FAILED_PRECONDITION, f"No language server is known for {path}. {advice}")

    def server(self, path: str) -> Server:
        """The first of the language's servers that the project asks for, if it must, and that can be had."""
        language, programs = self.language(path), self._pool.programs
        key = (language.name, posixpath.dirname(path))
        if key not in self._chosen:
            rows = [self.table.servers[name] for name in language.servers]
            rows = [row for row in rows if not row.when or self._is_asked_for(row, path)] or rows
            usable = (row for row in rows if len(rows) == 1 or programs.can_install(row) or programs.find(row))
            self._chosen[key] = next(usable, rows[0])
        return self._for_its_build(self._chosen[key], path) if language.name == "go" else self._chosen[key]

    def _for_its_build(self, server: Server, path: str) -> Server:
        """gopls sees one build, so a file behind a tag or for another system gets a server of its own."""
        text = self.mirror.text(path).content if path in self.mirror.files else ""
        if not (build := build_of(path, written_constraint(text))) or not build.variables:
            return server
        return replace(server, name=build.name_for(server.name), environment=server.environment | build.variables)

    def checkers(self, path: str) -> list[Server]:
        return [self.server(path), *(self.table.servers[name] for name in self.language(path).linters)]

    def project(self, server: Server, path: str) -> str:
        """The nearest folder that one of the server's root files marks, else the repository's root."""
        if (key := (server.name, posixpath.dirname(path))) not in self._projects:
            asking = self._is_asked_for(server, path) if server.when else None
            marked = (folder for folder in folders_above(path) if self._is_marked(server, folder))
            self._projects[key] = posixpath.dirname(asking) if asking else next(marked, "")
        return self._projects[key]

    def using(self, path: str, work: Callable[[Session], T], server: Server | None = None) -> T:
        """Run `work` with the file's server, and once more with a new one if that one crashes."""
        server = server or self.server(path)
        session = self._pool.session(self.mirror, server, self.project(server, path))
        try:
            return work(session)
        except BackstayError as error:
            if error.code != Code.UNAVAILABLE or session.connection.alive:
                raise
        return work(self._pool.session(self.mirror, server, session.project))

    def asking(
        self,
        name: str,
        project: str,
        command: list[str],
        variables: dict[str, str],
        method: str,
        params: dict[str, Any],
    ) -> Any:
        """Ask a checker that keeps running, and once more a new one if that one crashes."""
        worker = self._pool.worker(self.mirror, name, project, command, variables)
        try:
            return worker.ask(method, params)
        except BackstayError as error:
            if error.code != Code.UNAVAILABLE or worker.connection.alive:
                raise
        return self._pool.worker(self.mirror, name, project, command, variables).ask(method, params)

    def _is_marked(self, server: Server, folder: str) -> bool:
        """A package's own setup.py marks no project."""
        if (key := (server.name, folder)) not in self._marked:
            prefix, files = f"{folder}/".lstrip("/"), self.mirror.files
            has_root = f"{prefix}__init__.py" not in files and any(prefix + n in files for n in server.roots)
            self._marked[key] = has_root or (folder in self.mirror.sites and server.takes_python_environment)
        return self._marked[key]

    def _is_asked_for(self, server: Server, path: str) -> str | None:
        """The nearest settings file that asks for this server."""
        for folder, (name, pattern) in itertools.product(folders_above(path), server.when.items()):
            file = posixpath.join(folder, name)
            if file in self.mirror.files and re.search(pattern, self.mirror.text(file).content):
                return file
        return None
