"""Copies from the user's module cache just the packages that are imported, and what the go command reads about them."""

import contextlib
import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.go_modules import MODULE_CACHE, SOME_LEFT_OUT, SOME_SENT
from ...common.snapshots import is_safe_path
from .. import names
from .go_manifests import Module, Requirements
from .neighbours import place_beside, sources_in

if TYPE_CHECKING:
    from ..collector import Collector

_OF_C = (".h", ".hh", ".hpp", ".inc", ".c", ".cc", ".cpp", ".m", ".s", ".S")
_SOURCES = (".go", *_OF_C)


class Packages:
    def __init__(self, requirements: Requirements, collector: "Collector", embeds: str) -> None:
        """`embeds` marks those of a file's imports that are patterns of `//go:embed`."""
        self._requirements, self._collector, self._embeds = requirements, collector, embeds
        self._cache = requirements.cache
        modules = {module for each in requirements.providers.values() for module in each}
        self._downloaded = set(filter(requirements.is_downloaded, modules))
        # Those of which an imported package is missing, as it did not fit.
        self._incomplete: set[Module] = set()

    def add(self, imported: set[str]) -> Iterator[None]:
        """Yields after each round of imports."""
        for folder in self._requirements.neighbours:
            imported |= self._add_neighbour(folder)
        self._add_records()
        seen: set[str] = set()
        while fresh := imported - seen:
            seen |= fresh
            imported = {name for path in sorted(fresh) for name in self._add_package(path)}
            yield
        for module in self._downloaded:
            # The go command takes a module with no hash for one that is not downloaded.
            if module in self._incomplete:
                self._collector.generated[SOME_LEFT_OUT] = b""
            else:
                self._add_record(module.download("ziphash"))
                # It looks in each module that might have a package, so even one with none needs a folder.
                self._collector.generated |= {f"{MODULE_CACHE}{module.folder}/.sent": b"", SOME_SENT: b""}

    def _add_records(self) -> None:
        for module in sorted(self._requirements.consulted):
            self._add_record(module.download("mod"))
        for module in sorted(self._downloaded):
            self._add_record(module.download("info"))

    def _add_record(self, path: str) -> None:
        if not is_safe_path(path) or self._collector.add_file(self._cache / path, MODULE_CACHE + path):
            return
        if self._collector.watch(self._cache / path):  # The budget is spent, and nothing works without these few bytes.
            with contextlib.suppress(OSError):
                self._collector.generated[MODULE_CACHE + path] = (self._cache / path).read_bytes()

    def _add_package(self, path: str) -> set[str]:
        """Returns what it imports."""
        found, parts = set(), path.split("/")
        for count in range(1, len(parts) + 1) if is_safe_path(path) else ():
            for module in self._downloaded.intersection(self._requirements.providers.get("/".join(parts[:count]), ())):
                folder, left_out = "/".join([module.folder, *parts[count:]]), self._collector.packages_left_out
                with contextlib.suppress(OSError):
                    files = sorted(name for name in os.listdir(self._cache / folder) if name.endswith(_SOURCES))
                    found |= self._add_files(self._cache / folder, MODULE_CACHE + folder, files)
                if self._collector.packages_left_out > left_out:
                    self._incomplete.add(module)
        return found

    def _add_neighbour(self, folder: str) -> set[str]:
        source = Path(os.path.normpath(self._requirements.root / names.native(folder)))
        paths = list(sources_in(source, (*_SOURCES, "go.mod", "go.sum"), self._collector))
        return self._add_files(source, place_beside(folder), paths)

    def _add_files(self, source: Path, place: str, paths: list[str]) -> set[str]:
        found: set[str] = set()
        for path in (path for path in paths if not path.endswith("_test.go")):
            known = self._collector.add_file(source / path, f"{place}/{path}")
            for name in known.imports if known and path.endswith(".go") else ():
                if name.startswith(self._embeds):
                    self._stand_in_for(
                        source, place, os.path.join(os.path.dirname(path), name.removeprefix(self._embeds))
                    )
                else:
                    found.add(name)
        # C can include from the folders below.
        if "C" in found:
            for path in sources_in(source, _OF_C, self._collector):
                self._collector.add_file(source / path, f"{place}/{path}")
        return found

    def _stand_in_for(self, source: Path, place: str, pattern: str) -> None:
        """The compiler wants a match for a pattern, and does not mind what is in it."""
        if ".." in pattern:
            return
        for match in sorted(glob.glob(pattern, root_dir=source, include_hidden=True))[:1]:
            path = Path(place, match, "embedded" if (source / match).is_dir() else "").as_posix()
            if is_safe_path(path) and not path.endswith(_SOURCES):
                self._collector.generated[path] = b""
