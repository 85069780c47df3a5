from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class MoaPresetsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class MoaPolicy(_message.Message):
    __slots__ = ("available", "enabled", "default_preset", "presets", "triggers", "note")
    class TriggersEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    AVAILABLE_FIELD_NUMBER: _ClassVar[int]
    ENABLED_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_PRESET_FIELD_NUMBER: _ClassVar[int]
    PRESETS_FIELD_NUMBER: _ClassVar[int]
    TRIGGERS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    available: bool
    enabled: bool
    default_preset: str
    presets: _containers.RepeatedScalarFieldContainer[str]
    triggers: _containers.ScalarMap[str, str]
    note: str
    def __init__(self, available: _Optional[bool] = ..., enabled: _Optional[bool] = ..., default_preset: _Optional[str] = ..., presets: _Optional[_Iterable[str]] = ..., triggers: _Optional[_Mapping[str, str]] = ..., note: _Optional[str] = ...) -> None: ...

class MoaPresetRequest(_message.Message):
    __slots__ = ("preset",)
    PRESET_FIELD_NUMBER: _ClassVar[int]
    preset: str
    def __init__(self, preset: _Optional[str] = ...) -> None: ...

class MoaPreset(_message.Message):
    __slots__ = ("name", "enabled", "reference_models", "aggregator", "fanout", "warnings")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ENABLED_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_MODELS_FIELD_NUMBER: _ClassVar[int]
    AGGREGATOR_FIELD_NUMBER: _ClassVar[int]
    FANOUT_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    name: str
    enabled: bool
    reference_models: _containers.RepeatedScalarFieldContainer[str]
    aggregator: str
    fanout: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., enabled: _Optional[bool] = ..., reference_models: _Optional[_Iterable[str]] = ..., aggregator: _Optional[str] = ..., fanout: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class MoaPresets(_message.Message):
    __slots__ = ("presets", "default_preset", "note")
    PRESETS_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_PRESET_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    presets: _containers.RepeatedCompositeFieldContainer[MoaPreset]
    default_preset: str
    note: str
    def __init__(self, presets: _Optional[_Iterable[_Union[MoaPreset, _Mapping]]] = ..., default_preset: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class MoaAdviceRequest(_message.Message):
    __slots__ = ("task_text", "trigger")
    TASK_TEXT_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    task_text: str
    trigger: str
    def __init__(self, task_text: _Optional[str] = ..., trigger: _Optional[str] = ...) -> None: ...

class MoaAdvice(_message.Message):
    __slots__ = ("recommended", "reason", "trigger", "preset", "next")
    RECOMMENDED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    recommended: bool
    reason: str
    trigger: str
    preset: str
    next: str
    def __init__(self, recommended: _Optional[bool] = ..., reason: _Optional[str] = ..., trigger: _Optional[str] = ..., preset: _Optional[str] = ..., next: _Optional[str] = ...) -> None: ...
