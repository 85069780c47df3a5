from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CrossPlaces(_message.Message):
    __slots__ = ("cwd", "hermes_dir", "claude_dir")
    CWD_FIELD_NUMBER: _ClassVar[int]
    HERMES_DIR_FIELD_NUMBER: _ClassVar[int]
    CLAUDE_DIR_FIELD_NUMBER: _ClassVar[int]
    cwd: str
    hermes_dir: str
    claude_dir: str
    def __init__(self, cwd: _Optional[str] = ..., hermes_dir: _Optional[str] = ..., claude_dir: _Optional[str] = ...) -> None: ...

class CrossStatus(_message.Message):
    __slots__ = ("hermes_dir", "hermes_files", "claude_dir", "claude_facts", "note")
    class File(_message.Message):
        __slots__ = ("file", "entries", "characters", "limit")
        FILE_FIELD_NUMBER: _ClassVar[int]
        ENTRIES_FIELD_NUMBER: _ClassVar[int]
        CHARACTERS_FIELD_NUMBER: _ClassVar[int]
        LIMIT_FIELD_NUMBER: _ClassVar[int]
        file: str
        entries: int
        characters: int
        limit: int
        def __init__(self, file: _Optional[str] = ..., entries: _Optional[int] = ..., characters: _Optional[int] = ..., limit: _Optional[int] = ...) -> None: ...
    HERMES_DIR_FIELD_NUMBER: _ClassVar[int]
    HERMES_FILES_FIELD_NUMBER: _ClassVar[int]
    CLAUDE_DIR_FIELD_NUMBER: _ClassVar[int]
    CLAUDE_FACTS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    hermes_dir: str
    hermes_files: _containers.RepeatedCompositeFieldContainer[CrossStatus.File]
    claude_dir: str
    claude_facts: int
    note: str
    def __init__(self, hermes_dir: _Optional[str] = ..., hermes_files: _Optional[_Iterable[_Union[CrossStatus.File, _Mapping]]] = ..., claude_dir: _Optional[str] = ..., claude_facts: _Optional[int] = ..., note: _Optional[str] = ...) -> None: ...

class CrossQuery(_message.Message):
    __slots__ = ("query", "limit", "cwd", "hermes_dir", "claude_dir")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    HERMES_DIR_FIELD_NUMBER: _ClassVar[int]
    CLAUDE_DIR_FIELD_NUMBER: _ClassVar[int]
    query: str
    limit: int
    cwd: str
    hermes_dir: str
    claude_dir: str
    def __init__(self, query: _Optional[str] = ..., limit: _Optional[int] = ..., cwd: _Optional[str] = ..., hermes_dir: _Optional[str] = ..., claude_dir: _Optional[str] = ...) -> None: ...

class CrossEntries(_message.Message):
    __slots__ = ("results",)
    class Entry(_message.Message):
        __slots__ = ("store", "path", "name", "body")
        STORE_FIELD_NUMBER: _ClassVar[int]
        PATH_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        BODY_FIELD_NUMBER: _ClassVar[int]
        store: str
        path: str
        name: str
        body: str
        def __init__(self, store: _Optional[str] = ..., path: _Optional[str] = ..., name: _Optional[str] = ..., body: _Optional[str] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[CrossEntries.Entry]
    def __init__(self, results: _Optional[_Iterable[_Union[CrossEntries.Entry, _Mapping]]] = ...) -> None: ...

class ClaudePlace(_message.Message):
    __slots__ = ("cwd", "claude_dir")
    CWD_FIELD_NUMBER: _ClassVar[int]
    CLAUDE_DIR_FIELD_NUMBER: _ClassVar[int]
    cwd: str
    claude_dir: str
    def __init__(self, cwd: _Optional[str] = ..., claude_dir: _Optional[str] = ...) -> None: ...

class ClaudeFact(_message.Message):
    __slots__ = ("name", "description", "type", "indexed", "body")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    INDEXED_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    type: str
    indexed: bool
    body: str
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., type: _Optional[str] = ..., indexed: _Optional[bool] = ..., body: _Optional[str] = ...) -> None: ...

class ClaudeFacts(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[ClaudeFact]
    def __init__(self, results: _Optional[_Iterable[_Union[ClaudeFact, _Mapping]]] = ...) -> None: ...

class ClaudeReadRequest(_message.Message):
    __slots__ = ("name", "cwd", "claude_dir")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    CLAUDE_DIR_FIELD_NUMBER: _ClassVar[int]
    name: str
    cwd: str
    claude_dir: str
    def __init__(self, name: _Optional[str] = ..., cwd: _Optional[str] = ..., claude_dir: _Optional[str] = ...) -> None: ...

class ClaudeWriteRequest(_message.Message):
    __slots__ = ("name", "body", "description", "type", "cwd", "claude_dir")
    NAME_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    CLAUDE_DIR_FIELD_NUMBER: _ClassVar[int]
    name: str
    body: str
    description: str
    type: str
    cwd: str
    claude_dir: str
    def __init__(self, name: _Optional[str] = ..., body: _Optional[str] = ..., description: _Optional[str] = ..., type: _Optional[str] = ..., cwd: _Optional[str] = ..., claude_dir: _Optional[str] = ...) -> None: ...

class HermesPlace(_message.Message):
    __slots__ = ("hermes_dir",)
    HERMES_DIR_FIELD_NUMBER: _ClassVar[int]
    hermes_dir: str
    def __init__(self, hermes_dir: _Optional[str] = ...) -> None: ...

class HermesAddRequest(_message.Message):
    __slots__ = ("body", "file", "tags", "hermes_dir")
    BODY_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    HERMES_DIR_FIELD_NUMBER: _ClassVar[int]
    body: str
    file: str
    tags: _containers.RepeatedScalarFieldContainer[str]
    hermes_dir: str
    def __init__(self, body: _Optional[str] = ..., file: _Optional[str] = ..., tags: _Optional[_Iterable[str]] = ..., hermes_dir: _Optional[str] = ...) -> None: ...

class CrossChange(_message.Message):
    __slots__ = ("path", "changed", "note")
    PATH_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    path: str
    changed: bool
    note: str
    def __init__(self, path: _Optional[str] = ..., changed: _Optional[bool] = ..., note: _Optional[str] = ...) -> None: ...

class CrossSyncRequest(_message.Message):
    __slots__ = ("dry_run", "confirm", "cwd", "hermes_dir", "claude_dir")
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    CONFIRM_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    HERMES_DIR_FIELD_NUMBER: _ClassVar[int]
    CLAUDE_DIR_FIELD_NUMBER: _ClassVar[int]
    dry_run: bool
    confirm: bool
    cwd: str
    hermes_dir: str
    claude_dir: str
    def __init__(self, dry_run: _Optional[bool] = ..., confirm: _Optional[bool] = ..., cwd: _Optional[str] = ..., hermes_dir: _Optional[str] = ..., claude_dir: _Optional[str] = ...) -> None: ...

class CrossSync(_message.Message):
    __slots__ = ("dry_run", "to_hermes", "to_claude", "not_copied")
    class Skipped(_message.Message):
        __slots__ = ("name", "reason")
        NAME_FIELD_NUMBER: _ClassVar[int]
        REASON_FIELD_NUMBER: _ClassVar[int]
        name: str
        reason: str
        def __init__(self, name: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    TO_HERMES_FIELD_NUMBER: _ClassVar[int]
    TO_CLAUDE_FIELD_NUMBER: _ClassVar[int]
    NOT_COPIED_FIELD_NUMBER: _ClassVar[int]
    dry_run: bool
    to_hermes: _containers.RepeatedScalarFieldContainer[str]
    to_claude: _containers.RepeatedScalarFieldContainer[str]
    not_copied: _containers.RepeatedCompositeFieldContainer[CrossSync.Skipped]
    def __init__(self, dry_run: _Optional[bool] = ..., to_hermes: _Optional[_Iterable[str]] = ..., to_claude: _Optional[_Iterable[str]] = ..., not_copied: _Optional[_Iterable[_Union[CrossSync.Skipped, _Mapping]]] = ...) -> None: ...

class CrossForgetRequest(_message.Message):
    __slots__ = ("name", "store", "file", "confirm", "cwd", "hermes_dir", "claude_dir")
    NAME_FIELD_NUMBER: _ClassVar[int]
    STORE_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    CONFIRM_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    HERMES_DIR_FIELD_NUMBER: _ClassVar[int]
    CLAUDE_DIR_FIELD_NUMBER: _ClassVar[int]
    name: str
    store: str
    file: str
    confirm: bool
    cwd: str
    hermes_dir: str
    claude_dir: str
    def __init__(self, name: _Optional[str] = ..., store: _Optional[str] = ..., file: _Optional[str] = ..., confirm: _Optional[bool] = ..., cwd: _Optional[str] = ..., hermes_dir: _Optional[str] = ..., claude_dir: _Optional[str] = ...) -> None: ...
