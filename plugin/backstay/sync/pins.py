"""Named snapshots of the working tree, such as the tree as a turn began. They outlive the process and the stack."""

import contextlib
import marshal
import os
import time
from collections.abc import Sequence
from pathlib import Path

from ..common.errors import BackstayError, Code
from ..common.files import write_atomically
from ..common.manifest import Manifest
from ..common.snapshots import content_hash
from ..common.units import DAY_SECONDS
from .baseline import Baselines
from .snapshot import Snapshot
from .upload import TreeChanged

PREFIX = "pin:"
_KEPT_DAYS = 7
_READ_AT_ONCE = 128


class LostPin(BackstayError):
    def __init__(self, name: str) -> None:
        advice = f"Pins last {_KEPT_DAYS} days; make one with pin_baseline, or compare with HEAD."
        super().__init__(Code.NOT_FOUND, f"The pinned baseline {name[:80]!r} is lost or was never made. {advice}")


class Pins:
    """A pin is a manifest, the commit that has most of its files, and a copy of each of the others."""

    def __init__(self, folder: Path, baselines: Baselines) -> None:
        self._folder = folder
        self._baselines = baselines
        # The pin that was read last, as saved and unpacked: each edit of a turn is compared with the same one.
        self._latest: tuple[bytes, Manifest, str | None, list[str]] | None = None

    def _file(self, name: str) -> Path:
        return self._folder / f"{content_hash(name.encode())}.pin"

    def save(self, name: str, current: Snapshot) -> None:
        tree_id = self._baselines.tree_id("HEAD")
        committed = self._baselines.at(tree_id, current) if tree_id else None
        in_git = (
            {d for p, d in committed.manifest.items() if not self._baselines.is_borrowed(p)} if committed else set()
        )
        own = sorted(set(current.manifest.values()) - in_git)
        wanted = [digest for digest in own if not self._renewed(self._folder / digest)]
        for start in range(0, len(wanted), _READ_AT_ONCE):
            batch = wanted[start : start + _READ_AT_ONCE]
            if len(blobs := current.read(batch)) < len(batch):
                raise TreeChanged
            for digest, data in blobs.items():
                write_atomically(self._folder / digest, data)
        write_atomically(self._file(name), marshal.dumps((current.manifest.flat(), tree_id, own)))
        self._forget_old()

    def load(self, name: str, current: Snapshot) -> Snapshot:
        try:
            saved = self._file(name).read_bytes()
            if self._latest is None or self._latest[0] != saved:
                files, tree_id, own = marshal.loads(saved)
                self._latest = saved, current.manifest.moved_to(files), tree_id, own
        except (OSError, ValueError, TypeError, EOFError):
            raise LostPin(name) from None
        _, manifest, tree_id, own = self._latest
        copies = Snapshot.on_disk(Manifest.of({digest: digest for digest in own}), lambda d: str(self._folder / d))

        def read(wanted: Sequence[str]) -> dict[str, bytes]:
            mine = [digest for digest in wanted if digest in snapshot.paths]
            found = copies.read(mine) | current.read(mine)
            if tree_id and (missing := [digest for digest in mine if digest not in found]):
                with contextlib.suppress(BackstayError):
                    committed = self._baselines.at(tree_id, current)
                    found |= committed.read(missing) if committed else {}
            # What the working tree should have, it is asked for again after another scan.
            if any(digest not in found and digest not in current.paths for digest in mine):
                raise LostPin(name)
            return found

        snapshot = Snapshot(manifest, read)
        return snapshot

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
