"""A build's `Inputs` as the stack has them: a snapshot, and its dependency snapshot."""

import functools
import json
import posixpath
from collections.abc import Callable

from ..manifest import Manifest
from ..snapshots import TREE, short_hash
from .constants import MACHINE, OTHER_JARS, REPOSITORY
from .model import Artifact, is_build_file


class Sent:
    def __init__(self, files: Manifest, dependencies: Manifest, read: Callable[[str], str]) -> None:
        """`read` gives the text of a file, by its path in a mirror."""
        self._files, self._dependencies, self._read = files, dependencies, read
        machine = json.loads(read(MACHINE)) if MACHINE in dependencies else {}
        self.jdk: int = machine.get("jdk", 0)
        self.left_out: dict[str, str] = machine.get("left_out", {})
        self.stale: list[str] = machine.get("stale", [])
        self.build_files = sorted(filter(is_build_file, files))
        self.folders = frozenset(files.folders_since(Manifest())[0])

    def text(self, path: str) -> str:
        return self._read(TREE + path) if path in self._files else ""

    def exists(self, path: str) -> bool:
        return path in self._files or path in self.folders

    def folders_in(self, folder: str) -> list[str]:
        return sorted(posixpath.basename(each) for each in self.folders if posixpath.dirname(each) == folder)

    @functools.cached_property
    def _beside_the_tree(self) -> list[str]:
        return sorted(path for path in self._dependencies if path.startswith(TREE) and path.endswith((".jar", ".java")))

    def _under(self, path: str, suffix: str) -> list[str]:
        return [
            each for each in self._beside_the_tree if each.endswith(suffix) and f"{each}/".startswith(f"{TREE}{path}/")
        ]

    def jars_at(self, path: str) -> list[str]:
        other = f"{OTHER_JARS}{short_hash(path)}.jar"
        return [other] if other in self._dependencies else self._under(path, ".jar")

    def has_generated(self, folder: str) -> bool:
        return bool(self._under(folder, ".java"))

    def pom(self, artifact: Artifact) -> str:
        path = REPOSITORY + artifact.path(".pom")
        return self._read(path) if path in self._dependencies else ""

    def jar(self, artifact: Artifact) -> str:
        path = REPOSITORY + artifact.path(".jar")
        return path if path in self._dependencies else ""

    def versions(self, group: str, name: str) -> list[str]:
        folder = f"{REPOSITORY}{group.replace('.', '/')}/{name}/"
        return sorted({path.split("/")[-2] for path in self._dependencies if path.startswith(folder)})
