from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Tree(_message.Message):
    __slots__ = ("workspace", "label", "snapshot", "dependencies", "baseline", "folder", "withheld", "project", "is_not_current")
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    DEPENDENCIES_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    PROJECT_FIELD_NUMBER: _ClassVar[int]
    IS_NOT_CURRENT_FIELD_NUMBER: _ClassVar[int]
    workspace: str
    label: str
    snapshot: str
    dependencies: str
    baseline: str
    folder: str
    withheld: str
    project: str
    is_not_current: bool
    def __init__(self, workspace: _Optional[str] = ..., label: _Optional[str] = ..., snapshot: _Optional[str] = ..., dependencies: _Optional[str] = ..., baseline: _Optional[str] = ..., folder: _Optional[str] = ..., withheld: _Optional[str] = ..., project: _Optional[str] = ..., is_not_current: _Optional[bool] = ...) -> None: ...

class PeekRequest(_message.Message):
    __slots__ = ("tree",)
    TREE_FIELD_NUMBER: _ClassVar[int]
    tree: Tree
    def __init__(self, tree: _Optional[_Union[Tree, _Mapping]] = ...) -> None: ...

class IndexProgress(_message.Message):
    __slots__ = ("state", "step", "done", "total")
    STATE_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    state: str
    step: str
    done: int
    total: int
    def __init__(self, state: _Optional[str] = ..., step: _Optional[str] = ..., done: _Optional[int] = ..., total: _Optional[int] = ...) -> None: ...

class SnapshotDelta(_message.Message):
    __slots__ = ("id", "base", "changed", "removed")
    class ChangedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    id: str
    base: str
    changed: _containers.ScalarMap[str, str]
    removed: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., base: _Optional[str] = ..., changed: _Optional[_Mapping[str, str]] = ..., removed: _Optional[_Iterable[str]] = ...) -> None: ...

class PutRequest(_message.Message):
    __slots__ = ("blobs", "snapshots")
    class BlobsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    BLOBS_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOTS_FIELD_NUMBER: _ClassVar[int]
    blobs: _containers.ScalarMap[str, bytes]
    snapshots: _containers.RepeatedCompositeFieldContainer[SnapshotDelta]
    def __init__(self, blobs: _Optional[_Mapping[str, bytes]] = ..., snapshots: _Optional[_Iterable[_Union[SnapshotDelta, _Mapping]]] = ...) -> None: ...

class PutResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetSnapshotRequest(_message.Message):
    __slots__ = ("id", "base")
    ID_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    id: str
    base: str
    def __init__(self, id: _Optional[str] = ..., base: _Optional[str] = ...) -> None: ...

class GetHashesRequest(_message.Message):
    __slots__ = ("snapshot", "paths")
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    PATHS_FIELD_NUMBER: _ClassVar[int]
    snapshot: str
    paths: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, snapshot: _Optional[str] = ..., paths: _Optional[_Iterable[str]] = ...) -> None: ...

class GetHashesResponse(_message.Message):
    __slots__ = ("hashes",)
    class HashesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    HASHES_FIELD_NUMBER: _ClassVar[int]
    hashes: _containers.ScalarMap[str, str]
    def __init__(self, hashes: _Optional[_Mapping[str, str]] = ...) -> None: ...

class GetBlobsRequest(_message.Message):
    __slots__ = ("hashes",)
    HASHES_FIELD_NUMBER: _ClassVar[int]
    hashes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, hashes: _Optional[_Iterable[str]] = ...) -> None: ...

class GetBlobsResponse(_message.Message):
    __slots__ = ("blobs",)
    class BlobsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    BLOBS_FIELD_NUMBER: _ClassVar[int]
    blobs: _containers.ScalarMap[str, bytes]
    def __init__(self, blobs: _Optional[_Mapping[str, bytes]] = ...) -> None: ...
