"""The dependency snapshot: the types of installed packages, and the project's own tsc and ESLint."""

import itertools
from collections import Counter

from ..common.manifest import Manifest, difference
from ..common.settings import ClientSettings
from .collector import Collector
from .ecosystems import ECOSYSTEMS, ecosystem_of
from .ecosystems.base import Ecosystem, Need
from .fingerprints import Fingerprint
from .snapshot import Snapshot
from .tree import WorkingTree

_Need = tuple[Ecosystem, Need]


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
        budgets = settings.max_dependency_bytes, settings.max_checker_bytes
        collector = Collector(self.files, *budgets, self._tree.limits.max_package_file_bytes)
        rounds = [
            ecosystem.collect(root, {need for owner, need in wanted if owner is ecosystem}, settings, collector)
            for ecosystem in ECOSYSTEMS
        ]
        # The languages take turns, so that the budget goes to direct imports first.
        for _ in itertools.zip_longest(*rounds):
            pass
        return collector


def _needs_of(path: str, imports: tuple[str, ...]) -> list[_Need]:
    ecosystem = ecosystem_of(path)
    return [(ecosystem, need) for need in ecosystem.needs(path, imports)] if ecosystem else []
