"""Where the user has crates. Only files are read, as cargo's settings can name programs for it to run."""

import contextlib
import os
import re
import tomllib
import zlib
from collections import defaultdict
from pathlib import Path

from ...common.cargo import Crate, Toml, table
from ...common.files import text_of
from ...common.snapshots import content_hash
from .base import Watch

CHECKSUMS = ".cargo-checksum.json"
_NAME_AND_VERSION = re.compile(r"(.+?)-(\d+\.\d+\.\d+.*?)(?:\.crate)?")


def read_toml(file: Path, watch: Watch) -> Toml:
    """Empty if it is missing or broken. cargo on the stack will say what is wrong with it."""
    with contextlib.suppress(OSError, ValueError, RecursionError):
        if watch(file):
            return tomllib.loads(text_of(file.read_bytes()))
    return {}


def _entries(folder: Path, watch: Watch) -> list[Path]:
    with contextlib.suppress(OSError):
        if watch(folder):
            return sorted(folder.iterdir())
    return []


class Downloads:
    """The registries' caches, git's checkouts, and the folders that the user's settings put in their place."""

    def __init__(self, folders: list[Path], watch: Watch) -> None:
        self._watch = watch
        self._home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo").absolute()
        self.registries: dict[str, str] = {}
        # By name and version. Those that the settings ask for come first.
        self._places: defaultdict[str, defaultdict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
        homes = [above / ".cargo" for folder in folders for above in (folder, *folder.parents)]
        for home in dict.fromkeys([*homes, self._home]):
            if watch(home):
                self._read_settings(home)
        for registry in _entries(self._home / "registry/cache", watch):
            self._note_archives(registry)

    def _read_settings(self, home: Path) -> None:
        settings = read_toml(home / "config", self._watch) or read_toml(home / "config.toml", self._watch)
        for name, registry in table(settings, "registries").items():
            self.registries.setdefault(name, str(table(registry).get("index", "")))
        for source in map(table, table(settings, "source").values()):
            if "directory" in source:
                self._note_folders(home.parent / str(source["directory"]))
            if "local-registry" in source:
                self._note_archives(home.parent / str(source["local-registry"]))

    def _note_archives(self, folder: Path) -> None:
        for file in _entries(folder, self._watch):
            if file.suffix == ".crate" and (named := _NAME_AND_VERSION.fullmatch(file.name)):
                self._places[named[1]][named[2]].append(file)

    def _note_folders(self, folder: Path) -> None:
        for crate in _entries(folder, self._watch):
            # A repository's settings can name any folder. Only one that was made for cargo has this file.
            if not (crate / CHECKSUMS).is_file():
                continue
            if named := _NAME_AND_VERSION.fullmatch(crate.name):
                self._places[named[1]][named[2]].append(crate)
            elif package := table(self.manifest_of(crate), "package"):
                self._places[str(package.get("name"))][str(package.get("version", "0.0.0"))].append(crate)

    def versions(self, name: str) -> list[str]:
        return list(self._places.get(name, ()))

    def find(self, crate: Crate) -> Path | None:
        """Its archive, or its folder in a directory of sources."""
        places = self._places[crate.name].get(crate.version, [])
        if crate.source.startswith("git+"):
            return next(filter(Path.is_dir, places), None)
        if len(places) > 1 and places[0].is_file() and len(crate.checksum) == 64:
            return next((place for place in places if _has_checksum(place, crate.checksum)), places[0])
        return places[0] if places else None

    def find_in_git(self, crate: Crate) -> tuple[Path, Path] | None:
        """The checkout, and the crate's folder."""
        commit = crate.source.partition("#")[2]
        for repository in _entries(self._home / "git/checkouts", self._watch) if commit else ():
            for checkout in (each for each in _entries(repository, self._watch) if commit.startswith(each.name)):
                for manifest in sorted(checkout.rglob("Cargo.toml"), key=lambda file: len(file.parts)):
                    if table(read_toml(manifest, Path.exists), "package").get("name") == crate.name:
                        return checkout, manifest.parent
        return None

    def manifest_of(self, place: Path) -> Toml:
        if place.is_dir():
            return read_toml(place / "Cargo.toml", self._watch)
        import tarfile

        # The stack unpacks the archive too, and says that it is damaged.
        damage = (OSError, ValueError, EOFError, RecursionError, tarfile.TarError, zlib.error)
        with contextlib.suppress(*damage), tarfile.open(place) as archive:
            for member in archive:
                if member.name.partition("/")[2] == "Cargo.toml" and (file := archive.extractfile(member)):
                    return tomllib.loads(text_of(file.read()))
        return {}


def _has_checksum(place: Path, checksum: str) -> bool:
    """Two registries can have a crate of one name and version."""
    return place.is_file() and content_hash(place.read_bytes()) == checksum
