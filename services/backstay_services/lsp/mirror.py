"""A snapshot and its dependencies as real files, which is the only way that language servers can read them."""

import contextlib
import json
import os
import re
import shutil
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from backstay.common.errors import BackstayError, Code
from backstay.common.files import is_binary
from backstay.common.manifest import Hashes, Manifest, difference
from backstay.common.snapshots import LINKS, SITE_PACKAGES, TREE, content_hash, is_safe_path

from ..runtime.caches import Recent
from ..runtime.snapshots import Snapshots
from ..runtime.text import decoded
from .package_files import PackageFiles
from .text import Text

_KEPT_TEXTS = 256
_starts: Recent[str, bytes] = Recent(4096)
# Lower case for the ASCII characters of names, and a space for every other byte.
_TO_WORDS = re.sub(rb"[^\w]", b" ", bytes(range(256))).lower()


@dataclass
class Changes:
    created: list[str] = field(default_factory=list)
    modified: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    # Dependencies changed or the mirror was laid anew, so nothing that a server has read still holds.
    everything: bool = False

    @property
    def paths(self) -> list[str]:
        return self.created + self.modified + self.deleted


class Mirror:
    """Hold `lock` to move it or to read it. Files are written as UTF-8, whatever they were saved in."""

    def __init__(self, folder: Path, snapshots: Snapshots, user: str, label: str) -> None:
        self.folder = folder
        self.root = folder / TREE
        self.user = user
        self.label = label
        self.lock = threading.Lock()
        self.used = time.monotonic()
        self.snapshot = self.dependencies = ""
        self.files = self.dependency_files = Manifest()
        # Where Python projects have environments of their own: by folder, its site-packages in the mirror.
        self.sites: dict[str, str] = {}
        self.snapshots = snapshots
        self._packages = PackageFiles(folder.with_name(f"packages-{content_hash(user.encode())[:16]}"))
        self._links: list[Path] = []
        self._intact = False
        self._clock = 0
        # By content hash.
        self._texts: Recent[str, Text] = Recent(_KEPT_TEXTS)
        # By path, for the files that have been searched.
        self._words: dict[str, bytes] = {}

    def move_to(self, snapshot: str, dependencies: str) -> Changes:
        """The one way that a mirror changes. If it fails half way, the next move starts from nothing."""
        self.used = time.monotonic()
        lost = not self._intact or not self.root.is_dir()
        if (snapshot, dependencies) == (self.snapshot, self.dependencies) and not lost:
            return Changes()
        files = self.snapshots.manifest(snapshot, near=self.snapshot)
        dependency_files = self.snapshots.manifest(dependencies, near=self.dependencies)
        if lost:
            self.clear()
            self.root.mkdir(parents=True)
        changed, removed = difference(self.files, files)
        for path in (*changed, *removed):
            self._words.pop(path, None)
        # Servers remember that a folder was missing, so they must hear of folders too.
        came, went = files.folders_since(self.files)
        changes = Changes(came, [], removed + went, everything=lost or dependencies != self.dependencies)
        for path in changed:
            (changes.modified if path in self.files else changes.created).append(path)

        self._intact = False
        # No file may be written through a link.
        while self._links:
            self._links.pop().unlink(missing_ok=True)
        if lost:
            self._fill(files, dependency_files)
        elif changes.everything or any(TREE + path in dependency_files for path in removed):
            self._write(*difference(_laid_out(self.files, self.dependency_files), _laid_out(files, dependency_files)))
        else:
            self._write({TREE + path: digest for path, digest in changed.items()}, [TREE + path for path in removed])
        if LINKS in dependency_files:
            self._link(json.loads((self.folder / LINKS).read_bytes()))
        sites = json.loads((self.folder / SITE_PACKAGES).read_bytes()) if SITE_PACKAGES in dependency_files else {}
        self.sites = {folder: site for folder, site in sites.items() if f"{site}project.pth" in dependency_files}
        self.snapshot, self.files = snapshot, files
        self.dependencies, self.dependency_files = dependencies, dependency_files
        self._intact = True
        return changes

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        if self.dependency_files:
            self._packages.forget_unused()
        self.files = self.dependency_files = Manifest()
        self._words, self._intact = {}, False
        self._texts = Recent(_KEPT_TEXTS)

    def text(self, path: str) -> Text:
        if not (digest := self.files.get(path)):
            return Text(self.read(path).decode())
        return self._texts.get(digest) or self._texts.put(digest, Text(self.read(path).decode()))

    def holding(self, name: str, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """The files that may hold a name, in any case, with their contents. The others are read only once."""
        needle = max(_words_in(name.encode()), key=len, default=b"")
        for path in paths:
            if (words := self._words.get(path)) is None:
                words = self._words[path] = b" ".join(_words_in(self.read(path)))
            if needle in words:
                yield path, self.read(path)

    def read(self, path: str) -> bytes:
        try:
            with open(f"{self.root}/{path}", "rb") as file:
                return file.read()
        except FileNotFoundError:
            self._intact = False
            raise BackstayError(Code.UNAVAILABLE, "The stack's cache was cleared during the call. Try again.") from None

    def start_of(self, path: str) -> bytes:
        """Enough of a file to hold its `#!` line."""
        digest = self.files[path]
        return _starts.get(digest) or _starts.put(digest, self.read(path)[:200])

    def original(self, path: str) -> bytes:
        """The file as the user saved it."""
        return self.snapshots.blob(self.files[path])

    def _fill(self, files: Manifest, dependency_files: Manifest) -> None:
        """The first copy. The project's own files are never shared, as a build may write to them."""
        own = {TREE + path: digest for path, digest in files.items()}
        packages = {path: digest for path, digest in dependency_files.items() if path not in own}
        self._make_folders([*own, *packages])
        new = {
            path: digest
            for path, digest in packages.items()
            if not self._packages.link(digest, f"{self.folder}/{path}")
        }
        for location, content in self._contents(own | new):
            with open(location, "wb") as file:
                file.write(content)
        self._packages.offer({digest: f"{self.folder}/{path}" for path, digest in new.items()})

    def _write(self, changed: Hashes, removed: list[str]) -> None:
        for path in removed:
            (self.folder / path).unlink(missing_ok=True)
            # An empty folder would still import as a Python package.
            with contextlib.suppress(OSError):
                for parent in Path(path).parents[:-2]:
                    (self.folder / parent).rmdir()
        self._make_folders(changed)
        # Servers notice a change by its mtime, which the system's clock is too coarse to guarantee.
        self._clock = max(self._clock + 1_000_000, time.time_ns())
        for location, content in self._contents(changed):
            # The old file may be another mirror's too.
            with contextlib.suppress(FileNotFoundError):
                os.unlink(location)
            with open(location, "wb") as file:
                file.write(content)
            os.utime(location, ns=(self._clock, self._clock))

    def _make_folders(self, paths: Iterable[str]) -> None:
        for folder in sorted({path.rpartition("/")[0] for path in paths}):
            os.makedirs(f"{self.folder}/{folder}", exist_ok=True)

    def _contents(self, files: Hashes) -> Iterator[tuple[str, bytes]]:
        """Where each file belongs on disk, and what it must hold."""
        locations = defaultdict(list)
        for path, digest in files.items():
            locations[digest].append(f"{self.folder}/{path}")
        for digest, data in self.snapshots.blobs(locations):
            content = data if _is_plain_utf8(data) or is_binary(data) else decoded(data).encode()
            for location in locations[digest]:
                yield location, content

    def _link(self, links: dict[str, str]) -> None:
        for path, target in links.items():
            link = self.root / path
            if is_safe_path(path) and (target == "." or is_safe_path(target)) and not os.path.lexists(link):
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(self.root / target)
                self._links.append(link)


def _is_plain_utf8(data: bytes) -> bool:
    """Such a file is copied as it is. Detecting its encoding would take a second for each 10 MB of translations."""
    return data.isascii() or data.decode("utf-8-sig", "ignore").encode() == data


def _words_in(data: bytes) -> set[bytes]:
    return set(data.translate(_TO_WORDS).split())


def _laid_out(files: Manifest, dependency_files: Manifest) -> Hashes:
    return dependency_files.flat() | {TREE + path: digest for path, digest in files.items()}
