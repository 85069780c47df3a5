from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class NodeRequest(_message.Message):
    __slots__ = ("profile",)
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    profile: str
    def __init__(self, profile: _Optional[str] = ...) -> None: ...

class NodeState(_message.Message):
    __slots__ = ("profile", "running", "pid", "log", "note")
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    RUNNING_FIELD_NUMBER: _ClassVar[int]
    PID_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    profile: str
    running: bool
    pid: int
    log: str
    note: str
    def __init__(self, profile: _Optional[str] = ..., running: _Optional[bool] = ..., pid: _Optional[int] = ..., log: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class NodeInfoRequest(_message.Message):
    __slots__ = ("compact", "profile")
    COMPACT_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    compact: bool
    profile: str
    def __init__(self, compact: _Optional[bool] = ..., profile: _Optional[str] = ...) -> None: ...

class NodeInfo(_message.Message):
    __slots__ = ("profile", "peer_id", "node_running", "orchestrator", "allow_remote_tasks", "relay", "senders", "repositories", "runner", "settings_file")
    class SendersEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    PEER_ID_FIELD_NUMBER: _ClassVar[int]
    NODE_RUNNING_FIELD_NUMBER: _ClassVar[int]
    ORCHESTRATOR_FIELD_NUMBER: _ClassVar[int]
    ALLOW_REMOTE_TASKS_FIELD_NUMBER: _ClassVar[int]
    RELAY_FIELD_NUMBER: _ClassVar[int]
    SENDERS_FIELD_NUMBER: _ClassVar[int]
    REPOSITORIES_FIELD_NUMBER: _ClassVar[int]
    RUNNER_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FILE_FIELD_NUMBER: _ClassVar[int]
    profile: str
    peer_id: str
    node_running: bool
    orchestrator: bool
    allow_remote_tasks: bool
    relay: str
    senders: _containers.ScalarMap[str, str]
    repositories: _containers.RepeatedScalarFieldContainer[str]
    runner: str
    settings_file: str
    def __init__(self, profile: _Optional[str] = ..., peer_id: _Optional[str] = ..., node_running: _Optional[bool] = ..., orchestrator: _Optional[bool] = ..., allow_remote_tasks: _Optional[bool] = ..., relay: _Optional[str] = ..., senders: _Optional[_Mapping[str, str]] = ..., repositories: _Optional[_Iterable[str]] = ..., runner: _Optional[str] = ..., settings_file: _Optional[str] = ...) -> None: ...
