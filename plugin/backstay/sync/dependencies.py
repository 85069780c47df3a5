"""The dependency snapshot: what a type checker must read of installed packages, and nothing that runs."""

import itertools
import posixpath

from ..settings import ClientSettings
from . import node_packages, python_packages
from .collector import Collector
from .fingerprints import Fingerprint
from .imports import PYTHON_SUFFIXES
from .snapshot import Snapshot
from .tree import WorkingTree

_PYTHON_PROJECT_FILES = ("pyproject.toml", "setup.py", "requirements.txt")
_Wanted = tuple[frozenset[str], frozenset[tuple[str, str]], frozenset[str], frozenset[str]]


class Dependencies:
    def __init__(self, tree: WorkingTree, files: dict[str, Fingerprint], settings: ClientSettings) -> None:
        self.files = files
        self.packages_left_out = 0
        self._tree = tree
        self._settings = settings
        self._latest: tuple[_Wanted, Collector, Snapshot] | None = None
        self._wanted: tuple[object, _Wanted] | None = None

    def scan(self, unsaved: dict[str, tuple[str, ...]]) -> Snapshot:
        """`unsaved` gives the imports of files whose text is not on disk."""
        key = (self._tree.imports_version, unsaved)
        if self._wanted is None or self._wanted[0] != key:
            imports = {path: known.imports for path, known in self._tree.files.items() if known.hash}
            self._wanted = key, _what_is_wanted(imports | unsaved)
        wanted = self._wanted[1]
        if self._latest is None or self._latest[0] != wanted or not self._latest[1].is_current():
            collector = self._collect(wanted)
            self.files, self.packages_left_out = collector.files, collector.packages_left_out
            self._latest = wanted, collector, collector.snapshot()
        return self._latest[2]

    def _collect(self, wanted: _Wanted) -> Collector:
        python, scripts, projects, own = wanted
        root, settings = self._tree.root, self._settings
        collector = Collector(self.files, settings.max_dependency_bytes, self._tree.limits.max_file_bytes)
        rounds = [node_packages.collect(root, {(root / folder, name) for folder, name in scripts}, collector)]
        if python:
            folders = [root / project for project in sorted(projects)]
            rounds.append(python_packages.collect(root, folders, set(python), set(own), settings.python_env, collector))
        # The languages take turns, so that the budget goes to direct imports first.
        for _ in itertools.zip_longest(*rounds):
            pass
        return collector


def _what_is_wanted(imports: dict[str, tuple[str, ...]]) -> _Wanted:
    """Python imports, script imports by folder, Python project folders, and the projects' own top-level modules."""
    python: set[str] = set()
    scripts: set[tuple[str, str]] = set()
    modules, projects = [], {""}
    for path, names in imports.items():
        if path.endswith(PYTHON_SUFFIXES):
            python.update(names)
            modules.append(path)
        elif names:
            scripts.update((posixpath.dirname(path), name) for name in names)
        if path.endswith(_PYTHON_PROJECT_FILES):
            projects.add(posixpath.dirname(path))
    # An installed copy of the project must not stand in for files that have since been deleted.
    packages = (path.removeprefix("src/").split("/") for path in modules if path.endswith("/__init__.py"))
    own = {parts[0] for parts in packages if len(parts) == 2}
    if modules:
        python.add("builtins")  # Even without imports, the environment says which Python this is.
    return frozenset(python), frozenset(scripts), frozenset(projects), frozenset(own)
