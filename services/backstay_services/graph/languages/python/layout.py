"""Where a tree's Python packages lie."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from ....runtime.paths import folders_above
from ...tree import FileTree


class PythonLayout:
    def __init__(self, tree: FileTree) -> None:
        by_folder = tree.by_folder
        self._holding = {folder for folder, paths in by_folder.items() if any(p.endswith(".py") for p in paths)}
        # Those with Python files at any depth, which can be imported without an `__init__.py`.
        self.folders = _with_parents(self._holding)
        self.folders_named: defaultdict[str, list[str]] = defaultdict(list)
        for folder in sorted(self.folders):
            self.folders_named[posixpath.basename(folder)].append(folder)
        packages = {folder for folder, paths in by_folder.items() if posixpath.join(folder, "__init__.py") in paths}
        parents = {posixpath.dirname(package) for package in packages} | {"src", *self.folders_named.get("src", ())}
        self._roots = {root for root in parents if packages.isdisjoint(folders_above(f"{root}/"))}
        entries = _with_parents(by_folder).union(*(by_folder.get(root, ()) for root in self._roots))
        # By top-level name, the folders of packages that have it, shallowest first.
        self.roots_of: defaultdict[str, list[str]] = defaultdict(list)
        for root, name in sorted(map(posixpath.split, entries), key=lambda entry: (len(entry[0]), entry)):
            if root in self._roots:
                self.roots_of[name.partition(".")[0]].append(root)

    def survives(self, path: str, tree: FileTree) -> bool:
        """Whether it still holds when a file comes to a known folder or leaves it."""
        folder, name = posixpath.split(path)
        holds_python = any(other.endswith(".py") for other in tree.by_folder[folder])
        return name != "__init__.py" and folder not in self._roots and holds_python == (folder in self._holding)


def _with_parents(folders: Iterable[str]) -> set[str]:
    return {above for folder in folders for above in folders_above(f"{folder}/")}
