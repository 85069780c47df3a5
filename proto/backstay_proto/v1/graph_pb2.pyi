from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import workspace_pb2 as _workspace_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GraphRequest(_message.Message):
    __slots__ = ("tree", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., repo: _Optional[str] = ...) -> None: ...

class PrepareResponse(_message.Message):
    __slots__ = ("snapshot",)
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    snapshot: str
    def __init__(self, snapshot: _Optional[str] = ...) -> None: ...

class SymbolRequest(_message.Message):
    __slots__ = ("tree", "symbol", "limit", "repo", "offset")
    TREE_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    symbol: str
    limit: int
    repo: str
    offset: int
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., symbol: _Optional[str] = ..., limit: _Optional[int] = ..., repo: _Optional[str] = ..., offset: _Optional[int] = ...) -> None: ...

class ReadSymbolRequest(_message.Message):
    __slots__ = ("tree", "symbol", "symbols", "dependency", "full", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    DEPENDENCY_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    symbol: str
    symbols: _containers.RepeatedScalarFieldContainer[str]
    dependency: str
    full: bool
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., symbol: _Optional[str] = ..., symbols: _Optional[_Iterable[str]] = ..., dependency: _Optional[str] = ..., full: _Optional[bool] = ..., repo: _Optional[str] = ...) -> None: ...

class SymbolSource(_message.Message):
    __slots__ = ("name", "kind", "file_path", "start_line", "end_line", "source", "is_outline", "dependency")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    START_LINE_FIELD_NUMBER: _ClassVar[int]
    END_LINE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    IS_OUTLINE_FIELD_NUMBER: _ClassVar[int]
    DEPENDENCY_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: str
    file_path: str
    start_line: int
    end_line: int
    source: str
    is_outline: bool
    dependency: str
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., file_path: _Optional[str] = ..., start_line: _Optional[int] = ..., end_line: _Optional[int] = ..., source: _Optional[str] = ..., is_outline: _Optional[bool] = ..., dependency: _Optional[str] = ...) -> None: ...

class MissingSymbol(_message.Message):
    __slots__ = ("symbol", "reason", "origins")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ORIGINS_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    reason: str
    origins: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, symbol: _Optional[str] = ..., reason: _Optional[str] = ..., origins: _Optional[_Iterable[str]] = ...) -> None: ...

class ReadSymbolResponse(_message.Message):
    __slots__ = ("results", "candidates", "note", "snapshot", "missing", "file_hashes")
    class FileHashesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    FILE_HASHES_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[SymbolSource]
    candidates: _containers.RepeatedCompositeFieldContainer[Row]
    note: str
    snapshot: str
    missing: _containers.RepeatedCompositeFieldContainer[MissingSymbol]
    file_hashes: _containers.ScalarMap[str, str]
    def __init__(self, results: _Optional[_Iterable[_Union[SymbolSource, _Mapping]]] = ..., candidates: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ..., missing: _Optional[_Iterable[_Union[MissingSymbol, _Mapping]]] = ..., file_hashes: _Optional[_Mapping[str, str]] = ...) -> None: ...

class LocateSymbolRequest(_message.Message):
    __slots__ = ("tree", "symbol", "line", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    symbol: str
    line: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., symbol: _Optional[str] = ..., line: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class SymbolPlace(_message.Message):
    __slots__ = ("name", "file_path", "start_line", "code_line", "end_line", "obstacle", "uses", "file_hash", "encoding", "snapshot")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    START_LINE_FIELD_NUMBER: _ClassVar[int]
    CODE_LINE_FIELD_NUMBER: _ClassVar[int]
    END_LINE_FIELD_NUMBER: _ClassVar[int]
    OBSTACLE_FIELD_NUMBER: _ClassVar[int]
    USES_FIELD_NUMBER: _ClassVar[int]
    FILE_HASH_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    name: str
    file_path: str
    start_line: int
    code_line: int
    end_line: int
    obstacle: str
    uses: _containers.RepeatedCompositeFieldContainer[Row]
    file_hash: str
    encoding: str
    snapshot: str
    def __init__(self, name: _Optional[str] = ..., file_path: _Optional[str] = ..., start_line: _Optional[int] = ..., code_line: _Optional[int] = ..., end_line: _Optional[int] = ..., obstacle: _Optional[str] = ..., uses: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., file_hash: _Optional[str] = ..., encoding: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class ImpactRequest(_message.Message):
    __slots__ = ("tree", "symbol", "depth", "limit", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    symbol: str
    depth: int
    limit: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., symbol: _Optional[str] = ..., depth: _Optional[int] = ..., limit: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class FindRequest(_message.Message):
    __slots__ = ("tree", "query", "limit", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    query: str
    limit: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., query: _Optional[str] = ..., limit: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class FilesRequest(_message.Message):
    __slots__ = ("tree", "filter_paths", "limit", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    FILTER_PATHS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    filter_paths: _containers.RepeatedScalarFieldContainer[str]
    limit: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., filter_paths: _Optional[_Iterable[str]] = ..., limit: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class QueryRequest(_message.Message):
    __slots__ = ("tree", "question", "depth", "token_budget", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    TOKEN_BUDGET_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    question: str
    depth: int
    token_budget: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., question: _Optional[str] = ..., depth: _Optional[int] = ..., token_budget: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class PathRequest(_message.Message):
    __slots__ = ("tree", "source", "target", "max_hops", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    MAX_HOPS_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    source: str
    target: str
    max_hops: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., source: _Optional[str] = ..., target: _Optional[str] = ..., max_hops: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class HubsRequest(_message.Message):
    __slots__ = ("tree", "top_n", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    TOP_N_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    top_n: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., top_n: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class CommunityRequest(_message.Message):
    __slots__ = ("tree", "community_id", "limit", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    COMMUNITY_ID_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    community_id: int
    limit: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., community_id: _Optional[int] = ..., limit: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class PictureRequest(_message.Message):
    __slots__ = ("tree", "symbol", "depth", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    symbol: str
    depth: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., symbol: _Optional[str] = ..., depth: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class AnalyzeRequest(_message.Message):
    __slots__ = ("tree", "type", "symbol", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    type: str
    symbol: str
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., type: _Optional[str] = ..., symbol: _Optional[str] = ..., repo: _Optional[str] = ...) -> None: ...

class ComplexityRequest(_message.Message):
    __slots__ = ("tree", "symbol", "filter_paths", "limit", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    FILTER_PATHS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    symbol: str
    filter_paths: _containers.RepeatedScalarFieldContainer[str]
    limit: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., symbol: _Optional[str] = ..., filter_paths: _Optional[_Iterable[str]] = ..., limit: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class CallChainRequest(_message.Message):
    __slots__ = ("tree", "symbol", "to", "depth", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    symbol: str
    to: str
    depth: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., symbol: _Optional[str] = ..., to: _Optional[str] = ..., depth: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class ModuleDepsRequest(_message.Message):
    __slots__ = ("tree", "module", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    MODULE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    module: str
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., module: _Optional[str] = ..., repo: _Optional[str] = ...) -> None: ...

class CypherRequest(_message.Message):
    __slots__ = ("tree", "query", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    query: str
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., query: _Optional[str] = ..., repo: _Optional[str] = ...) -> None: ...

class Row(_message.Message):
    __slots__ = ("name", "file_path", "line", "kind", "relation", "confidence", "depth", "via", "signature", "reason", "complexity", "edges", "files", "definitions", "community_id")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    VIA_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    COMPLEXITY_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    COMMUNITY_ID_FIELD_NUMBER: _ClassVar[int]
    name: str
    file_path: str
    line: int
    kind: str
    relation: str
    confidence: str
    depth: int
    via: str
    signature: str
    reason: str
    complexity: int
    edges: int
    files: int
    definitions: int
    community_id: int
    def __init__(self, name: _Optional[str] = ..., file_path: _Optional[str] = ..., line: _Optional[int] = ..., kind: _Optional[str] = ..., relation: _Optional[str] = ..., confidence: _Optional[str] = ..., depth: _Optional[int] = ..., via: _Optional[str] = ..., signature: _Optional[str] = ..., reason: _Optional[str] = ..., complexity: _Optional[int] = ..., edges: _Optional[int] = ..., files: _Optional[int] = ..., definitions: _Optional[int] = ..., community_id: _Optional[int] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("symbol", "results", "total", "candidates", "note", "snapshot")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    results: _containers.RepeatedCompositeFieldContainer[Row]
    total: int
    candidates: _containers.RepeatedCompositeFieldContainer[Row]
    note: str
    snapshot: str
    def __init__(self, symbol: _Optional[str] = ..., results: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., total: _Optional[int] = ..., candidates: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class CallersResponse(_message.Message):
    __slots__ = ("symbol", "results", "total", "indirect", "candidates", "note", "snapshot", "undecided")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    INDIRECT_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    UNDECIDED_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    results: _containers.RepeatedCompositeFieldContainer[Row]
    total: int
    indirect: _containers.RepeatedCompositeFieldContainer[Row]
    candidates: _containers.RepeatedCompositeFieldContainer[Row]
    note: str
    snapshot: str
    undecided: _containers.RepeatedCompositeFieldContainer[Row]
    def __init__(self, symbol: _Optional[str] = ..., results: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., total: _Optional[int] = ..., indirect: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., candidates: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ..., undecided: _Optional[_Iterable[_Union[Row, _Mapping]]] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ("name", "kind", "file_path", "line", "end_line", "signature", "snippet", "members", "incoming", "outgoing", "candidates", "note", "snapshot", "overloads")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    END_LINE_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    SNIPPET_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    INCOMING_FIELD_NUMBER: _ClassVar[int]
    OUTGOING_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    OVERLOADS_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: str
    file_path: str
    line: int
    end_line: int
    signature: str
    snippet: str
    members: _containers.RepeatedCompositeFieldContainer[Row]
    incoming: _containers.RepeatedCompositeFieldContainer[Row]
    outgoing: _containers.RepeatedCompositeFieldContainer[Row]
    candidates: _containers.RepeatedCompositeFieldContainer[Row]
    note: str
    snapshot: str
    overloads: _containers.RepeatedCompositeFieldContainer[Row]
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., file_path: _Optional[str] = ..., line: _Optional[int] = ..., end_line: _Optional[int] = ..., signature: _Optional[str] = ..., snippet: _Optional[str] = ..., members: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., incoming: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., outgoing: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., candidates: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ..., overloads: _Optional[_Iterable[_Union[Row, _Mapping]]] = ...) -> None: ...

class GraphStats(_message.Message):
    __slots__ = ("files", "nodes", "edges", "languages", "relations", "confidence", "communities", "problems", "note", "snapshot")
    class LanguagesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class RelationsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class ConfidenceEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    FILES_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    LANGUAGES_FIELD_NUMBER: _ClassVar[int]
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    COMMUNITIES_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    files: int
    nodes: int
    edges: int
    languages: _containers.ScalarMap[str, int]
    relations: _containers.ScalarMap[str, int]
    confidence: _containers.ScalarMap[str, int]
    communities: int
    problems: _containers.RepeatedCompositeFieldContainer[Row]
    note: str
    snapshot: str
    def __init__(self, files: _Optional[int] = ..., nodes: _Optional[int] = ..., edges: _Optional[int] = ..., languages: _Optional[_Mapping[str, int]] = ..., relations: _Optional[_Mapping[str, int]] = ..., confidence: _Optional[_Mapping[str, int]] = ..., communities: _Optional[int] = ..., problems: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class CancelResponse(_message.Message):
    __slots__ = ("cancelled",)
    CANCELLED_FIELD_NUMBER: _ClassVar[int]
    cancelled: bool
    def __init__(self, cancelled: _Optional[bool] = ...) -> None: ...

class Diagram(_message.Message):
    __slots__ = ("title", "nodes", "links", "note", "snapshot")
    class Link(_message.Message):
        __slots__ = ("source", "target", "weight")
        SOURCE_FIELD_NUMBER: _ClassVar[int]
        TARGET_FIELD_NUMBER: _ClassVar[int]
        WEIGHT_FIELD_NUMBER: _ClassVar[int]
        source: int
        target: int
        weight: int
        def __init__(self, source: _Optional[int] = ..., target: _Optional[int] = ..., weight: _Optional[int] = ...) -> None: ...
    TITLE_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    title: str
    nodes: _containers.RepeatedCompositeFieldContainer[Row]
    links: _containers.RepeatedCompositeFieldContainer[Diagram.Link]
    note: str
    snapshot: str
    def __init__(self, title: _Optional[str] = ..., nodes: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., links: _Optional[_Iterable[_Union[Diagram.Link, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class CypherResponse(_message.Message):
    __slots__ = ("results", "note", "snapshot")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    note: str
    snapshot: str
    def __init__(self, results: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class CandidatesRequest(_message.Message):
    __slots__ = ("tree", "also_changed", "hints")
    TREE_FIELD_NUMBER: _ClassVar[int]
    ALSO_CHANGED_FIELD_NUMBER: _ClassVar[int]
    HINTS_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    also_changed: _containers.RepeatedScalarFieldContainer[str]
    hints: TestHints
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., also_changed: _Optional[_Iterable[str]] = ..., hints: _Optional[_Union[TestHints, _Mapping]] = ...) -> None: ...

class TestHints(_message.Message):
    __slots__ = ("commits", "failed", "covers")
    class CoversEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    COMMITS_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    COVERS_FIELD_NUMBER: _ClassVar[int]
    commits: _containers.RepeatedScalarFieldContainer[str]
    failed: _containers.RepeatedScalarFieldContainer[str]
    covers: _containers.ScalarMap[str, str]
    def __init__(self, commits: _Optional[_Iterable[str]] = ..., failed: _Optional[_Iterable[str]] = ..., covers: _Optional[_Mapping[str, str]] = ...) -> None: ...

class CandidatesResponse(_message.Message):
    __slots__ = ("tests", "changed_files", "untested", "chosen_by")
    TESTS_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FILES_FIELD_NUMBER: _ClassVar[int]
    UNTESTED_FIELD_NUMBER: _ClassVar[int]
    CHOSEN_BY_FIELD_NUMBER: _ClassVar[int]
    tests: _containers.RepeatedCompositeFieldContainer[Row]
    changed_files: _containers.RepeatedScalarFieldContainer[str]
    untested: _containers.RepeatedScalarFieldContainer[str]
    chosen_by: str
    def __init__(self, tests: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., changed_files: _Optional[_Iterable[str]] = ..., untested: _Optional[_Iterable[str]] = ..., chosen_by: _Optional[str] = ...) -> None: ...

class ChangesResponse(_message.Message):
    __slots__ = ("changed", "removed", "to_check", "symbols", "callers")
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    TO_CHECK_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    CALLERS_FIELD_NUMBER: _ClassVar[int]
    changed: _containers.RepeatedScalarFieldContainer[str]
    removed: _containers.RepeatedScalarFieldContainer[str]
    to_check: _containers.RepeatedScalarFieldContainer[str]
    symbols: _containers.RepeatedCompositeFieldContainer[Row]
    callers: _containers.RepeatedCompositeFieldContainer[Row]
    def __init__(self, changed: _Optional[_Iterable[str]] = ..., removed: _Optional[_Iterable[str]] = ..., to_check: _Optional[_Iterable[str]] = ..., symbols: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., callers: _Optional[_Iterable[_Union[Row, _Mapping]]] = ...) -> None: ...

class ContextRequest(_message.Message):
    __slots__ = ("tree", "task", "hits", "chars", "keyword_hits", "history", "reranked")
    class Hit(_message.Message):
        __slots__ = ("file_path", "start_line", "end_line")
        FILE_PATH_FIELD_NUMBER: _ClassVar[int]
        START_LINE_FIELD_NUMBER: _ClassVar[int]
        END_LINE_FIELD_NUMBER: _ClassVar[int]
        file_path: str
        start_line: int
        end_line: int
        def __init__(self, file_path: _Optional[str] = ..., start_line: _Optional[int] = ..., end_line: _Optional[int] = ...) -> None: ...
    TREE_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    HITS_FIELD_NUMBER: _ClassVar[int]
    CHARS_FIELD_NUMBER: _ClassVar[int]
    KEYWORD_HITS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    RERANKED_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    task: str
    hits: _containers.RepeatedCompositeFieldContainer[ContextRequest.Hit]
    chars: int
    keyword_hits: _containers.RepeatedCompositeFieldContainer[ContextRequest.Hit]
    history: TaskHistory
    reranked: _containers.RepeatedCompositeFieldContainer[Shortlisted]
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., task: _Optional[str] = ..., hits: _Optional[_Iterable[_Union[ContextRequest.Hit, _Mapping]]] = ..., chars: _Optional[int] = ..., keyword_hits: _Optional[_Iterable[_Union[ContextRequest.Hit, _Mapping]]] = ..., history: _Optional[_Union[TaskHistory, _Mapping]] = ..., reranked: _Optional[_Iterable[_Union[Shortlisted, _Mapping]]] = ...) -> None: ...

class TaskHistory(_message.Message):
    __slots__ = ("similar", "changes")
    class SimilarEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class ChangesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    SIMILAR_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    similar: _containers.ScalarMap[str, float]
    changes: _containers.ScalarMap[str, int]
    def __init__(self, similar: _Optional[_Mapping[str, float]] = ..., changes: _Optional[_Mapping[str, int]] = ...) -> None: ...

class Shortlisted(_message.Message):
    __slots__ = ("file_path", "name", "passage", "lead")
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PASSAGE_FIELD_NUMBER: _ClassVar[int]
    LEAD_FIELD_NUMBER: _ClassVar[int]
    file_path: str
    name: str
    passage: str
    lead: float
    def __init__(self, file_path: _Optional[str] = ..., name: _Optional[str] = ..., passage: _Optional[str] = ..., lead: _Optional[float] = ...) -> None: ...

class ShortlistResponse(_message.Message):
    __slots__ = ("definitions",)
    DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    definitions: _containers.RepeatedCompositeFieldContainer[Shortlisted]
    def __init__(self, definitions: _Optional[_Iterable[_Union[Shortlisted, _Mapping]]] = ...) -> None: ...

class ContextResponse(_message.Message):
    __slots__ = ("text", "files", "note", "snapshot", "symbols", "reranker")
    class Definition(_message.Message):
        __slots__ = ("name", "file_path", "start_line", "end_line")
        NAME_FIELD_NUMBER: _ClassVar[int]
        FILE_PATH_FIELD_NUMBER: _ClassVar[int]
        START_LINE_FIELD_NUMBER: _ClassVar[int]
        END_LINE_FIELD_NUMBER: _ClassVar[int]
        name: str
        file_path: str
        start_line: int
        end_line: int
        def __init__(self, name: _Optional[str] = ..., file_path: _Optional[str] = ..., start_line: _Optional[int] = ..., end_line: _Optional[int] = ...) -> None: ...
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    RERANKER_FIELD_NUMBER: _ClassVar[int]
    text: str
    files: _containers.RepeatedScalarFieldContainer[str]
    note: str
    snapshot: str
    symbols: _containers.RepeatedCompositeFieldContainer[ContextResponse.Definition]
    reranker: str
    def __init__(self, text: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ..., symbols: _Optional[_Iterable[_Union[ContextResponse.Definition, _Mapping]]] = ..., reranker: _Optional[str] = ...) -> None: ...
