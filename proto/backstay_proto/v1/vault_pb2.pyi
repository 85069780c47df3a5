from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import workspace_pb2 as _workspace_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class VaultRequest(_message.Message):
    __slots__ = ("tree", "vault")
    TREE_FIELD_NUMBER: _ClassVar[int]
    VAULT_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    vault: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., vault: _Optional[str] = ...) -> None: ...

class VaultQuery(_message.Message):
    __slots__ = ("tree", "vault", "query", "limit")
    TREE_FIELD_NUMBER: _ClassVar[int]
    VAULT_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    vault: str
    query: str
    limit: int
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., vault: _Optional[str] = ..., query: _Optional[str] = ..., limit: _Optional[int] = ...) -> None: ...

class VaultHits(_message.Message):
    __slots__ = ("results",)
    class Hit(_message.Message):
        __slots__ = ("title", "file_path", "line", "snippet")
        TITLE_FIELD_NUMBER: _ClassVar[int]
        FILE_PATH_FIELD_NUMBER: _ClassVar[int]
        LINE_FIELD_NUMBER: _ClassVar[int]
        SNIPPET_FIELD_NUMBER: _ClassVar[int]
        title: str
        file_path: str
        line: int
        snippet: str
        def __init__(self, title: _Optional[str] = ..., file_path: _Optional[str] = ..., line: _Optional[int] = ..., snippet: _Optional[str] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[VaultHits.Hit]
    def __init__(self, results: _Optional[_Iterable[_Union[VaultHits.Hit, _Mapping]]] = ...) -> None: ...

class NoteRequest(_message.Message):
    __slots__ = ("tree", "vault", "title", "offset")
    TREE_FIELD_NUMBER: _ClassVar[int]
    VAULT_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    vault: str
    title: str
    offset: int
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., vault: _Optional[str] = ..., title: _Optional[str] = ..., offset: _Optional[int] = ...) -> None: ...

class Note(_message.Message):
    __slots__ = ("title", "file_path", "content", "aliases", "tags", "properties", "links", "backlinks", "note")
    class PropertiesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TITLE_FIELD_NUMBER: _ClassVar[int]
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    PROPERTIES_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    BACKLINKS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    title: str
    file_path: str
    content: str
    aliases: _containers.RepeatedScalarFieldContainer[str]
    tags: _containers.RepeatedScalarFieldContainer[str]
    properties: _containers.ScalarMap[str, str]
    links: _containers.RepeatedScalarFieldContainer[str]
    backlinks: _containers.RepeatedScalarFieldContainer[str]
    note: str
    def __init__(self, title: _Optional[str] = ..., file_path: _Optional[str] = ..., content: _Optional[str] = ..., aliases: _Optional[_Iterable[str]] = ..., tags: _Optional[_Iterable[str]] = ..., properties: _Optional[_Mapping[str, str]] = ..., links: _Optional[_Iterable[str]] = ..., backlinks: _Optional[_Iterable[str]] = ..., note: _Optional[str] = ...) -> None: ...

class NotesRequest(_message.Message):
    __slots__ = ("tree", "vault", "titles")
    TREE_FIELD_NUMBER: _ClassVar[int]
    VAULT_FIELD_NUMBER: _ClassVar[int]
    TITLES_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    vault: str
    titles: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., vault: _Optional[str] = ..., titles: _Optional[_Iterable[str]] = ...) -> None: ...

class Notes(_message.Message):
    __slots__ = ("results", "missing")
    class MissingEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Note]
    missing: _containers.ScalarMap[str, str]
    def __init__(self, results: _Optional[_Iterable[_Union[Note, _Mapping]]] = ..., missing: _Optional[_Mapping[str, str]] = ...) -> None: ...

class VaultStatus(_message.Message):
    __slots__ = ("ready", "folder", "notes", "links", "unresolved_links", "snapshot")
    READY_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    UNRESOLVED_LINKS_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    ready: bool
    folder: str
    notes: int
    links: int
    unresolved_links: int
    snapshot: str
    def __init__(self, ready: _Optional[bool] = ..., folder: _Optional[str] = ..., notes: _Optional[int] = ..., links: _Optional[int] = ..., unresolved_links: _Optional[int] = ..., snapshot: _Optional[str] = ...) -> None: ...

class VaultBriefing(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...
