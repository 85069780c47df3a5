"""The dependency snapshot: what a type checker must read of installed packages, and nothing that runs."""

import itertools
from collections import Counter
from typing import Literal

from ..common.manifest import Manifest, difference
from ..common.settings import ClientSettings
from . import node_packages, python_packages
from .collector import Collector
from .fingerprints import Fingerprint
from .imports import PYTHON_SUFFIXES
from .snapshot import Snapshot
from .tree import WorkingTree

_PYTHON_PROJECT_FILES = ("pyproject.toml", "setup.py", "requirements.txt")
# A kind, a folder and a name: an import, a Python project's folder, or a top-level package of the tree itself.
_Need = tuple[Literal["python", "script", "project", "own"], str, str]


class Dependencies:
    def __init__(self, tree: WorkingTree, files: dict[str, Fingerprint], settings: ClientSettings) -> None:
        self.files = files
        self.packages_left_out = 0
        self._tree = tree
        self._settings = settings
        self._latest: tuple[frozenset[_Need], Collector, Snapshot] | None = None
        # As of the last scan: the files, what each of them needs, and how many of them need each thing.
        self._seen = Manifest()
        self._needs: dict[str, list[_Need]] = {}
        self._counts: Counter[_Need] = Counter()

    def scan(self, files: Manifest, unsaved: dict[str, tuple[str, ...]]) -> Snapshot:
        """`unsaved` gives the imports of those of the files whose text is not on disk."""
        self._follow(files, unsaved)
        wanted = frozenset(self._counts)
        if self._latest is None or self._latest[0] != wanted or not self._latest[1].is_current():
            collector = self._collect(wanted)
            self.files, self.packages_left_out = collector.files, collector.packages_left_out
            self._latest = wanted, collector, collector.snapshot()
        return self._latest[2]

    def _follow(self, files: Manifest, unsaved: dict[str, tuple[str, ...]]) -> None:
        changed, removed = difference(self._seen, files)
        if old := Counter(need for path in (*changed, *removed) for need in self._needs.pop(path, ())):
            self._counts -= old
        for path in changed:
            self._needs[path] = _needs_of(path, unsaved[path] if path in unsaved else self._tree.files[path].imports)
        self._counts.update(need for path in changed for need in self._needs[path])
        self._seen = files

    def _collect(self, wanted: frozenset[_Need]) -> Collector:
        root, settings = self._tree.root, self._settings
        collector = Collector(self.files, settings.max_dependency_bytes, self._tree.limits.max_file_bytes)
        scripts = {(root / folder, name) for kind, folder, name in wanted if kind == "script"}
        rounds = [node_packages.collect(root, scripts, collector)]
        python, own = ({name for kind, _, name in wanted if kind == each} for each in ("python", "own"))
        if python:
            projects = sorted({"", *(folder for kind, folder, _ in wanted if kind == "project")})
            folders = [root / project for project in projects]
            rounds.append(python_packages.collect(root, folders, python, own, settings.python_env, collector))
        # The languages take turns, so that the budget goes to direct imports first.
        for _ in itertools.zip_longest(*rounds):
            pass
        return collector


def _needs_of(path: str, imports: tuple[str, ...]) -> list[_Need]:
    folder, _, file = path.rpartition("/")
    needs: list[_Need] = [("project", folder, "")] if file.endswith(_PYTHON_PROJECT_FILES) else []
    if not file.endswith(PYTHON_SUFFIXES):
        return needs + [("script", folder, name) for name in imports]
    # An installed copy of the project must not stand in for files that have since been deleted.
    if file == "__init__.py" and (package := f"{folder}/".removeprefix("src/")).count("/") == 1:
        needs.append(("own", "", package[:-1]))
    # Even without imports, the environment says which Python this is.
    return needs + [("python", "", name) for name in ("builtins", *imports)]
