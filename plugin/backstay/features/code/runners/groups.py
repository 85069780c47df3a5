"""Finds each test file's runner, and the folder that it runs from."""

import contextlib
import fnmatch
import functools
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ....common.files import text_of
from ....sync.names import native
from .table import IN_REPOSITORY, Runner

HOW_TO_ADD = f"Add a row for it to {IN_REPOSITORY}."


class Group(NamedTuple):
    """Test files that one command can run. All paths are from the root."""

    runner: Runner
    folder: str
    files: tuple[str, ...]


def folders_above(path: str) -> Iterator[str]:
    """Nearest first. The root is the empty one."""
    while path:
        path = posixpath.dirname(path)
        yield path


def grouped(root: Path, runners: list[Runner], tests: Iterable[str]) -> tuple[list[Group], list[str]]:
    """The groups, in the order of their first files; and the files that no runner takes."""
    finder, by_name = _Finder(root, runners), {runner.name: runner for runner in runners}
    files: dict[tuple[str, str] | None, list[str]] = {}
    for path in tests:
        files.setdefault(finder.place_of(path), []).append(path)
    groups = [Group(by_name[place[0]], place[1], tuple(paths)) for place, paths in files.items() if place]
    return groups, files.get(None, [])


class _Finder:
    def __init__(self, root: Path, runners: list[Runner]) -> None:
        self._root = root
        self._runners = runners
        self._entries = functools.cache(self._list)
        self._text = functools.cache(self._read)

    def place_of(self, path: str) -> tuple[str, str] | None:
        """The runner's name and folder. What a file says of itself counts for more than its surroundings."""
        able = [runner for runner in self._runners if takes(runner, path)]
        able = [runner for runner in able if not any(self._has(runner.unless, f) for f in folders_above(path))]
        sure = [runner for runner in able if runner.sure and re.search(runner.sure, self._text(path))]
        for folder in folders_above(path):
            for runner in sure or able:
                if self._has(runner.markers, folder):
                    return runner.name, self._folder_for(runner, path, folder)
        for runner in sure or able:
            is_for_all = not (runner.markers or runner.sure or runner.likely)
            if sure or is_for_all or (runner.likely and re.search(runner.likely, self._text(path))):
                return runner.name, self._manifest_above(runner, path)
        return None

    def _folder_for(self, runner: Runner, path: str, marked: str) -> str:
        if runner.outermost:
            return [folder for folder in folders_above(path) if self._has(runner.markers, folder)][-1]
        return self._manifest_above(runner, path) if runner.from_manifest else marked

    def _has(self, markers: Mapping[str, str], folder: str) -> bool:
        return any(
            not pattern or re.search(pattern, self._text(path))
            for name, pattern in markers.items()
            for path in self._named(folder, name)
        )

    def _manifest_above(self, runner: Runner, path: str) -> str:
        having = (f for f in folders_above(path) if any(self._named(f, name) for name in runner.manifests))
        return next(having, "")

    def _named(self, folder: str, pattern: str) -> list[str]:
        inner, name = posixpath.split(posixpath.join(folder, pattern))
        return [posixpath.join(inner, entry) for entry in fnmatch.filter(self._entries(inner), name)]

    def _list(self, folder: str) -> list[str]:
        with contextlib.suppress(OSError):
            return os.listdir(self._root / native(folder))
        return []

    def _read(self, path: str) -> str:
        with contextlib.suppress(OSError):
            return text_of((self._root / native(path)).read_bytes())
        return ""


def takes(runner: Runner, path: str) -> bool:
    """Whether the file's name fits the runner. Markers and content are not looked at."""
    return any(_matches(path, pattern) for pattern in runner.files)


def _matches(path: str, pattern: str) -> bool:
    """A pattern with no slash is for the file's name; one with a slash, for the end of its path."""
    if "/" in pattern:
        return fnmatch.fnmatchcase(f"/{path}", f"*/{pattern}")
    return fnmatch.fnmatchcase(posixpath.basename(path), pattern)
