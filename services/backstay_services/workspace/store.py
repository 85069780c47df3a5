"""A content-addressed store. It checks everything that it is given, and names whatever it lacks."""

import json
import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from backstay.common.errors import BackstayError, Code
from backstay.common.manifest import Hashes, Manifest, difference
from backstay.common.settings import SnapshotLimits
from backstay.common.snapshots import content_hash, is_safe_path

from ..runtime import calls, metrics
from ..runtime.caches import DiskCache, Recent
from ..runtime.quota import Usage

RECEIVED = metrics.counter("backstay_synced_bytes", "Compressed files that clients sent.")
_HASH = re.compile("[0-9a-f]{64}")
_KEPT_MANIFESTS = 32
# An edit is stored as a delta, and a whole manifest once the chain of deltas is this long.
_LONGEST_CHAIN = 64
_BATCH_BYTES = 8_000_000
_BLOBS_PER_READ = 50
# The list must fit in a gRPC trailer; the client hears of the rest in its next round.
_MOST_MISSING_NAMED = 50_000


@dataclass(frozen=True)
class Delta:
    id: str
    base: str
    changed: Hashes
    removed: list[str]


class _Stored(NamedTuple):
    manifest: Manifest
    # The number of deltas between it and a whole manifest.
    depth: int


def _lacking(snapshots: Collection[str] = (), blobs: Collection[str] = ()) -> BackstayError:
    details = {"snapshots": list(snapshots), "blobs": list(blobs)[:_MOST_MISSING_NAMED]}
    return BackstayError(Code.SYNC_NEEDED, "The stack lacks part of this snapshot; send what is listed.", details)


class Store:
    def __init__(self, folder: Path) -> None:
        self._limits = SnapshotLimits.load()
        self._blobs = DiskCache(folder / "blobs.db")
        self._snapshots = DiskCache(folder / "snapshots.db")
        self._manifests: Recent[str, _Stored] = Recent(_KEPT_MANIFESTS)
        self._usage = Usage("files", "Leave folders out with .backstayignore")
        # By user, the snapshots that they sent last.
        self._in_use: dict[str, list[str]] = {}

    def put(self, deltas: Sequence[Delta], blobs: Mapping[str, bytes]) -> None:
        for delta in deltas:
            self._put_snapshot(delta)
        if deltas:
            self._in_use[calls.current().user] = [delta.id for delta in deltas]
        self._put_blobs(blobs)
        if missing := self._blobs.missing(digest for delta in deltas for digest in delta.changed.values()):
            raise _lacking(blobs=missing)

    def delta(self, snapshot: str, base: str) -> Delta:
        if (found := self._find(snapshot)) is None:
            raise _lacking(snapshots=[snapshot])
        known = self._find(base) if base else None
        return Delta(snapshot, base if known else "", *difference(known.manifest if known else {}, found.manifest))

    def hashes(self, snapshot: str, paths: Sequence[str]) -> dict[str, str]:
        if (found := self._find(snapshot)) is None:
            raise _lacking(snapshots=[snapshot])
        return {path: digest for path in paths if (digest := found.manifest.get(path))}

    def blobs(self, hashes: Sequence[str]) -> dict[str, bytes]:
        """The first of these blobs, as many as make a batch."""
        batch: dict[str, bytes] = {}
        size = 0
        for start in range(0, len(hashes), _BLOBS_PER_READ):
            wanted = hashes[start : start + _BLOBS_PER_READ]
            found = self._blobs.get_many(wanted)
            if len(found) < len(set(wanted)):
                raise _lacking(snapshots=self._holding(set(wanted) - found.keys()), blobs=self._blobs.missing(hashes))
            # One at a time, as fifty jars could be more than a message holds.
            for digest in wanted:
                batch[digest] = found[digest]
                if (size := size + len(found[digest])) > _BATCH_BYTES:
                    return batch
        return batch

    def _holding(self, hashes: set[str]) -> list[str]:
        """Naming the snapshots too makes the client send them whole, and so learn of every lost blob at once."""
        return [key for key, (manifest, _) in self._manifests.items() if not hashes.isdisjoint(manifest.values())]

    def _put_blobs(self, blobs: Mapping[str, bytes]) -> None:
        """A user at their quota loses the files that they are not working on, and not anyone else's."""
        limit = max(self._limits.max_file_bytes, self._limits.max_package_file_bytes)
        for digest, packed in blobs.items():
            unpacker = zlib.decompressobj()
            try:
                data = unpacker.decompress(packed, limit + 1)
            except zlib.error:
                data = b""
            if len(data) > limit:
                advice = "Give client and stack the same BACKSTAY_MAX_FILE_BYTES and BACKSTAY_MAX_PACKAGE_FILE_BYTES."
                raise BackstayError(Code.TOO_LARGE, f"A file is larger than {limit:,} bytes. {advice}")
            if not unpacker.eof or content_hash(data) != digest:
                message = f"The blob {digest[:64]} is not zlib data with that SHA-256; hash it before compressing."
                raise BackstayError(Code.INVALID_ARGUMENT, message)
        user, size = calls.current().user, sum(map(len, blobs.values()))
        if not self._usage.fits(size, lambda: self._blobs.size_of(user) + size):
            manifests = [found.manifest for snapshot in self._in_use.get(user, ()) if (found := self._find(snapshot))]
            self._blobs.keep_only(user, {digest for manifest in manifests for digest in manifest.values()})
            self._usage.require(size, lambda: self._blobs.size_of(user) + size)
        self._blobs.put_many(blobs, user)
        RECEIVED().inc(size)

    def _put_snapshot(self, delta: Delta) -> None:
        for path, digest in delta.changed.items():
            if not is_safe_path(path) or not _HASH.fullmatch(digest):
                advice = "Paths are relative, at most 100 deep, without `..` or `.git`; hashes are SHA-256 in hex."
                raise BackstayError(Code.INVALID_ARGUMENT, f"The manifest entry {path[:200]!r} is refused. {advice}")
        base = self._find(delta.base) if delta.base else _Stored(Manifest(), -1)
        if base is None:
            raise _lacking(snapshots=[delta.base])
        manifest = base.manifest.edited(delta.changed, delta.removed)
        if len(manifest) > self._limits.max_files:
            message = f"The snapshot has more than {self._limits.max_files:,} files; raise BACKSTAY_MAX_FILES."
            raise BackstayError(Code.TOO_LARGE, message)
        if manifest.id != delta.id:
            raise BackstayError(Code.INVALID_ARGUMENT, "The snapshot's id is not the hash of its manifest.")
        if clashes := manifest.clashes_since(base.manifest):
            raise BackstayError(Code.INVALID_ARGUMENT, f"The manifest has {min(clashes)!r} as a file and a folder.")
        # Storing a known snapshot again could make it its own ancestor.
        if self._find(delta.id) is None:
            depth = (base.depth + 1) % _LONGEST_CHAIN
            stored = delta if depth else Delta(delta.id, "", manifest.flat(), [])
            self._snapshots.put_many({delta.id: json.dumps(vars(stored)).encode()})
            self._manifests.put(delta.id, _Stored(manifest, depth))

    def _find(self, snapshot: str) -> _Stored | None:
        if known := self._manifests.get(snapshot):
            return known
        chain: list[Delta] = []
        link = snapshot
        while link or not chain:
            if len(chain) > _LONGEST_CHAIN or (stored := self._snapshots.get(link)) is None:
                return None
            chain.append(Delta(**json.loads(stored)))
            link = chain[-1].base
        manifest = Manifest()
        for delta in reversed(chain):
            manifest = manifest.edited(delta.changed, delta.removed)
        return self._manifests.put(snapshot, _Stored(manifest, len(chain) - 1))
