from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import workspace_pb2 as _workspace_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SearchRequest(_message.Message):
    __slots__ = ("tree", "query", "repo", "top_k", "max_snippet_lines", "filter_languages", "filter_paths", "content", "dependency")
    TREE_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    TOP_K_FIELD_NUMBER: _ClassVar[int]
    MAX_SNIPPET_LINES_FIELD_NUMBER: _ClassVar[int]
    FILTER_LANGUAGES_FIELD_NUMBER: _ClassVar[int]
    FILTER_PATHS_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    DEPENDENCY_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    query: str
    repo: str
    top_k: int
    max_snippet_lines: int
    filter_languages: _containers.RepeatedScalarFieldContainer[str]
    filter_paths: _containers.RepeatedScalarFieldContainer[str]
    content: str
    dependency: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., query: _Optional[str] = ..., repo: _Optional[str] = ..., top_k: _Optional[int] = ..., max_snippet_lines: _Optional[int] = ..., filter_languages: _Optional[_Iterable[str]] = ..., filter_paths: _Optional[_Iterable[str]] = ..., content: _Optional[str] = ..., dependency: _Optional[str] = ...) -> None: ...

class FindRelatedRequest(_message.Message):
    __slots__ = ("tree", "file_path", "line", "repo", "top_k", "max_snippet_lines", "filter_languages", "filter_paths")
    TREE_FIELD_NUMBER: _ClassVar[int]
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    TOP_K_FIELD_NUMBER: _ClassVar[int]
    MAX_SNIPPET_LINES_FIELD_NUMBER: _ClassVar[int]
    FILTER_LANGUAGES_FIELD_NUMBER: _ClassVar[int]
    FILTER_PATHS_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    file_path: str
    line: int
    repo: str
    top_k: int
    max_snippet_lines: int
    filter_languages: _containers.RepeatedScalarFieldContainer[str]
    filter_paths: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., file_path: _Optional[str] = ..., line: _Optional[int] = ..., repo: _Optional[str] = ..., top_k: _Optional[int] = ..., max_snippet_lines: _Optional[int] = ..., filter_languages: _Optional[_Iterable[str]] = ..., filter_paths: _Optional[_Iterable[str]] = ...) -> None: ...

class SearchResponse(_message.Message):
    __slots__ = ("results", "mode", "note", "snapshot")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[SearchHit]
    mode: str
    note: str
    snapshot: str
    def __init__(self, results: _Optional[_Iterable[_Union[SearchHit, _Mapping]]] = ..., mode: _Optional[str] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class PlacesResponse(_message.Message):
    __slots__ = ("results", "keyword_hits", "note", "reranker")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    KEYWORD_HITS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    RERANKER_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[SearchHit]
    keyword_hits: _containers.RepeatedCompositeFieldContainer[SearchHit]
    note: str
    reranker: str
    def __init__(self, results: _Optional[_Iterable[_Union[SearchHit, _Mapping]]] = ..., keyword_hits: _Optional[_Iterable[_Union[SearchHit, _Mapping]]] = ..., note: _Optional[str] = ..., reranker: _Optional[str] = ...) -> None: ...

class RerankRequest(_message.Message):
    __slots__ = ("query", "passages")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    PASSAGES_FIELD_NUMBER: _ClassVar[int]
    query: str
    passages: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, query: _Optional[str] = ..., passages: _Optional[_Iterable[str]] = ...) -> None: ...

class RerankResponse(_message.Message):
    __slots__ = ("leads",)
    LEADS_FIELD_NUMBER: _ClassVar[int]
    leads: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, leads: _Optional[_Iterable[float]] = ...) -> None: ...

class SearchHit(_message.Message):
    __slots__ = ("file_path", "start_line", "end_line", "language", "score", "snippet")
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    START_LINE_FIELD_NUMBER: _ClassVar[int]
    END_LINE_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SNIPPET_FIELD_NUMBER: _ClassVar[int]
    file_path: str
    start_line: int
    end_line: int
    language: str
    score: float
    snippet: str
    def __init__(self, file_path: _Optional[str] = ..., start_line: _Optional[int] = ..., end_line: _Optional[int] = ..., language: _Optional[str] = ..., score: _Optional[float] = ..., snippet: _Optional[str] = ...) -> None: ...

class IndexRequest(_message.Message):
    __slots__ = ("tree", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., repo: _Optional[str] = ...) -> None: ...

class SearchWarmUpResponse(_message.Message):
    __slots__ = ("snapshot",)
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    snapshot: str
    def __init__(self, snapshot: _Optional[str] = ...) -> None: ...

class IndexStats(_message.Message):
    __slots__ = ("files", "chunks", "languages", "mode", "snapshot")
    class LanguagesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    FILES_FIELD_NUMBER: _ClassVar[int]
    CHUNKS_FIELD_NUMBER: _ClassVar[int]
    LANGUAGES_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    files: int
    chunks: int
    languages: _containers.ScalarMap[str, int]
    mode: str
    snapshot: str
    def __init__(self, files: _Optional[int] = ..., chunks: _Optional[int] = ..., languages: _Optional[_Mapping[str, int]] = ..., mode: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class SearchStatusRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SearchStatus(_message.Message):
    __slots__ = ("mode", "model", "note", "indexes")
    class Index(_message.Message):
        __slots__ = ("repository", "content", "files", "chunks")
        REPOSITORY_FIELD_NUMBER: _ClassVar[int]
        CONTENT_FIELD_NUMBER: _ClassVar[int]
        FILES_FIELD_NUMBER: _ClassVar[int]
        CHUNKS_FIELD_NUMBER: _ClassVar[int]
        repository: str
        content: str
        files: int
        chunks: int
        def __init__(self, repository: _Optional[str] = ..., content: _Optional[str] = ..., files: _Optional[int] = ..., chunks: _Optional[int] = ...) -> None: ...
    MODE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    INDEXES_FIELD_NUMBER: _ClassVar[int]
    mode: str
    model: str
    note: str
    indexes: _containers.RepeatedCompositeFieldContainer[SearchStatus.Index]
    def __init__(self, mode: _Optional[str] = ..., model: _Optional[str] = ..., note: _Optional[str] = ..., indexes: _Optional[_Iterable[_Union[SearchStatus.Index, _Mapping]]] = ...) -> None: ...
