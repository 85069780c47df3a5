from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RunStepsRequest(_message.Message):
    __slots__ = ("steps", "timeout_ms", "indirect")
    class Step(_message.Message):
        __slots__ = ("operation", "params", "id", "retries", "quiet")
        OPERATION_FIELD_NUMBER: _ClassVar[int]
        PARAMS_FIELD_NUMBER: _ClassVar[int]
        ID_FIELD_NUMBER: _ClassVar[int]
        RETRIES_FIELD_NUMBER: _ClassVar[int]
        QUIET_FIELD_NUMBER: _ClassVar[int]
        operation: str
        params: _struct_pb2.Struct
        id: str
        retries: int
        quiet: bool
        def __init__(self, operation: _Optional[str] = ..., params: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., id: _Optional[str] = ..., retries: _Optional[int] = ..., quiet: _Optional[bool] = ...) -> None: ...
    STEPS_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    INDIRECT_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[RunStepsRequest.Step]
    timeout_ms: float
    indirect: bool
    def __init__(self, steps: _Optional[_Iterable[_Union[RunStepsRequest.Step, _Mapping]]] = ..., timeout_ms: _Optional[float] = ..., indirect: _Optional[bool] = ...) -> None: ...

class RunStepsResponse(_message.Message):
    __slots__ = ("success", "steps_completed", "results", "errors")
    class Result(_message.Message):
        __slots__ = ("id", "operation", "output", "truncated")
        ID_FIELD_NUMBER: _ClassVar[int]
        OPERATION_FIELD_NUMBER: _ClassVar[int]
        OUTPUT_FIELD_NUMBER: _ClassVar[int]
        TRUNCATED_FIELD_NUMBER: _ClassVar[int]
        id: str
        operation: str
        output: _struct_pb2.Value
        truncated: bool
        def __init__(self, id: _Optional[str] = ..., operation: _Optional[str] = ..., output: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., truncated: _Optional[bool] = ...) -> None: ...
    SUCCESS_FIELD_NUMBER: _ClassVar[int]
    STEPS_COMPLETED_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    success: bool
    steps_completed: int
    results: _containers.RepeatedCompositeFieldContainer[RunStepsResponse.Result]
    errors: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    def __init__(self, success: _Optional[bool] = ..., steps_completed: _Optional[int] = ..., results: _Optional[_Iterable[_Union[RunStepsResponse.Result, _Mapping]]] = ..., errors: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ...) -> None: ...

class FibersRequest(_message.Message):
    __slots__ = ("action", "fiber_id", "operations", "timeout_ms")
    class Job(_message.Message):
        __slots__ = ("name", "command")
        NAME_FIELD_NUMBER: _ClassVar[int]
        COMMAND_FIELD_NUMBER: _ClassVar[int]
        name: str
        command: str
        def __init__(self, name: _Optional[str] = ..., command: _Optional[str] = ...) -> None: ...
    ACTION_FIELD_NUMBER: _ClassVar[int]
    FIBER_ID_FIELD_NUMBER: _ClassVar[int]
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    action: str
    fiber_id: str
    operations: _containers.RepeatedCompositeFieldContainer[FibersRequest.Job]
    timeout_ms: float
    def __init__(self, action: _Optional[str] = ..., fiber_id: _Optional[str] = ..., operations: _Optional[_Iterable[_Union[FibersRequest.Job, _Mapping]]] = ..., timeout_ms: _Optional[float] = ...) -> None: ...

class FibersResponse(_message.Message):
    __slots__ = ("success", "fibers")
    class Fiber(_message.Message):
        __slots__ = ("fiber_id", "name", "status", "output", "error", "truncated")
        FIBER_ID_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        STATUS_FIELD_NUMBER: _ClassVar[int]
        OUTPUT_FIELD_NUMBER: _ClassVar[int]
        ERROR_FIELD_NUMBER: _ClassVar[int]
        TRUNCATED_FIELD_NUMBER: _ClassVar[int]
        fiber_id: str
        name: str
        status: str
        output: _struct_pb2.Value
        error: _struct_pb2.Struct
        truncated: bool
        def __init__(self, fiber_id: _Optional[str] = ..., name: _Optional[str] = ..., status: _Optional[str] = ..., output: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., error: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., truncated: _Optional[bool] = ...) -> None: ...
    SUCCESS_FIELD_NUMBER: _ClassVar[int]
    FIBERS_FIELD_NUMBER: _ClassVar[int]
    success: bool
    fibers: _containers.RepeatedCompositeFieldContainer[FibersResponse.Fiber]
    def __init__(self, success: _Optional[bool] = ..., fibers: _Optional[_Iterable[_Union[FibersResponse.Fiber, _Mapping]]] = ...) -> None: ...

class ServiceGraphRequest(_message.Message):
    __slots__ = ("action", "name", "description", "deps")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    DEPS_FIELD_NUMBER: _ClassVar[int]
    action: str
    name: str
    description: str
    deps: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, action: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., deps: _Optional[_Iterable[str]] = ...) -> None: ...

class NamedService(_message.Message):
    __slots__ = ("name", "description", "deps")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    DEPS_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    deps: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., deps: _Optional[_Iterable[str]] = ...) -> None: ...

class ServiceGraphResponse(_message.Message):
    __slots__ = ("success", "services", "errors")
    SUCCESS_FIELD_NUMBER: _ClassVar[int]
    SERVICES_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    success: bool
    services: _containers.RepeatedCompositeFieldContainer[NamedService]
    errors: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    def __init__(self, success: _Optional[bool] = ..., services: _Optional[_Iterable[_Union[NamedService, _Mapping]]] = ..., errors: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ...) -> None: ...

class InspectEffectsRequest(_message.Message):
    __slots__ = ("target",)
    TARGET_FIELD_NUMBER: _ClassVar[int]
    target: str
    def __init__(self, target: _Optional[str] = ...) -> None: ...

class InspectEffectsResponse(_message.Message):
    __slots__ = ("services", "fibers", "operations", "tools", "errors", "operation")
    class OperationsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class ErrorsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SERVICES_FIELD_NUMBER: _ClassVar[int]
    FIBERS_FIELD_NUMBER: _ClassVar[int]
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    TOOLS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    services: _containers.RepeatedCompositeFieldContainer[NamedService]
    fibers: _containers.RepeatedCompositeFieldContainer[FibersResponse.Fiber]
    operations: _containers.ScalarMap[str, str]
    tools: _containers.RepeatedScalarFieldContainer[str]
    errors: _containers.ScalarMap[str, str]
    operation: _struct_pb2.Struct
    def __init__(self, services: _Optional[_Iterable[_Union[NamedService, _Mapping]]] = ..., fibers: _Optional[_Iterable[_Union[FibersResponse.Fiber, _Mapping]]] = ..., operations: _Optional[_Mapping[str, str]] = ..., tools: _Optional[_Iterable[str]] = ..., errors: _Optional[_Mapping[str, str]] = ..., operation: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ...) -> None: ...
