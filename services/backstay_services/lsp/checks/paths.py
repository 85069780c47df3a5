"""What can be told of a snapshot from its paths alone. Most edits add and remove no file, and so keep all of it."""

import functools
from collections import defaultdict
from collections.abc import Callable

from backstay.common.manifest import Manifest

from ...runtime.caches import Recent

_known: Recent[str, "Paths"] = Recent(16)


class Paths:
    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self._selections: Recent[Callable[[str], bool], list[str]] = Recent(64)

    @staticmethod
    def of(manifest: Manifest) -> "Paths":
        return _known.get(manifest.paths_id) or _known.put(manifest.paths_id, Paths(manifest))

    @functools.cached_property
    def in_order(self) -> list[str]:
        return sorted(self._manifest)

    @functools.cached_property
    def folders(self) -> set[str]:
        return {"", *self._manifest.folders_since(Manifest())[0]}

    @functools.cached_property
    def by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self.in_order:
            index[path.rpartition("/")[2]].append(path)
        return dict(index)

    def where(self, is_wanted: Callable[[str], bool]) -> list[str]:
        if (found := self._selections.get(is_wanted)) is None:
            found = self._selections.put(is_wanted, list(filter(is_wanted, self.in_order)))
        return found
