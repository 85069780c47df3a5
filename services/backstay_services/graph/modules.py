"""Finds the files that an import names."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field

from .files import family_of, suffix_of
from .languages import language_for
from .tree import FileTree, Paths, stem


def clue(importer: str, module: str) -> str:
    """Which plain files can make an import lead elsewhere by coming or going: those of a name, or of a `*family`."""
    return language_for(importer).clue(importer, module)


@dataclass(frozen=True, eq=False)
class Modules:
    """Depends only on which files there are, and on the configuration files among them."""

    tree: FileTree = field(default_factory=FileTree)
    _known: dict[tuple[object, str, str], Paths] = field(default_factory=dict)

    def edited(self, came: list[str], gone: list[str], configuration: Mapping[str, str]) -> "Modules":
        if not came and not gone and configuration == self.tree.configuration:
            return self
        return Modules(self.tree.edited(came, gone, configuration))

    def clues_since(self, old: "Modules") -> set[str] | None:
        """The clues of the imports that may lead elsewhere now. None means all: more than plain files have changed."""

        def has_its_like(tree: FileTree, path: str) -> bool:
            return any(suffix_of(each) == suffix_of(path) for each in tree.by_folder.get(posixpath.dirname(path), ()))

        def is_plain(path: str) -> bool:
            stands_for_folder = stem(path) in language_for(path).folder_files
            return not stands_for_folder and has_its_like(old.tree, path) and has_its_like(self.tree, path)

        paths = self.tree.paths ^ old.tree.paths
        if self.tree.configuration != old.tree.configuration or not all(map(is_plain, paths)):
            return None
        return {*map(stem, paths), *(f"*{family_of(path)}" for path in paths)}

    def find(self, importer: str, module: str) -> Paths:
        language = language_for(importer)
        key = (language, importer if language.file_is_a_scope else importer.rpartition("/")[0], module)
        if (known := self._known.get(key)) is None:
            known = self._known[key] = language.find(self.tree, importer, module)
        return known
