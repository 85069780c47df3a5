"""Finds what javac needs beside the tree: jars, the poms that lead to them, and generated sources."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.java.constants import SCHEMAS
from ...common.settings import ClientSettings
from .base import Need

if TYPE_CHECKING:
    from ..collector import Collector

_BUILD_FILES = ("pom.xml", ".gradle", ".gradle.kts", "gradle.properties", ".versions.toml", "maven.config")


def reads(path: str) -> bool:
    return path.endswith((".java", *_BUILD_FILES, *SCHEMAS))


def imports(path: str, data: bytes) -> set[bytes]:
    """The build says what is on the class path, whatever the code imports."""
    return set()


def needs(path: str, imports: tuple[str, ...]) -> list[Need]:
    return [Need("source", "", "") if path.endswith(".java") else Need("build", *posixpath.split(path))]


def collect(root: Path, needs: set[Need], settings: ClientSettings, collector: "Collector") -> Iterator[None]:
    if any(need.kind == "source" for need in needs):
        # The scan of a file imports this module, and most projects have no Java.
        from .java_disk import send

        send(root, [posixpath.join(need.folder, need.name) for need in needs if need.kind == "build"], collector)
    yield


def faults(root: Path) -> list[str]:
    """What keeps the project's Java from being checked, each with its cure."""
    from .git_files import all_paths

    paths = all_paths(root)
    if not any(path.endswith(".java") for path in paths):
        return []
    from .java_disk import faults_of

    return faults_of(root, sorted(paths))
