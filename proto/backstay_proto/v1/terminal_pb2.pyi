from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DistillerStatusRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DistillerStatus(_message.Message):
    __slots__ = ("enabled", "service", "version", "config_path", "config", "problems")
    ENABLED_FIELD_NUMBER: _ClassVar[int]
    SERVICE_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    CONFIG_PATH_FIELD_NUMBER: _ClassVar[int]
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    enabled: bool
    service: str
    version: str
    config_path: str
    config: _struct_pb2.Struct
    problems: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, enabled: _Optional[bool] = ..., service: _Optional[str] = ..., version: _Optional[str] = ..., config_path: _Optional[str] = ..., config: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., problems: _Optional[_Iterable[str]] = ...) -> None: ...

class DistillerDoctorRequest(_message.Message):
    __slots__ = ("fix",)
    FIX_FIELD_NUMBER: _ClassVar[int]
    fix: bool
    def __init__(self, fix: _Optional[bool] = ...) -> None: ...

class DistillerChecks(_message.Message):
    __slots__ = ("ok", "checks")
    class Check(_message.Message):
        __slots__ = ("name", "ok", "detail")
        NAME_FIELD_NUMBER: _ClassVar[int]
        OK_FIELD_NUMBER: _ClassVar[int]
        DETAIL_FIELD_NUMBER: _ClassVar[int]
        name: str
        ok: bool
        detail: str
        def __init__(self, name: _Optional[str] = ..., ok: _Optional[bool] = ..., detail: _Optional[str] = ...) -> None: ...
    OK_FIELD_NUMBER: _ClassVar[int]
    CHECKS_FIELD_NUMBER: _ClassVar[int]
    ok: bool
    checks: _containers.RepeatedCompositeFieldContainer[DistillerChecks.Check]
    def __init__(self, ok: _Optional[bool] = ..., checks: _Optional[_Iterable[_Union[DistillerChecks.Check, _Mapping]]] = ...) -> None: ...

class ShellRequest(_message.Message):
    __slots__ = ("command", "cwd", "timeout_seconds")
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    command: str
    cwd: str
    timeout_seconds: int
    def __init__(self, command: _Optional[str] = ..., cwd: _Optional[str] = ..., timeout_seconds: _Optional[int] = ...) -> None: ...

class ShellResponse(_message.Message):
    __slots__ = ("text", "hash", "exit_code", "stderr", "note")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    EXIT_CODE_FIELD_NUMBER: _ClassVar[int]
    STDERR_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    text: str
    hash: str
    exit_code: int
    stderr: str
    note: str
    def __init__(self, text: _Optional[str] = ..., hash: _Optional[str] = ..., exit_code: _Optional[int] = ..., stderr: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...
