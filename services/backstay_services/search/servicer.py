"""SearchService: converts requests for the engine, and its answers back."""

from typing import TYPE_CHECKING

from backstay_proto.v1 import search_pb2 as pb
from backstay_proto.v1 import workspace_pb2

from ..runtime.caches import once
from ..runtime.settings import cache_folder
from ..runtime.snapshots import Snapshots
from ..runtime.wire import message_from, tree_from
from .query import Query

if TYPE_CHECKING:
    from .engine import SearchEngine


def _query(request: pb.SearchRequest | pb.FindRelatedRequest) -> Query:
    return Query(request.top_k, request.max_snippet_lines, request.filter_languages, request.filter_paths)


class SearchServicer:
    _loaded: "SearchEngine | None" = None

    @once
    def _engine(self) -> "SearchEngine":
        # semble and numpy take a second and 60 MB, which a stack that never searches need not pay.
        from .engine import SearchEngine

        self._loaded = SearchEngine(cache_folder("search"), Snapshots())
        return self._loaded

    def peek(self, request: workspace_pb2.PeekRequest) -> workspace_pb2.IndexProgress:
        if self._loaded is None:
            return workspace_pb2.IndexProgress(state="idle")
        return message_from(workspace_pb2.IndexProgress, self._loaded.peek(tree_from(request.tree)))

    def search(self, request: pb.SearchRequest) -> pb.SearchResponse:
        found = self._engine().search(tree_from(request.tree), request.query, request.content, _query(request))
        return message_from(pb.SearchResponse, found, snapshot=request.tree.snapshot)

    def places(self, request: pb.SearchRequest) -> pb.PlacesResponse:
        found = self._engine().places(tree_from(request.tree), request.query, _query(request))
        return message_from(pb.PlacesResponse, found)

    def rerank(self, request: pb.RerankRequest) -> pb.RerankResponse:
        return pb.RerankResponse(leads=self._engine().reranker.leads(request.query, request.passages))

    def find_related(self, request: pb.FindRelatedRequest) -> pb.SearchResponse:
        found = self._engine().related(tree_from(request.tree), request.file_path, request.line, _query(request))
        return message_from(pb.SearchResponse, found, snapshot=request.tree.snapshot)

    def stats(self, request: pb.IndexRequest, *, afresh: bool = False) -> pb.IndexStats:
        index = self._engine().index(tree_from(request.tree), "code", afresh=afresh)
        return pb.IndexStats(
            files=index.count_files(),
            chunks=int(index.live.sum()),
            languages=index.chunks_by_language(),
            mode=index.mode,
            snapshot=request.tree.snapshot,
        )

    def warm_up(self, request: pb.IndexRequest) -> pb.SearchWarmUpResponse:
        self._engine().index(tree_from(request.tree), "code")
        return pb.SearchWarmUpResponse(snapshot=request.tree.snapshot)

    def reindex(self, request: pb.IndexRequest) -> pb.IndexStats:
        return self.stats(request, afresh=True)

    def status(self, request: pb.SearchStatusRequest) -> pb.SearchStatus:
        model = self._engine().loader.get()
        indexes = [
            pb.SearchStatus.Index(
                repository=held.label,
                content=content,
                files=held.index.count_files(),
                chunks=int(held.index.live.sum()),
            )
            for content, held in self._engine().held()
        ]
        note = None if model else self._engine().keyword_note()
        return pb.SearchStatus(
            mode="hybrid" if model else "keyword", model=self._engine().loader.name, note=note, indexes=indexes
        )
