"""Reads snapshots and blobs from the workspace service."""

import functools
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import grpc

from backstay.common.errors import BackstayError, Code
from backstay.common.manifest import Manifest
from backstay_proto.v1 import workspace_pb2

from . import calls, wire
from .caches import Recent
from .replicas import Replicas

_KEPT_MANIFESTS = 24
_HASHES_PER_CALL = 2000


class Snapshots:
    """Its methods raise `sync_needed` for what the stack has forgotten; let that reach the client, which resends."""

    def __init__(self) -> None:
        self._replicas = Replicas("workspace")
        self._manifests: Recent[str, Manifest] = Recent(_KEPT_MANIFESTS)

    def manifest(self, snapshot: str, near: str = "") -> Manifest:
        """`near` names a similar snapshot that was read before, so that only the difference travels."""
        if not snapshot:
            return Manifest()
        if (known := self._manifests.get(snapshot)) is not None:
            return known
        base = self._manifests.get(near) or Manifest()
        delta = self._call("GetSnapshot", workspace_pb2.GetSnapshotRequest(id=snapshot, base=near if base else ""))
        return self._manifests.put(snapshot, (base if delta.base else Manifest()).edited(delta.changed, delta.removed))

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
        """The gateway stores a user's files on the first of their replicas that is up; the others may have them too."""
        call = calls.current()
        self._replicas.wait(call.remaining())
        errors: list[BackstayError] = []
        for address in self._replicas.for_key(call.user):
            try:
                stub = wire.stub(_channel(address), "workspace", method)
                return stub(request, timeout=call.remaining(), metadata=wire.metadata("workspace", call))
            except grpc.RpcError as failure:
                errors.append(wire.error_from("workspace", failure))
        # An error of a replica that is up, such as `sync_needed`, says more than that another is down.
        raise min(errors, key=lambda error: error.code == Code.UNAVAILABLE)


@functools.lru_cache(maxsize=32)
def _channel(address: str) -> grpc.Channel:
    return grpc.insecure_channel(address, wire.CHANNEL_OPTIONS)
