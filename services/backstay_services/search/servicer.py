"""SearchService: converts requests for the engine, and its answers back."""

from backstay_proto.v1 import search_pb2 as pb

from ..runtime.settings import cache_folder
from ..runtime.snapshots import Snapshots
from ..runtime.wire import message_from, tree_from
from .engine import Query, SearchEngine, chunks_by_language, mode_of


def _query(request: pb.SearchRequest | pb.FindRelatedRequest) -> Query:
    return Query(request.top_k, request.max_snippet_lines, request.filter_languages, request.filter_paths)


class SearchServicer:
    def __init__(self) -> None:
        self._engine = SearchEngine(cache_folder("search"), Snapshots())

    def search(self, request: pb.SearchRequest) -> pb.SearchResponse:
        found = self._engine.search(tree_from(request.tree), request.query, request.content, _query(request))
        return message_from(pb.SearchResponse, found, snapshot=request.tree.snapshot)

    def find_related(self, request: pb.FindRelatedRequest) -> pb.SearchResponse:
        found = self._engine.related(tree_from(request.tree), request.file_path, request.line, _query(request))
        return message_from(pb.SearchResponse, found, snapshot=request.tree.snapshot)

    def stats(self, request: pb.IndexRequest, *, afresh: bool = False) -> pb.IndexStats:
        index = self._engine.index(tree_from(request.tree), "code", afresh=afresh)
        return pb.IndexStats(
            files=len(index.files),
            chunks=int(index.live.sum()),
            languages=chunks_by_language(index),
            mode=mode_of(index.model),
            snapshot=request.tree.snapshot,
        )

    def reindex(self, request: pb.IndexRequest) -> pb.IndexStats:
        return self.stats(request, afresh=True)

    def status(self, request: pb.SearchStatusRequest) -> pb.SearchStatus:
        model = self._engine.models.get()
        indexes = [
            pb.SearchStatus.Index(
                repository=held.label, content=content, files=len(held.index.files), chunks=int(held.index.live.sum())
            )
            for content, held in self._engine.held()
        ]
        note = None if model else self._engine.keyword_note()
        return pb.SearchStatus(mode=mode_of(model), model=self._engine.models.name, note=note, indexes=indexes)
