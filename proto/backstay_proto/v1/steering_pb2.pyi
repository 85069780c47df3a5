from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class AnchoringRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class AnchoringResponse(_message.Message):
    __slots__ = ("enabled", "first_tools", "promoted", "note")
    ENABLED_FIELD_NUMBER: _ClassVar[int]
    FIRST_TOOLS_FIELD_NUMBER: _ClassVar[int]
    PROMOTED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    enabled: bool
    first_tools: _containers.RepeatedScalarFieldContainer[str]
    promoted: bool
    note: str
    def __init__(self, enabled: _Optional[bool] = ..., first_tools: _Optional[_Iterable[str]] = ..., promoted: _Optional[bool] = ..., note: _Optional[str] = ...) -> None: ...

class AdviceRequest(_message.Message):
    __slots__ = ("focus", "preset")
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    focus: str
    preset: str
    def __init__(self, focus: _Optional[str] = ..., preset: _Optional[str] = ...) -> None: ...

class AdviceResponse(_message.Message):
    __slots__ = ("advice", "advisor", "preset")
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    ADVISOR_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    advice: str
    advisor: str
    preset: str
    def __init__(self, advice: _Optional[str] = ..., advisor: _Optional[str] = ..., preset: _Optional[str] = ...) -> None: ...
