"""Sends a call with its snapshots, and then whatever the stack says that it lacks."""

import base64
import zlib
from collections.abc import Iterator, Sequence

from ..common.catalog import Json
from ..common.errors import BackstayError, Code
from ..common.manifest import Hashes, difference
from .sender import Sender
from .snapshot import Snapshot

_INLINE_FILES = 32
_INLINE_BYTES = 1_000_000
_BATCH_BYTES = 4_000_000
_READ_AT_ONCE = 128
_ROUNDS = 12


class TreeChanged(Exception):
    """A file changed between the scan and its upload."""


def _pack(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


class Upload:
    def __init__(self, client: Sender, snapshots: dict[str, Snapshot], deadline: float) -> None:
        self._client = client
        self._snapshots = snapshots
        self._deadline = deadline

    def post(self, path: str, body: Json, sent: dict[str, tuple[str, Hashes]]) -> Json:
        """`sent` is what the stack is believed to have, by role."""
        blobs: dict[str, str] | None = None
        for _ in range(_ROUNDS):
            deltas = list(self._deltas(sent))
            blobs = self._inline(deltas) if blobs is None else blobs
            sync = {"_sync": {"snapshots": deltas, "blobs": blobs}} if deltas else {}
            try:
                return self._client.post(path, body | sync, self._deadline)
            except BackstayError as error:
                if error.code != Code.SYNC_NEEDED:
                    raise
                forgotten, blobs = error.details.get("snapshots", ()), {}
                sent = {role: known for role, known in sent.items() if known[0] not in forgotten}
                self._send_blobs(error.details.get("blobs", ()))
        advice = "Check its free disk space and BACKSTAY_CACHE_BYTES."
        raise BackstayError(Code.UNAVAILABLE, f"The stack keeps losing the files that it is sent. {advice}")

    def _deltas(self, sent: dict[str, tuple[str, Hashes]]) -> Iterator[Json]:
        known = {snapshot_id for snapshot_id, _ in sent.values()}
        for role, snapshot in self._snapshots.items():
            if snapshot.id not in known:
                known.add(snapshot.id)
                current = self._snapshots["snapshot"]
                base, manifest = sent.get(role) or ((current.id, current.manifest) if role == "baseline" else ("", {}))
                changed, removed = difference(manifest, snapshot.manifest)
                yield {"id": snapshot.id, "base": base, "changed": changed, "removed": removed}

    def _inline(self, deltas: list[Json]) -> dict[str, str]:
        """A small edit travels with the call, which saves two round trips."""
        hashes = list({digest for delta in deltas for digest in delta["changed"].values()})
        blobs = self._read(hashes) if 0 < len(hashes) <= _INLINE_FILES else {}
        small = sum(map(len, blobs.values())) <= _INLINE_BYTES
        return {digest: _pack(data) for digest, data in blobs.items()} if small else {}

    def _read(self, hashes: Sequence[str]) -> dict[str, bytes]:
        """Only files of this call's snapshots can be read, whatever the stack asks for."""
        found: dict[str, bytes] = {}
        for snapshot in self._snapshots.values():
            if missing := [digest for digest in hashes if digest not in found]:
                found |= snapshot.read(missing)
        if len(found) < len(hashes):
            raise TreeChanged
        return found

    def _send_blobs(self, hashes: Sequence[str]) -> None:
        from concurrent.futures import ThreadPoolExecutor  # Few calls come this far, and it is slow to import.

        done, batches = 0, self._batches(hashes)

        def next_batch() -> dict[str, str]:
            return next(batches, {})

        # The next batch is read and packed while the stack stores this one.
        with ThreadPoolExecutor(1) as packer:
            upcoming = packer.submit(next_batch)
            while batch := upcoming.result():
                upcoming = packer.submit(next_batch)
                self._client.post("/v1/sync", {"blobs": batch}, self._deadline)
                done += len(batch)
                self._client.on_progress("Sending files", done, len(hashes))

    def _batches(self, hashes: Sequence[str]) -> Iterator[dict[str, str]]:
        batch: dict[str, str] = {}
        size = 0
        for start in range(0, len(hashes), _READ_AT_ONCE):
            for digest, data in self._read(hashes[start : start + _READ_AT_ONCE]).items():
                batch[digest] = _pack(data)
                size += len(batch[digest])
                if size > _BATCH_BYTES:
                    yield batch
                    batch, size = {}, 0
        yield batch
