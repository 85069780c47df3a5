"""Reads snapshots and blobs from the workspace service."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import grpc

from backstay.common.snapshots import Manifest, apply_difference
from backstay_proto.v1 import workspace_pb2

from . import calls, wire
from .caches import Recent
from .settings import addresses

_KEPT_MANIFESTS = 24
_HASHES_PER_CALL = 2000


class Snapshots:
    """Its methods raise `sync_needed` for what the stack has forgotten; let that reach the client, which resends."""

    def __init__(self) -> None:
        channel = grpc.insecure_channel(addresses("workspace")[0], wire.CHANNEL_OPTIONS)
        self._stubs = {method: wire.stub(channel, "workspace", method) for method in ("GetSnapshot", "GetBlobs")}
        self._manifests: Recent[str, Manifest] = Recent(_KEPT_MANIFESTS)

    def manifest(self, snapshot: str, near: str = "") -> Manifest:
        """`near` names a similar snapshot that was read before, so that only the difference travels."""
        if not snapshot:
            return {}
        if (known := self._manifests.get(snapshot)) is not None:
            return known
        base = self._manifests.get(near) or {}
        delta = self._call("GetSnapshot", workspace_pb2.GetSnapshotRequest(id=snapshot, base=near if base else ""))
        return self._manifests.put(snapshot, apply_difference(base if delta.base else {}, delta.changed, delta.removed))

    def blobs(self, hashes: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Yield each hash once with its content, holding only one batch in memory."""
        wanted = list(dict.fromkeys(hashes))
        while wanted:
            batch = self._call("GetBlobs", workspace_pb2.GetBlobsRequest(hashes=wanted[:_HASHES_PER_CALL])).blobs
            yield from ((digest, zlib.decompress(batch[digest])) for digest in wanted[: len(batch)])
            del wanted[: len(batch)]

    def blob(self, digest: str) -> bytes:
        return next(self.blobs([digest]))[1]

    def _call(self, method: str, request: Any) -> Any:
        call = calls.current()
        try:
            return self._stubs[method](request, timeout=call.remaining(), metadata=wire.metadata("workspace", call))
        except grpc.RpcError as failure:
            raise wire.error_from("workspace", failure) from None
