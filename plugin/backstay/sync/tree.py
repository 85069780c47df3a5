"""Scans a working tree: git's view of it, or a plain walk outside git."""

import os
from pathlib import Path

from ..common.errors import BackstayError, Code
from ..common.manifest import Manifest
from ..common.settings import SnapshotLimits
from . import fingerprints, git, names
from .exclusions import TOOL_FOLDERS, reason_by_name
from .fingerprints import Fingerprint
from .ignoring import IgnoreRules
from .snapshot import Snapshot

_LIST_FILES = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", *(f"-x{f}/" for f in TOOL_FOLDERS))


class WorkingTree:
    def __init__(self, root: Path, files: dict[str, Fingerprint], max_bytes: int) -> None:
        self.root = root
        self.limits = SnapshotLimits.load()
        self.files = files
        self.rules = IgnoreRules("")
        self.submodules: list[str] = []
        # Why each file that is not sent is not.
        self.skipped: dict[str, str] = {}
        self._prefix = os.path.join(root, "")
        self._max_bytes = max_bytes
        self._listing: bytes | None = None
        self._listed: set[str] = set()
        self._snapshot: Snapshot | None = None

    @property
    def in_git(self) -> bool:
        return (self.root / ".git").exists()

    def locate(self, path: str) -> str:
        """Where a file of the snapshot is on disk."""
        return self._prefix + names.native(path)

    def path_of(self, location: str) -> str:
        """The inverse of `locate`. A location outside the tree stays absolute."""
        return names.portable(location.removeprefix(self._prefix)).replace(os.sep, "/")

    def scan(self) -> Snapshot:
        """Look at every file now. While nothing changes, the same object comes back."""
        in_git = self.in_git
        # git walks the folders on one core while we check the known files on another.
        lister = git.start(self.root, *_LIST_FILES) if in_git else None
        suspects = fingerprints.changed(self._prefix, self.files)
        listing = git.finish(lister) if lister else b""
        rules = IgnoreRules.read(*([] if in_git else [self.root / ".gitignore"]), self.root / ".backstayignore")
        # If the scan fails half way, the next one starts from all that is known.
        previous, self._snapshot = self._snapshot, None
        changed: list[str] = []
        if not in_git or self.submodules or listing != self._listing or rules != self.rules.text:
            self._listing = None
            self.rules = self.rules if rules == self.rules.text else IgnoreRules(rules)
            self._listed = self._list(listing, "") if in_git else self._walk()
            for path in (changed := list(self.files.keys() - self._listed)):
                del self.files[path]
            suspects = [path for path in suspects if path in self._listed]
        if len(self._listed) != len(self.files):
            suspects += self._listed - self.files.keys()
        changed += self._refresh(suspects)
        self._listing = listing
        self._snapshot = previous if previous and not changed else self._build(previous, changed)
        return self._snapshot

    def why_withheld(self, path: str) -> str:
        known = self.files.get(path)
        return reason_by_name(path) or (known.skipped if known else "ignored")

    def _list(self, listing: bytes, folder: str) -> set[str]:
        self._check_count(listing.count(b"\0"))
        # A name that ends in a slash is another checkout, and so another workspace.
        paths = {folder + name for name in names.from_bytes(listing).split("\0") if name and name[-1] != "/"}
        if not folder:
            self.submodules = []
        if folder + ".gitmodules" in paths:
            for path in [path for path in paths if os.path.exists(self.locate(f"{path}/.git"))]:
                self.submodules.append(path + "/")
                paths |= self._list(git.finish(git.start(Path(self.locate(path)), *_LIST_FILES)), path + "/")
                paths.remove(path)
        return self.rules.kept(paths)

    def _walk(self) -> set[str]:
        """A level at a time, so that git is asked about a whole level at once."""
        paths: set[str] = set()
        level = {""}
        while level:
            entries = self.rules.kept(entry for folder in level for entry in self._entries(folder))
            level = {entry for entry in entries if entry.endswith("/")}
            paths |= entries - level
            self._check_count(len(paths))
        return paths

    def _entries(self, folder: str) -> list[str]:
        """Files, and folders with a closing slash. A link to a folder is neither."""
        _, subfolders, files = next(os.walk(self.locate(folder)), ("", [], []))
        if folder and "pyvenv.cfg" in files:
            return []
        inner = [folder + names.portable(name) for name in subfolders if name not in TOOL_FOLDERS]
        real = [f"{path}/" for path in inner if not os.path.islink(self.locate(path))]
        return real + [folder + names.portable(name) for name in files]

    def _check_count(self, count: int) -> None:
        if count > self.limits.max_files:
            raise self._too_large(f"{self.limits.max_files:,} files", "BACKSTAY_MAX_FILES")

    def _too_large(self, limit: str, setting: str) -> BackstayError:
        advice = f"Work in one project's folder, ignore what is generated, or raise {setting}."
        return BackstayError(Code.TOO_LARGE, f"{self.root} holds more than {limit}. {advice}")

    def _refresh(self, paths: list[str]) -> list[str]:
        """Read these files again, and return those that differ."""
        changed, size = [], 0
        real_folders: dict[str, bool] = {"": True}
        for path in paths:
            folder = path.rpartition("/")[0]
            if folder not in real_folders:
                # git still lists the files of a folder that has since become a link.
                real_folders[folder] = Path(self.locate(folder)).resolve() == Path(self.locate(folder))
            old = self.files.pop(path, None)
            new = self._fingerprint(path) if real_folders[folder] else Fingerprint(None, skipped="symlink")
            if new:
                self.files[path] = new
                if (size := size + new.size) > self._max_bytes:
                    raise self._too_large(f"{self._max_bytes:,} bytes of text", "BACKSTAY_MAX_TREE_BYTES")
            if (old and old[1:]) != (new and new[1:]):
                changed.append(path)
        return changed

    def _fingerprint(self, path: str) -> Fingerprint | None:
        location = self.locate(path)
        if reason := reason_by_name(path):
            return Fingerprint(None, skipped=reason) if os.path.lexists(location) else None
        found = fingerprints.take(location, self.limits.max_file_bytes)
        if found and found.skipped == "symlink":
            # A link to a file that is sent anyway travels as a copy of it.
            target = self.path_of(os.path.realpath(location))
            if target in self._listed and not reason_by_name(target):
                copy = fingerprints.take(self.locate(target), self.limits.max_file_bytes)
                return copy._replace(stamp=None) if copy else found
        return found

    def _build(self, previous: Snapshot | None, changed: list[str]) -> Snapshot:
        looked_at = {path: self.files[path] for path in changed if path in self.files} if previous else self.files
        still = {path: why for path, why in self.skipped.items() if path not in looked_at and path in self.files}
        self.skipped = still | {path: known.skipped for path, known in looked_at.items() if known.skipped}
        hashes = {path: known.hash for path, known in looked_at.items() if known.hash}
        if previous is None:
            return Snapshot.on_disk(Manifest.of(hashes), self.locate)
        manifest = previous.manifest.edited(hashes, set(changed) - hashes.keys())
        return Snapshot.on_disk(manifest, self.locate, hashes)
