"""Finds what a C or C++ compiler needs beside the tree: the build's commands, and the headers that are included."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.c import BUILD_FILES, FLAGS_FILE, HEADERS, SOURCES, includes_in
from ...common.settings import ClientSettings
from .base import Need

if TYPE_CHECKING:
    from ..collector import Collector


def reads(path: str) -> bool:
    return path.endswith((*SOURCES, *HEADERS, *BUILD_FILES, FLAGS_FILE))


def imports(path: str, data: bytes) -> set[bytes]:
    return set(includes_in(data)) if path.endswith((*SOURCES, *HEADERS)) else set()


def needs(path: str, imports: tuple[str, ...]) -> list[Need]:
    folder, name = posixpath.split(path)
    # A name in quotes is looked for beside the file too.
    return [Need("file", folder, name), *(Need("include", folder if each[0] == '"' else "", each) for each in imports)]


def collect(root: Path, needs: set[Need], settings: ClientSettings, collector: "Collector") -> Iterator[None]:
    paths = {posixpath.join(need.folder, need.name) for need in needs if need.kind == "file"}
    if any(path.endswith((*SOURCES, ".h", ".hpp")) for path in paths):
        # The scan of a file imports this module, and most projects have no C.
        from .c_headers import send

        send(root, paths, [(need.folder, need.name) for need in needs if need.kind == "include"], collector)
    yield


def faults(root: Path) -> list[str]:
    """What keeps the project's C and C++ from being checked as its build would, each with its cure."""
    from .c_database import faults_of
    from .git_files import all_paths

    paths = all_paths(root)
    return faults_of(root, set(filter(reads, paths))) if any(path.endswith(SOURCES) for path in paths) else []
