"""The files of a snapshot that an engine reads, kept up at the cost of what has changed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from backstay.common.manifest import Manifest, difference


@dataclass(frozen=True)
class Selection:
    whole: Manifest = field(default_factory=Manifest)
    files: Manifest = field(default_factory=Manifest)

    def moved_to(self, whole: Manifest, name_of: Callable[[str], str | None]) -> Self:
        """`name_of` gives the engine's name for a path that it reads, and None for any other."""
        changed, removed = difference(self.whole, whole)
        named = {name: digest for path, digest in changed.items() if (name := name_of(path))}
        return type(self)(whole, self.files.edited(named, filter(None, map(name_of, removed))))
