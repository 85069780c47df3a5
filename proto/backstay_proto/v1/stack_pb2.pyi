from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class StackStatusRequest(_message.Message):
    __slots__ = ("figures",)
    FIGURES_FIELD_NUMBER: _ClassVar[int]
    figures: bool
    def __init__(self, figures: _Optional[bool] = ...) -> None: ...

class StackStatus(_message.Message):
    __slots__ = ("ready", "services", "version", "user", "scopes", "figures")
    class ServicesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class FiguresEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    READY_FIELD_NUMBER: _ClassVar[int]
    SERVICES_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    SCOPES_FIELD_NUMBER: _ClassVar[int]
    FIGURES_FIELD_NUMBER: _ClassVar[int]
    ready: bool
    services: _containers.ScalarMap[str, str]
    version: str
    user: str
    scopes: _containers.RepeatedScalarFieldContainer[str]
    figures: _containers.ScalarMap[str, int]
    def __init__(self, ready: _Optional[bool] = ..., services: _Optional[_Mapping[str, str]] = ..., version: _Optional[str] = ..., user: _Optional[str] = ..., scopes: _Optional[_Iterable[str]] = ..., figures: _Optional[_Mapping[str, int]] = ...) -> None: ...
