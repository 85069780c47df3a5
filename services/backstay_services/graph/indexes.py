"""Immutable indexes of a graph's links. An update shares what it does not touch."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from .linker import Edge, Links
from .tables import reindexed
from .values import Symbol

_NO_EDGES: Mapping[str, tuple[Edge, ...]] = {}


@dataclass(frozen=True)
class EdgeIndex:
    """Edges by one of their ends. It has a table for each file, so that an edit copies only a few."""

    by_file: Mapping[str, Mapping[str, tuple[Edge, ...]]] = field(default_factory=dict)

    def __getitem__(self, symbol: Symbol) -> tuple[Edge, ...]:
        return self.by_file.get(symbol.path, _NO_EDGES).get(symbol.name, ())

    def updated(self, old: list[Edge], new: list[Edge], end: Callable[[Edge], Symbol]) -> "EdgeIndex":
        sides: defaultdict[str, tuple[list[Edge], list[Edge]]] = defaultdict(lambda: ([], []))
        for side, edges in enumerate((old, new)):
            for edge in edges:
                sides[end(edge).path][side].append(edge)
        by_file = dict(self.by_file)
        for path, (before, after) in sides.items():
            if table := reindexed(by_file.pop(path, _NO_EDGES), before, after, lambda edge: end(edge).name):
                by_file[path] = table
        return EdgeIndex(by_file)


@dataclass(frozen=True)
class FileIndex:
    """Files by what their links depend on."""

    by_key: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def of(self, keys: Iterable[str]) -> set[str]:
        return {path for key in keys for path in self.by_key.get(key, ())}

    def updated(
        self, old: Mapping[str, Links], new: Mapping[str, Links], keys: Callable[[Links], Collection[str]]
    ) -> "FileIndex":
        """`old` and `new` hold only the files that were linked again, came or went."""
        moved: defaultdict[str, list[str]] = defaultdict(list)
        for path in old.keys() | new.keys():
            before, after = (keys(side[path]) if path in side else () for side in (old, new))
            for key in set(before).symmetric_difference(after):
                moved[key].append(path)
        if not moved:
            return self
        by_key = dict(self.by_key)
        for key, paths in moved.items():
            if files := set(by_key.pop(key, ())).symmetric_difference(paths):
                by_key[key] = tuple(sorted(files))
        return FileIndex(by_key)
