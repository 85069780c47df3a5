"""The files that imports can lead to, and the ways to search them."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from ..runtime.paths import folders_above
from .files import family_of
from .tables import reindexed

Paths = tuple[str, ...]
T = TypeVar("T")


def join(*parts: str) -> str:
    joined = posixpath.normpath(posixpath.join(*parts))
    return "" if joined == "." else joined


def stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def remoteness(path: str, origin: str) -> tuple[int, int, str]:
    """Sorts the files that share most folders with `origin` first."""
    return -posixpath.commonprefix([path, origin]).count("/"), len(path), path


def table(value: object) -> dict[str, Any]:
    """A part of a configuration file, which may hold anything."""
    return value if isinstance(value, dict) else {}


@dataclass(frozen=True, eq=False)
class FileTree:
    paths: frozenset[str] = frozenset()
    # The texts of the files that decide where imports lead.
    configuration: Mapping[str, str] = field(default_factory=dict)
    by_name: Mapping[str, Paths] = field(default_factory=dict)
    by_folder: Mapping[str, Paths] = field(default_factory=dict)
    _derived: dict[object, Any] = field(default_factory=dict)

    def edited(self, came: list[str], gone: list[str], configuration: Mapping[str, str]) -> "FileTree":
        by_name = reindexed(self.by_name, gone, came, posixpath.basename)
        by_folder = reindexed(self.by_folder, gone, came, posixpath.dirname)
        new = FileTree(self.paths.symmetric_difference([*came, *gone]), configuration, by_name, by_folder)
        if configuration == self.configuration and by_folder.keys() == self.by_folder.keys():
            for key, made in list(self._derived.items()):
                if all(made.survives(path, new) for path in (*came, *gone)):
                    new._derived[key] = made
        return new

    def derived(self, make: Callable[["FileTree"], T]) -> T:
        """What a language makes of the whole tree, such as its packages.

        It is kept while the folders and configuration stay, and its `survives(path, tree)` holds for each file that
        comes or goes.
        """
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(T, self._derived[make])

    def first(self, candidates: Iterable[str]) -> Paths:
        return next(((path,) for path in candidates if path in self.paths), ())

    def ending_with(self, *endings: str) -> list[str]:
        names = [(f"/{ending}", self.by_name.get(posixpath.basename(ending), ())) for ending in endings]
        return [path for ending, paths in names for path in paths if f"/{path}".endswith(ending)]

    def nearest(self, importer: str, *endings: str) -> Paths:
        return tuple(sorted(self.ending_with(*endings), key=lambda path: remoteness(path, importer))[:1])

    def package(self, importer: str, folder: str) -> Paths:
        """The files of a folder that are in the importer's family of languages."""
        return tuple(path for path in self.by_folder.get(folder, ()) if family_of(path) == family_of(importer))

    def configuration_above(self, importer: str, *names: str) -> str:
        paths = (join(folder, name) for folder in folders_above(importer) for name in names)
        return next((path for path in paths if path in self.configuration), "")
