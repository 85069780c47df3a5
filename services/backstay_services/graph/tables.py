"""Tables whose values are sorted tuples. An update makes a new table that shares the rest."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V", bound=str | tuple[Any, ...])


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
