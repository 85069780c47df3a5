"""A snapshot on the client: its manifest, and the means to read any blob that the stack asks for."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence

from ..common.manifest import Manifest
from ..common.snapshots import content_hash

# Given hashes, returns those contents that can still be had.
Reader = Callable[[Sequence[str]], dict[str, bytes]]


class Snapshot:
    def __init__(self, manifest: Manifest, read: Reader) -> None:
        self.manifest = manifest
        self.read = read

    @property
    def id(self) -> str:
        return self.manifest.id

    @functools.cached_property
    def paths(self) -> dict[str, str]:
        """One path for each hash."""
        return {digest: path for path, digest in self.manifest.items()}

    @classmethod
    def on_disk(cls, manifest: Manifest, locate: Callable[[str], str], edited: Iterable[str] = ()) -> "Snapshot":
        """The `edited` files are the likeliest to be asked for, and are found without going through the manifest."""
        recent = {manifest[path]: path for path in edited}

        def read(hashes: Sequence[str]) -> dict[str, bytes]:
            found = {}
            for digest in hashes:
                try:
                    with open(locate(recent.get(digest) or snapshot.paths[digest]), "rb", buffering=0) as file:
                        data = file.read()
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

        return Snapshot(self.manifest.edited(hashes), read)


class Baseline(Snapshot):
    """`gaps` has each source file that differs from the working tree's but cannot be compared with it, and why."""

    def __init__(self, manifest: Manifest, read: Reader, gaps: dict[str, str]) -> None:
        super().__init__(manifest, read)
        self.gaps = gaps
