"""Scans a working tree: git's view of it, or a plain walk outside git."""

import functools
import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from ..common.errors import BackstayError, Code
from ..common.manifest import Manifest
from ..common.settings import SnapshotLimits
from ..common.snapshots import content_hash
from . import fingerprints, git, names, objects, sparse
from .exclusions import TOOL_FOLDERS, reason_by_name
from .fingerprints import Fingerprint
from .ignoring import IgnoreRules
from .listing import Listing, start_listing
from .snapshot import Snapshot
from .sources import is_source
from .tree_watch import ANYTHING, News, TreeWatch
from .watching import Watcher, new_watcher


class WorkingTree:
    def __init__(self, root: Path, files: dict[str, Fingerprint], max_bytes: int) -> None:
        self.root = root
        self.limits = SnapshotLimits.load()
        self.files = files
        self.rules = IgnoreRules("")
        # None outside git.
        self.listing: Listing | None = None
        # Why each file that is not sent is not.
        self.skipped: dict[str, str] = {}
        self._prefix = os.path.join(root, "")
        self._max_bytes = max_bytes
        self._listed: set[str] = set()
        self._snapshot: Snapshot | None = None
        # While this stays the same, git would list the same files, ignored ones included.
        self.arrangement = 0
        self._watch = TreeWatch(root, watcher) if self.in_git and (watcher := new_watcher()) else None
        # The files whose metadata proves nothing, such as links. No watcher can vouch for them.
        self._unsure: list[str] = []

    @property
    def watcher(self) -> Watcher | None:
        return self._watch.watcher if self._watch else None

    @property
    def last_seen(self) -> Manifest:
        return self._snapshot.manifest if self._snapshot else Manifest()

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
        """The files as they are now. While nothing changes, the same object comes back."""
        if not self._watch:
            return self._scan(ANYTHING)
        # Only a scan shows which folders to watch, and only a further one what happened before they were watched.
        for _ in range(2):
            news = self._watch.news()
            snapshot = self._scan(news if self._snapshot and self.listing else ANYTHING)
            if self._watch.follow(self.listing):
                break
        return snapshot

    def _scan(self, news: News) -> Snapshot:
        # If the scan fails half way, the next one starts from all that is known.
        previous, self._snapshot = self._snapshot, None
        self.arrangement += news.rearranged
        listing, self.listing = self.listing, None
        in_git = self.in_git
        # git walks the folders on one core while we check the known files on another.
        lister = start_listing(self.root) if in_git and news.relist else None
        suspects = self._suspects(news.paths)
        output = git.finish(lister) if lister else b""
        rules = IgnoreRules.read(*([] if in_git else [self.root / ".gitignore"]), self.root / ".backstayignore")
        changed: list[str] = []
        if not in_git or listing is None or rules != self.rules.text or (lister and not listing.is_current(output)):
            output = output if lister or not in_git else git.finish(start_listing(self.root))
            self.rules = self.rules if rules == self.rules.text else IgnoreRules(rules)
            self._check_count(output.count(b"\0"))
            listing = Listing(self.root, output) if in_git else None
            self._listed = self.rules.kept(listing.paths) if listing else self._walk()
            self._check_count(len(self._listed))
            for path in (changed := list(self.files.keys() - self._listed)):
                del self.files[path]
            suspects = [path for path in suspects if path in self._listed]
        if (news.relist or changed) and len(self._listed) != len(self.files):
            suspects = list({*suspects, *(self._listed - self.files.keys())})
        outside = listing.outside if listing else {}
        absent = {path for path in suspects if path in outside and not os.path.lexists(self.locate(path))}
        changed += self._refresh([path for path in suspects if path not in absent])
        changed += self._refresh_from_git(absent, outside)
        self._unsure = [path for path in suspects if path in self.files and self.files[path].stamp is None]
        self.listing = listing
        self._snapshot = previous if previous and not changed else self._build(previous, changed)
        return self._snapshot

    def _suspects(self, touched: set[str] | None) -> list[str]:
        """The files that must be read again."""
        if touched is None:
            return fingerprints.changed(self._prefix, self.files)
        paths = self._listed.intersection([*touched, *self._unsure])
        known = {path: self.files[path] for path in paths if path in self.files}
        return [*fingerprints.changed(self._prefix, known), *(paths - known.keys())]

    def is_only_in_git(self, path: str) -> bool:
        """Whether the file lies outside a sparse checkout."""
        return self.listing is not None and path in self.listing.outside and not os.path.lexists(self.locate(path))

    def why_withheld(self, path: str) -> str:
        known = self.files.get(path)
        return reason_by_name(path) or (known.skipped if known else "ignored")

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
        is_link = functools.cache(lambda folder: _is_link(self.locate(folder)))

        # git still lists the files of a folder that has since become a link.
        @functools.cache
        def has_link(folder: str) -> bool:
            return bool(folder) and any(map(is_link, itertools.accumulate(folder.split("/"), "{}/{}".format)))

        for path in paths:
            old = self.files.pop(path, None)
            new = Fingerprint(None, skipped="symlink") if has_link(path.rpartition("/")[0]) else self._fingerprint(path)
            if new:
                self.files[path] = new
                if (size := size + new.size) > self._max_bytes:
                    raise self._too_large(f"{self._max_bytes:,} bytes of text", "BACKSTAY_MAX_TREE_BYTES")
            if (old and old[1:]) != (new and new[1:]):
                changed.append(path)
        return changed

    def _refresh_from_git(self, paths: set[str], outside: dict[str, objects.Blob]) -> list[str]:
        is_readable = len(outside) <= sparse.MOST_FILES
        stale = {
            path: outside[path]
            for path in paths
            if not (known := self.files.get(path))
            or known.git_id != outside[path].id
            # It may have been fetched since.
            or (known.skipped == sparse.ABSENT and is_readable)
        }
        found = sparse.take(self.root, stale, self.limits.max_file_bytes, is_readable=is_readable)
        changed = [path for path, known in found.items() if self.files.get(path) != known]
        self.files |= found
        return changed

    def _fingerprint(self, path: str) -> Fingerprint | None:
        found = self._take(path)
        if found and found.skipped and not found.git_id and is_source(path):
            return fingerprints.of_unsent_source(self.locate(path), found.skipped)
        return found

    def _take(self, path: str) -> Fingerprint | None:
        location = self.locate(path)
        if reason := reason_by_name(path):
            return Fingerprint(None, skipped=reason) if os.path.lexists(location) else None
        found = fingerprints.take(location, self.limits.max_file_bytes, in_tree=True)
        if found and found.skipped == "symlink":
            # A link to a file that is sent anyway travels as a copy of it.
            target = self.path_of(os.path.realpath(location))
            if target in self._listed and not reason_by_name(target):
                copy = fingerprints.take(self.locate(target), self.limits.max_file_bytes, in_tree=True)
                return copy._replace(stamp=None) if copy else found
        return found

    def _build(self, previous: Snapshot | None, changed: list[str]) -> Snapshot:
        looked_at = {path: self.files[path] for path in changed if path in self.files} if previous else self.files
        still = {path: why for path, why in self.skipped.items() if path not in looked_at and path in self.files}
        self.skipped = still | {path: known.skipped for path, known in looked_at.items() if known.skipped}
        hashes = {path: known.hash for path, known in looked_at.items() if known.hash}
        if previous is None:
            on_disk = Snapshot.on_disk(Manifest.of(hashes), self.locate)
        else:
            manifest = previous.manifest.edited(hashes, set(changed) - hashes.keys())
            on_disk = Snapshot.on_disk(manifest, self.locate, hashes)

        def read(wanted: Sequence[str]) -> dict[str, bytes]:
            found = on_disk.read(wanted)
            outside = self.listing.outside if self.listing else {}
            paths = [on_disk.paths.get(digest, "") for digest in wanted if digest not in found] if outside else []
            contents = objects.read(self.root, [outside[path] for path in paths if path in outside]).values()
            return found | {digest: data for data in contents if (digest := content_hash(data)) in wanted}

        return Snapshot(on_disk.manifest, read)


def _is_link(location: str) -> bool:
    """Unlike `os.path.islink`, this also knows the junctions of Windows."""
    try:
        os.readlink(location)
    except (OSError, ValueError):
        return False
    return True
