"""WorkspaceService: converts requests for the store, and its answers back."""

from backstay_proto.v1 import workspace_pb2 as pb

from ..runtime.settings import cache_folder
from .store import Delta, Store


class WorkspaceServicer:
    def __init__(self) -> None:
        self._store = Store(cache_folder("workspace"))

    def put(self, request: pb.PutRequest) -> pb.PutResponse:
        deltas = [Delta(d.id, d.base, dict(d.changed), list(d.removed)) for d in request.snapshots]
        self._store.put(deltas, request.blobs)
        return pb.PutResponse()

    def get_snapshot(self, request: pb.GetSnapshotRequest) -> pb.SnapshotDelta:
        return pb.SnapshotDelta(**vars(self._store.delta(request.id, request.base)))

    def get_hashes(self, request: pb.GetHashesRequest) -> pb.GetHashesResponse:
        return pb.GetHashesResponse(hashes=self._store.hashes(request.snapshot, request.paths))

    def get_blobs(self, request: pb.GetBlobsRequest) -> pb.GetBlobsResponse:
        return pb.GetBlobsResponse(blobs=self._store.blobs(request.hashes))
