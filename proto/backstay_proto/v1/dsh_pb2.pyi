from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DshHomeRequest(_message.Message):
    __slots__ = ("dsh_home",)
    DSH_HOME_FIELD_NUMBER: _ClassVar[int]
    dsh_home: str
    def __init__(self, dsh_home: _Optional[str] = ...) -> None: ...

class DshStatus(_message.Message):
    __slots__ = ("installed", "version", "model", "base_url", "api_key_set", "dsh_home", "sessions", "note")
    INSTALLED_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    BASE_URL_FIELD_NUMBER: _ClassVar[int]
    API_KEY_SET_FIELD_NUMBER: _ClassVar[int]
    DSH_HOME_FIELD_NUMBER: _ClassVar[int]
    SESSIONS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    installed: bool
    version: str
    model: str
    base_url: str
    api_key_set: bool
    dsh_home: str
    sessions: int
    note: str
    def __init__(self, installed: _Optional[bool] = ..., version: _Optional[str] = ..., model: _Optional[str] = ..., base_url: _Optional[str] = ..., api_key_set: _Optional[bool] = ..., dsh_home: _Optional[str] = ..., sessions: _Optional[int] = ..., note: _Optional[str] = ...) -> None: ...

class DshBootstrapRequest(_message.Message):
    __slots__ = ("force", "dsh_home")
    FORCE_FIELD_NUMBER: _ClassVar[int]
    DSH_HOME_FIELD_NUMBER: _ClassVar[int]
    force: bool
    dsh_home: str
    def __init__(self, force: _Optional[bool] = ..., dsh_home: _Optional[str] = ...) -> None: ...

class DshRunRequest(_message.Message):
    __slots__ = ("task", "timeout", "retries", "dsh_home", "cwd")
    TASK_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    RETRIES_FIELD_NUMBER: _ClassVar[int]
    DSH_HOME_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    task: str
    timeout: int
    retries: int
    dsh_home: str
    cwd: str
    def __init__(self, task: _Optional[str] = ..., timeout: _Optional[int] = ..., retries: _Optional[int] = ..., dsh_home: _Optional[str] = ..., cwd: _Optional[str] = ...) -> None: ...

class DshAnswer(_message.Message):
    __slots__ = ("session_id", "status", "attempts", "untrusted", "text")
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    session_id: str
    status: str
    attempts: int
    untrusted: str
    text: str
    def __init__(self, session_id: _Optional[str] = ..., status: _Optional[str] = ..., attempts: _Optional[int] = ..., untrusted: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class DshSessionsRequest(_message.Message):
    __slots__ = ("limit", "dsh_home")
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    DSH_HOME_FIELD_NUMBER: _ClassVar[int]
    limit: int
    dsh_home: str
    def __init__(self, limit: _Optional[int] = ..., dsh_home: _Optional[str] = ...) -> None: ...

class DshSession(_message.Message):
    __slots__ = ("session_id", "created_at", "status", "task", "cwd", "parent_session")
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    PARENT_SESSION_FIELD_NUMBER: _ClassVar[int]
    session_id: str
    created_at: str
    status: str
    task: str
    cwd: str
    parent_session: str
    def __init__(self, session_id: _Optional[str] = ..., created_at: _Optional[str] = ..., status: _Optional[str] = ..., task: _Optional[str] = ..., cwd: _Optional[str] = ..., parent_session: _Optional[str] = ...) -> None: ...

class DshSessions(_message.Message):
    __slots__ = ("results", "total")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[DshSession]
    total: int
    def __init__(self, results: _Optional[_Iterable[_Union[DshSession, _Mapping]]] = ..., total: _Optional[int] = ...) -> None: ...

class DshEventsRequest(_message.Message):
    __slots__ = ("session_id", "limit", "offset", "dsh_home")
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    DSH_HOME_FIELD_NUMBER: _ClassVar[int]
    session_id: str
    limit: int
    offset: int
    dsh_home: str
    def __init__(self, session_id: _Optional[str] = ..., limit: _Optional[int] = ..., offset: _Optional[int] = ..., dsh_home: _Optional[str] = ...) -> None: ...

class DshEvents(_message.Message):
    __slots__ = ("events", "total", "next_offset", "untrusted")
    class Event(_message.Message):
        __slots__ = ("seq", "type", "time", "data")
        SEQ_FIELD_NUMBER: _ClassVar[int]
        TYPE_FIELD_NUMBER: _ClassVar[int]
        TIME_FIELD_NUMBER: _ClassVar[int]
        DATA_FIELD_NUMBER: _ClassVar[int]
        seq: int
        type: str
        time: str
        data: str
        def __init__(self, seq: _Optional[int] = ..., type: _Optional[str] = ..., time: _Optional[str] = ..., data: _Optional[str] = ...) -> None: ...
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_OFFSET_FIELD_NUMBER: _ClassVar[int]
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[DshEvents.Event]
    total: int
    next_offset: int
    untrusted: str
    def __init__(self, events: _Optional[_Iterable[_Union[DshEvents.Event, _Mapping]]] = ..., total: _Optional[int] = ..., next_offset: _Optional[int] = ..., untrusted: _Optional[str] = ...) -> None: ...

class DshExportRequest(_message.Message):
    __slots__ = ("session_id", "max_events", "full_data", "dsh_home")
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    MAX_EVENTS_FIELD_NUMBER: _ClassVar[int]
    FULL_DATA_FIELD_NUMBER: _ClassVar[int]
    DSH_HOME_FIELD_NUMBER: _ClassVar[int]
    session_id: str
    max_events: int
    full_data: bool
    dsh_home: str
    def __init__(self, session_id: _Optional[str] = ..., max_events: _Optional[int] = ..., full_data: _Optional[bool] = ..., dsh_home: _Optional[str] = ...) -> None: ...

class DshExport(_message.Message):
    __slots__ = ("exported", "total", "path", "untrusted", "text")
    EXPORTED_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    exported: int
    total: int
    path: str
    untrusted: str
    text: str
    def __init__(self, exported: _Optional[int] = ..., total: _Optional[int] = ..., path: _Optional[str] = ..., untrusted: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class DshSessionRequest(_message.Message):
    __slots__ = ("session_id", "dsh_home")
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    DSH_HOME_FIELD_NUMBER: _ClassVar[int]
    session_id: str
    dsh_home: str
    def __init__(self, session_id: _Optional[str] = ..., dsh_home: _Optional[str] = ...) -> None: ...

class DshLineage(_message.Message):
    __slots__ = ("session", "ancestors", "children")
    SESSION_FIELD_NUMBER: _ClassVar[int]
    ANCESTORS_FIELD_NUMBER: _ClassVar[int]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    session: DshSession
    ancestors: _containers.RepeatedCompositeFieldContainer[DshSession]
    children: _containers.RepeatedCompositeFieldContainer[DshSession]
    def __init__(self, session: _Optional[_Union[DshSession, _Mapping]] = ..., ancestors: _Optional[_Iterable[_Union[DshSession, _Mapping]]] = ..., children: _Optional[_Iterable[_Union[DshSession, _Mapping]]] = ...) -> None: ...
