"""One checkout: its scanners, what the stack is believed to have of it, and both kept between processes."""

import contextlib
import functools
import marshal
import socket
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..common.files import write_atomically
from ..common.manifest import Hashes, Manifest
from ..common.settings import ClientSettings, SnapshotLimits
from ..common.snapshots import content_hash
from ..common.version import VERSION
from .baseline import Baselines
from .dependencies import Dependencies
from .fingerprints import Fingerprint
from .names import portable
from .pins import PREFIX, Pins
from .project import project_at
from .snapshot import Baseline, Snapshot
from .tree import WorkingTree

_KEPT_WORKSPACES = 16
# Raise it when a fingerprint comes to hold more, as when an ecosystem is added.
_SCAN_FORMAT = 3
# Saving costs as much as the tree is large, so a long-lived process saves only now and then.
_SAVE_EVERY = 50
_open: dict[tuple[Path, Path, ClientSettings, SnapshotLimits], "Workspace"] = {}
_open_lock = threading.Lock()


def workspace_at(root: Path, home: Path, settings: ClientSettings) -> "Workspace":
    key = (root, home, settings, SnapshotLimits.load())
    with _open_lock:
        _open[key] = workspace = _open.pop(key, None) or Workspace(root, home, settings)
        if len(_open) > _KEPT_WORKSPACES:
            del _open[next(iter(_open))]
    return workspace


class Workspace:
    def __init__(self, root: Path, home: Path, settings: ClientSettings) -> None:
        self.id = content_hash(f"{socket.gethostname()}\0{root}".encode(errors="backslashreplace"))[:24]
        self.lock = threading.Lock()
        self._cache = home / "scans" / self.id
        self._format = (VERSION, _SCAN_FORMAT, SnapshotLimits.load().max_file_bytes)
        files, packages, sent = self._load()
        self.tree = WorkingTree(root, files, settings.max_tree_bytes)
        self.dependencies = Dependencies(self.tree, packages, settings)
        self.baselines = Baselines(self.tree)
        self._pins = Pins(home / "pins" / self.id, self.tree, self.baselines)
        # By role (snapshot, dependencies, baseline): the id and manifest that the stack last took.
        self.sent = sent
        self._changes = 0

    @functools.cached_property
    def identity(self) -> dict[str, str]:
        """What the stack knows it by, and shows it under."""
        label = portable(str(self.tree.root)).encode(errors="replace").decode()
        return {"workspace": self.id, "label": label, "project": project_at(self.tree.root).keys[0]}

    def baseline(self, name: str, current: Snapshot) -> Baseline | None:
        """A git revision or a pin; None when there is nothing to compare with."""
        if name.startswith(PREFIX):
            return self._pins.load(name.removeprefix(PREFIX), current)
        return self.baselines.at(name, current)

    def pin(self, name: str) -> Snapshot:
        with self.lock:
            is_first_scan, snapshot = not self.tree.files, self.tree.scan()
            self._pins.save(name, snapshot)
            # A hook is a new process each time, and would read every file again.
            if is_first_scan:
                self._save()
        return snapshot

    def derive_pin(self, name: str, start: str, paths: Sequence[str]) -> Manifest:
        with self.lock:
            return self._pins.derive(name, start, paths, self.tree.scan())

    def mark_sent(self, snapshots: Mapping[str, tuple[str, Hashes]]) -> None:
        with self.lock:
            new_roles = snapshots.keys() - self.sent.keys()
            if all(self.sent.get(role, ("",))[0] == sent[0] for role, sent in snapshots.items()):
                return
            self.sent = {**self.sent, **snapshots}
            if new_roles or self._changes % _SAVE_EVERY == 0:
                self._save()
            self._changes += 1

    def _load(self) -> tuple[dict[str, Fingerprint], dict[str, Fingerprint], dict[str, tuple[str, Hashes]]]:
        try:
            saved_format, *tables, sent = marshal.loads(self._cache.read_bytes())
            if saved_format == self._format:
                files, packages = ({path: Fingerprint._make(row) for path, row in table.items()} for table in tables)
                return files, packages, sent
        except (OSError, ValueError, TypeError, EOFError, AttributeError):
            pass  # It is only a cache.
        return {}, {}, {}

    def _save(self) -> None:
        tables = (
            {p: tuple(known) for p, known in table.items()} for table in (self.tree.files, self.dependencies.files)
        )
        sent = {role: (snapshot, dict(manifest.items())) for role, (snapshot, manifest) in self.sent.items()}
        with contextlib.suppress(OSError):
            write_atomically(self._cache, marshal.dumps((self._format, *tables, sent)))
