"""Gathers the files of installed packages within a size budget, and notices when they change."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from ..common.java.constants import JAR_TOO_LARGE
from ..common.manifest import Manifest
from ..common.settings import ClientSettings
from ..common.snapshots import content_hash, is_safe_path
from . import fingerprints
from .fingerprints import Fingerprint, Stamp
from .names import portable
from .snapshot import Snapshot
from .watching import Vigil

_UNTYPED_FOLDERS = ("__pycache__", "node_modules", "tests", ".git")
# Given the location and path of a file or folder that is not sent, the files to send in its place.
StandIns = Callable[[str, str], dict[str, bytes]]


class Collector:
    def __init__(self, remembered: dict[str, Fingerprint], settings: ClientSettings, max_file_bytes: int) -> None:
        self.files: dict[str, Fingerprint] = {}
        self.generated: dict[str, bytes] = {}
        self.packages_left_out = 0
        self._remembered = remembered
        # What is left of each budget, in bytes.
        self._room = {
            "text": settings.max_dependency_bytes,
            "checker": settings.max_checker_bytes,
            "binary": settings.max_binary_bytes,
        }
        self._max_file_bytes = max_file_bytes
        self._locations: dict[str, str] = {}
        self._watched: dict[str, Stamp | None] = {}
        self._absent: set[str] = set()
        self._probes: list[tuple[Callable[[], list[str]], list[str]]] = []
        self._listings: list[tuple[Callable[[], list[str]], list[str]]] = []
        self._arrangement: int | None = None

    def watch(self, path: Path) -> bool:
        """Note that the result depends on this folder's entries or this file; tell whether it exists."""
        try:
            self._watched[str(path)] = fingerprints.trusted_stamp(path.lstat())
        except OSError:
            self._absent.add(str(path))
            return False
        return True

    def probe(self, ask: Callable[[], list[str]]) -> list[str]:
        """Note that the result depends on this answer, and give it."""
        self._probes.append((ask, ask()))
        return self._probes[-1][1]

    def probe_git(self, ask: Callable[[], list[str]]) -> list[str]:
        """As `probe`, for git's word on what it ignores. That costs a process, so it is asked only when in doubt."""
        self._listings.append((ask, ask()))
        return self._listings[-1][1]

    def is_current(self, vigil: Vigil, arrangement: int) -> bool:
        """While the working tree's `arrangement` stays the same, git need not be asked again."""
        if arrangement != self._arrangement and any(ask() != answer for ask, answer in self._listings):
            return False
        self._arrangement = arrangement
        are_files_current = vigil.holds(self, lambda: [*self._absent, *self._watched, *self.files], self._is_on_disk)
        return are_files_current and all(ask() == answer for ask, answer in self._probes)

    def _is_on_disk(self) -> bool:
        return (
            not any(map(os.path.lexists, self._absent))
            and all(fingerprints.is_current(location, stamp) for location, stamp in self._watched.items())
            and not fingerprints.changed("", self.files)
        )

    def add(
        self,
        source: Path,
        destination: str,
        wanted: Callable[[str], bool],
        stand_ins: StandIns | None = None,
        *,
        is_program: bool = False,
    ) -> set[str]:
        """Add a package whole or not at all, since half of one gives false errors. Returns what it imports."""
        package = {str(source): destination} if source.is_file() else {}
        others: dict[str, str] = {}
        for folder, subfolders, names in os.walk(source):
            self.watch(Path(folder))
            inner = folder[len(str(source)) :].replace(os.sep, "/")
            if stand_ins:
                unwanted = [
                    *(name for name in names if not wanted(name)),
                    *set(subfolders).intersection(_UNTYPED_FOLDERS),
                ]
                others |= {os.path.join(folder, name): portable(f"{destination}{inner}/{name}") for name in unwanted}
            subfolders[:] = [name for name in subfolders if name not in _UNTYPED_FOLDERS]
            package |= {os.path.join(folder, name): f"{destination}{inner}/{name}" for name in names if wanted(name)}
        package = {location: portable(path) for location, path in package.items()}
        found = {
            location: known
            for location, path in package.items()
            if is_safe_path(path) and (known := self._fingerprint(location)) and known.hash
        }
        size = sum(known.size for location, known in found.items() if location not in self.files)
        budget = "checker" if is_program else "text"
        if size > self._room[budget]:
            self.packages_left_out += 1
            return set()
        self._room[budget] -= size
        self.files |= found
        self._locations |= {package[location]: location for location in found}
        if stand_ins:
            for location, path in (others | package).items():
                if location not in found:
                    self.generated |= stand_ins(location, path)
        return {name for known in found.values() for name in known.imports}

    def add_file(self, source: Path, destination: str) -> Fingerprint | None:
        """A text that is of use by itself, such as a header. None if it is not sent."""
        location = self._followed(source)
        known = self.files.get(location) or self._fingerprint(location)
        if not known or not known.hash or not is_safe_path(destination):
            return None
        if location not in self.files:
            if known.size > self._room["text"]:
                self.packages_left_out += 1
                return None
            self._room["text"] -= known.size
        self.files[location], self._locations[destination] = known, location
        return known

    def add_binary(self, source: Path, destination: str) -> str:
        """Such as a jar or a crate's archive. Returns why it is not sent; empty if it is.

        The file is read only when it is new, or when the stack asks for it.
        """
        location = self._followed(source)
        if location not in self.files:
            try:
                status = os.lstat(location)
                if reason := self._why_too_large(status.st_size):
                    self.watch(source)
                    self.packages_left_out += 1
                    return reason
                known, stamp = self._remembered.get(location), fingerprints.trusted_stamp(status)
                if not known or not stamp or known.stamp != stamp:
                    known = Fingerprint(stamp, content_hash(Path(location).read_bytes()), size=status.st_size)
            except OSError:
                return "it cannot be read"
            self.files[location] = known
            self._room["binary"] -= known.size
        self._locations[destination] = location
        return ""

    def _why_too_large(self, size: int) -> str:
        if size > self._max_file_bytes:
            return JAR_TOO_LARGE
        if size > self._room["binary"]:
            return "the jars and other binary files come to more than BACKSTAY_MAX_BINARY_BYTES. Raise that"
        return ""

    def _followed(self, file: Path) -> str:
        if not os.path.islink(file):
            return str(file)
        self.watch(file)
        return os.path.realpath(file)

    def add_native_module(self, source: Path, destination: str) -> None:
        """A compiled part of a checker, such as a `.node` file."""
        most = min(self._max_file_bytes, self._room["checker"])
        with contextlib.suppress(OSError):
            if self.watch(source) and (size := source.stat().st_size) <= most:
                self.generated[destination] = source.read_bytes()
                self._room["checker"] -= size

    def snapshot(self) -> Snapshot:
        manifest = Manifest.of({path: self.files[location].hash for path, location in self._locations.items()})
        return Snapshot.on_disk(manifest, self._locations.__getitem__).with_files(self.generated)

    def _fingerprint(self, location: str) -> Fingerprint | None:
        known = self._remembered.get(location)
        if known and fingerprints.is_current(location, known.stamp):
            return known
        found = fingerprints.take(location, self._max_file_bytes)
        if found and found.skipped == "symlink":  # Some installers link each file to a store.
            found = fingerprints.take(os.path.realpath(location), self._max_file_bytes)
        return found
