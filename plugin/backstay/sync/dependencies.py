"""The dependency snapshot: the types of installed packages, and the project's own tsc and ESLint."""

import itertools
import re
from collections import Counter

from ..common.manifest import Manifest, difference
from ..common.settings import ClientSettings
from ..common.snapshots import TREE
from .collector import Collector
from .ecosystems import ECOSYSTEMS, ecosystem_of, imported_packages
from .ecosystems.base import Ecosystem, Need
from .fingerprints import Fingerprint
from .generated import GeneratedModules
from .snapshot import Snapshot
from .tree import WorkingTree
from .watching import Vigil

_Need = tuple[Ecosystem, Need]
_FIRST_NAME = re.compile(r"(@[\w-]+/)?\w[\w-]{0,200}")


class Dependencies:
    def __init__(self, tree: WorkingTree, files: dict[str, Fingerprint], settings: ClientSettings) -> None:
        self.files = files
        self.packages_left_out = 0
        self._tree = tree
        self._vigil = Vigil()
        self._settings = settings
        self._latest: tuple[frozenset[_Need], Collector, Snapshot] | None = None
        # As of the last scan: the files, what each of them needs, and how many of them need each thing.
        self._seen = Manifest()
        self._needs: dict[str, list[_Need]] = {}
        self._counts: Counter[_Need] = Counter()
        self._generated = GeneratedModules(tree)
        # The generated modules, what they need, and the snapshot with them in it.
        self._modules: dict[str, bytes] = {}
        self._their_needs: frozenset[_Need] = frozenset()
        self._whole: Snapshot | None = None

    def scan(self, files: Manifest, unsaved: dict[str, bytes]) -> Snapshot:
        """`unsaved` has those of the files whose text is not on disk."""
        self._follow(files, {path: imported_packages(path, data) for path, data in unsaved.items()})
        if (modules := self._generated.scan(files, unsaved)) is not self._modules:
            self._modules, self._whole = modules, None
            imports = (_needs_of(path, imported_packages(path, data)) for path, data in modules.items())
            self._their_needs = frozenset(need for needs in imports for need in needs)
        wanted = self._their_needs.union(self._counts)
        if (
            self._latest is None
            or self._latest[0] != wanted
            or not self._latest[1].is_current(self._vigil, self._tree.arrangement)
        ):
            collector = self._collect(wanted)
            self.files, self.packages_left_out = collector.files, collector.packages_left_out
            self._latest, self._whole = (wanted, collector, collector.snapshot()), None
        if self._whole is None:
            self._whole = self._latest[2].with_files({TREE + path: data for path, data in modules.items()})
        return self._whole

    def package(self, name: str, files: Manifest) -> tuple[str, Snapshot] | None:
        """The installed package that `name` is or starts with. In Python and Node, it need not be imported yet."""
        from .packages import package_of

        if found := package_of(name, self.scan(files, {})):
            return found
        first = _FIRST_NAME.match(name)
        in_use = {ecosystem for ecosystem, _ in self._counts}
        probes = [need for path in ("a.py", "a.ts") for need in _needs_of(path, (first[0],))] if first else []
        wanted = [each for each in self._counts if each[1].kind in ("project", "own")]
        wanted += [each for each in probes if each[0] in in_use]
        return package_of(name, self._collect(frozenset(wanted)).snapshot())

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
        collector = Collector(self.files, settings, self._tree.limits.max_package_file_bytes)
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
