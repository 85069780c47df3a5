"""Named snapshots of the working tree, such as the tree as a turn began. They outlive the process and the stack."""

import contextlib
import marshal
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..common.errors import BackstayError, Code
from ..common.files import write_atomically
from ..common.manifest import Manifest
from ..common.snapshots import content_hash
from ..common.units import DAY_SECONDS
from .baseline import Baselines
from .fingerprints import Stamp, stamp_of, trusted_stamp
from .snapshot import Baseline, Snapshot
from .sources import is_source
from .sparse import ABSENT
from .tree import WorkingTree
from .upload import TreeChanged

PREFIX = "pin:"
_KEPT_DAYS = 7
_READ_AT_ONCE = 128
_LEFT_IN_GIT = (ABSENT, "lfs_pointer", "submodule")


class LostPin(BackstayError):
    def __init__(self, name: str) -> None:
        advice = f"Pins last {_KEPT_DAYS} days; make one with pin_baseline, or compare with HEAD."
        super().__init__(Code.NOT_FOUND, f"The pinned baseline {name[:80]!r} is lost or was never made. {advice}")


class _Pin(NamedTuple):
    manifest: Manifest
    tree_id: str | None
    # The hashes of the files that are kept as copies.
    own: list[str]
    # Of each source file that was not sent: why, and what tells its content from another. Version 0.1.0 kept none.
    unsent: dict[str, tuple[str, str]] | None = None


class Pins:
    """A pin is a manifest, the commit that has most of its files, and a copy of each of the others."""

    def __init__(self, folder: Path, tree: WorkingTree, baselines: Baselines) -> None:
        self._tree = tree
        self._folder = folder
        self._baselines = baselines
        # The pin that was read last, with its file's stamp: each edit of a turn is compared with the same one.
        self._latest: tuple[Stamp | None, _Pin] | None = None
        self._loaded: tuple[tuple[object, ...], Baseline] | None = None
        # By commit and snapshot, the hashes that git lacks: most turns begin on the files that the last one did.
        self._own: tuple[tuple[str | None, str], list[str]] | None = None
        # For the same reason, the stamp and the content of the pin that was written last.
        self._written: tuple[str, tuple[object, ...]] | None = None

    def _file(self, name: str) -> Path:
        return self._folder / f"{content_hash(name.encode())}.pin"

    def save(self, name: str, current: Snapshot) -> None:
        tree_id = self._baselines.tree_id("HEAD")
        in_git: set[str] = set()
        if self._own is None or self._own[0] != (tree_id, current.id):
            if tree_id:
                (revision := self._baselines.revision(tree_id)).against(current)
                in_git = revision.hashes_in_git()
            self._own = (tree_id, current.id), sorted(set(current.manifest.values()) - in_git)
        self._copy(own := self._own[1], current)
        self._write(name, _Pin(current.manifest, tree_id, own, self._unsent()))

    def derive(self, name: str, start: str, paths: Sequence[str], current: Snapshot) -> Manifest:
        """Pin what `start` has, with these files as they are now."""
        pin = self._read(start, current)
        hashes = {path: current.manifest[path] for path in paths if path in current.manifest}
        self._copy(list(hashes.values()), current)
        manifest = pin.manifest.edited(hashes, set(paths) - hashes.keys())
        self._write(name, pin._replace(manifest=manifest, own=sorted({*pin.own, *hashes.values()})))
        return manifest

    def _copy(self, hashes: list[str], current: Snapshot) -> None:
        wanted = [digest for digest in hashes if not self._renewed(self._folder / digest)]
        for start in range(0, len(wanted), _READ_AT_ONCE):
            batch = wanted[start : start + _READ_AT_ONCE]
            if len(blobs := current.read(batch)) < len(batch):
                raise TreeChanged
            for digest, data in blobs.items():
                write_atomically(self._folder / digest, data)

    def _write(self, name: str, pin: _Pin) -> None:
        file, content = self._file(name), (pin.manifest.id, *pin[1:])
        # Another process may have replaced the file, which its stamp would show.
        is_as_written = self._written == (_stamp(str(file)), content)
        if not is_as_written or not self._renewed(file):
            write_atomically(file, marshal.dumps((pin.manifest.flat(), *pin[1:])))
            self._forget_old()
        self._written = _stamp(str(file)), content

    def _read(self, name: str, current: Snapshot) -> _Pin:
        try:
            with self._file(name).open("rb") as file:
                stamp = trusted_stamp(os.fstat(file.fileno()))
                if not stamp or self._latest is None or self._latest[0] != stamp:
                    files, *rest = marshal.loads(file.read())
                    self._latest = stamp, _Pin(current.manifest.moved_to(files), *rest)
        except (OSError, ValueError, TypeError, EOFError):
            raise LostPin(name) from None
        return self._latest[1]

    def load(self, name: str, current: Snapshot) -> Baseline:
        pin = self._read(name, current)
        key = (pin, current, self._tree.listing)
        if self._loaded is None or any(old is not new for old, new in zip(self._loaded[0], key, strict=True)):
            self._loaded = key, self._baseline(name, pin, current)
        return self._loaded[1]

    def _baseline(self, name: str, pin: _Pin, current: Snapshot) -> Baseline:
        copies = Snapshot.on_disk(Manifest.of({digest: digest for digest in pin.own}), lambda d: str(self._folder / d))

        def read(wanted: Sequence[str]) -> dict[str, bytes]:
            mine = [digest for digest in wanted if digest in snapshot.paths]
            found = copies.read(mine) | current.read(mine)
            if pin.tree_id and (missing := [digest for digest in mine if digest not in found]):
                with contextlib.suppress(BackstayError):
                    revision = self._baselines.revision(pin.tree_id)
                    found |= revision.read({digest: snapshot.paths[digest] for digest in missing})
                    # The file may have had another name in the commit.
                    found |= revision.against(current).read([digest for digest in missing if digest not in found])
            # A file of the working tree that was not found has just changed, and the next scan will bring it.
            if any(digest not in found and digest not in current.paths for digest in mine):
                raise LostPin(name)
            return found

        # A file that can no longer be sent would pass for deleted.
        manifest = pin.manifest.edited(self._checked_out_since(pin, current), self._tree.skipped)
        snapshot = Baseline(manifest, read, self._gaps(pin, current))
        return snapshot

    def _checked_out_since(self, pin: _Pin, current: Snapshot) -> dict[str, str]:
        """Files that git had yet to put on disk are not new when it does. They count as the pin's commit has them."""
        submodules = self._baselines.submodules()
        came = tuple(
            f"{path}/"
            for path, (reason, _) in (pin.unsent or {}).items()
            if reason in _LEFT_IN_GIT and (path in current.manifest or submodules.get(path) == "")
        )
        if not came or not pin.tree_id:
            return {}
        committed = self._baselines.revision(pin.tree_id).against(current).manifest
        return {path: digest for path, digest in committed.items() if f"{path}/".startswith(came)}

    def _unsent(self) -> dict[str, tuple[str, str]]:
        tree = self._tree
        found = {path: ("submodule", commit) for path, commit in self._baselines.submodules().items() if commit}
        for path in filter(is_source, tree.skipped):
            found[path] = tree.skipped[path], tree.files[path].git_id or _stamp(tree.locate(path))
        return found

    def _gaps(self, pin: _Pin, current: Snapshot) -> dict[str, str]:
        now = self._unsent()
        if pin.unsent is None:
            committed = self._baselines.at(pin.tree_id, current) if pin.tree_id and now else None
            return committed.gaps if committed else {path: reason for path, (reason, _) in now.items()}
        submodules = self._baselines.submodules()
        return {
            path: now.get(path, (reason,))[0]
            for path, (reason, _) in pin.unsent.items() ^ now.items()
            if path not in current.manifest and submodules.get(path) != ""
        }

    @staticmethod
    def _renewed(copy: Path) -> bool:
        with contextlib.suppress(OSError):
            os.utime(copy)
            return True
        return False

    def _forget_old(self) -> None:
        oldest = time.time() - _KEPT_DAYS * DAY_SECONDS
        for file in self._folder.iterdir():
            with contextlib.suppress(OSError):
                if file.stat().st_mtime < oldest:
                    file.unlink()


def _stamp(location: str) -> str:
    try:
        return str(stamp_of(os.lstat(location)))
    except OSError:
        return ""
