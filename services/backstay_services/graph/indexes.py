"""Immutable indexes whose values are sorted tuples. An update shares what it does not touch."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from .linker import Edge
from .resolver import Symbol

K = TypeVar("K")
V = TypeVar("V", Edge, Symbol)
_NO_EDGES: Mapping[str, tuple[Edge, ...]] = {}


def reindexed(
    index: Mapping[K, tuple[V, ...]], old: list[V], new: list[V], key: Callable[[V], K]
) -> dict[K, tuple[V, ...]]:
    removed: set[V] = set(old).difference(new) if old else set()
    added: defaultdict[K, list[V]] = defaultdict(list, {key(item): [] for item in removed})
    for item in set(new).difference(old) if old else new:
        added[key(item)].append(item)
    result = dict(index)
    for each, items in added.items():
        items += [item for item in result.pop(each, ()) if item not in removed]
        if items:
            result[each] = tuple(sorted(items))
    return result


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
