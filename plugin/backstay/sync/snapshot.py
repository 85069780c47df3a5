"""A snapshot on the client: its manifest, and the means to read any blob that the stack asks for."""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..common.snapshots import Manifest, apply_difference, content_hash, recently_edited, snapshot_id

# Given hashes, returns those contents that can still be had.
Reader = Callable[[Sequence[str]], dict[str, bytes]]


class Snapshot:
    def __init__(self, manifest: Manifest, read: Reader) -> None:
        self.manifest = manifest
        self.read = read

    @functools.cached_property
    def id(self) -> str:
        return snapshot_id(self.manifest)

    @functools.cached_property
    def paths(self) -> dict[str, str]:
        """One path for each hash."""
        return {digest: path for path, digest in self.manifest.items()}

    @classmethod
    def on_disk(cls, manifest: Manifest, locate: Callable[[str], str]) -> "Snapshot":
        def read(hashes: Sequence[str]) -> dict[str, bytes]:
            found, recent = {}, {manifest[path]: path for path in recently_edited(manifest)}
            for digest in hashes:
                try:
                    data = Path(locate(recent.get(digest) or snapshot.paths[digest])).read_bytes()
                except (KeyError, OSError):
                    continue
                if content_hash(data) == digest:
                    found[digest] = data
            return found

        snapshot = cls(manifest, read)
        return snapshot

    def with_files(self, files: Mapping[str, bytes]) -> "Snapshot":
        """This snapshot with some files added or replaced by text that is on no disk."""
        hashes = {path: content_hash(data) for path, data in files.items()}
        held = {hashes[path]: data for path, data in files.items()}
        underneath = self.read

        def read(wanted: Sequence[str]) -> dict[str, bytes]:
            return underneath([d for d in wanted if d not in held]) | {d: held[d] for d in wanted if d in held}

        return Snapshot(apply_difference(self.manifest, hashes), read)
