from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class StaffRosterRequest(_message.Message):
    __slots__ = ("query",)
    QUERY_FIELD_NUMBER: _ClassVar[int]
    query: str
    def __init__(self, query: _Optional[str] = ...) -> None: ...

class StaffRoster(_message.Message):
    __slots__ = ("results", "note")
    class Member(_message.Message):
        __slots__ = ("name", "state", "department", "skills", "queued", "problem")
        NAME_FIELD_NUMBER: _ClassVar[int]
        STATE_FIELD_NUMBER: _ClassVar[int]
        DEPARTMENT_FIELD_NUMBER: _ClassVar[int]
        SKILLS_FIELD_NUMBER: _ClassVar[int]
        QUEUED_FIELD_NUMBER: _ClassVar[int]
        PROBLEM_FIELD_NUMBER: _ClassVar[int]
        name: str
        state: str
        department: str
        skills: _containers.RepeatedScalarFieldContainer[str]
        queued: int
        problem: str
        def __init__(self, name: _Optional[str] = ..., state: _Optional[str] = ..., department: _Optional[str] = ..., skills: _Optional[_Iterable[str]] = ..., queued: _Optional[int] = ..., problem: _Optional[str] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[StaffRoster.Member]
    note: str
    def __init__(self, results: _Optional[_Iterable[_Union[StaffRoster.Member, _Mapping]]] = ..., note: _Optional[str] = ...) -> None: ...

class StaffMemberRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class StaffChange(_message.Message):
    __slots__ = ("name", "state", "path", "note")
    NAME_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    name: str
    state: str
    path: str
    note: str
    def __init__(self, name: _Optional[str] = ..., state: _Optional[str] = ..., path: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class StaffChanges(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[StaffChange]
    def __init__(self, results: _Optional[_Iterable[_Union[StaffChange, _Mapping]]] = ...) -> None: ...

class StaffWorkRequest(_message.Message):
    __slots__ = ("name", "message")
    NAME_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    name: str
    message: str
    def __init__(self, name: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class StaffWork(_message.Message):
    __slots__ = ("task_id", "status", "delivery", "note")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    DELIVERY_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    status: str
    delivery: str
    note: str
    def __init__(self, task_id: _Optional[str] = ..., status: _Optional[str] = ..., delivery: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class StaffCreateRequest(_message.Message):
    __slots__ = ("name", "department", "skills", "description")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DEPARTMENT_FIELD_NUMBER: _ClassVar[int]
    SKILLS_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    name: str
    department: str
    skills: _containers.RepeatedScalarFieldContainer[str]
    description: str
    def __init__(self, name: _Optional[str] = ..., department: _Optional[str] = ..., skills: _Optional[_Iterable[str]] = ..., description: _Optional[str] = ...) -> None: ...

class StaffPruneRequest(_message.Message):
    __slots__ = ("name", "force")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    name: str
    force: bool
    def __init__(self, name: _Optional[str] = ..., force: _Optional[bool] = ...) -> None: ...

class StaffResetRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class StaffInstalled(_message.Message):
    __slots__ = ("created", "updated", "unchanged", "spared", "note")
    CREATED_FIELD_NUMBER: _ClassVar[int]
    UPDATED_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    SPARED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    created: _containers.RepeatedScalarFieldContainer[str]
    updated: _containers.RepeatedScalarFieldContainer[str]
    unchanged: _containers.RepeatedScalarFieldContainer[str]
    spared: _containers.RepeatedScalarFieldContainer[str]
    note: str
    def __init__(self, created: _Optional[_Iterable[str]] = ..., updated: _Optional[_Iterable[str]] = ..., unchanged: _Optional[_Iterable[str]] = ..., spared: _Optional[_Iterable[str]] = ..., note: _Optional[str] = ...) -> None: ...

class DepartmentRequest(_message.Message):
    __slots__ = ("department",)
    DEPARTMENT_FIELD_NUMBER: _ClassVar[int]
    department: str
    def __init__(self, department: _Optional[str] = ...) -> None: ...
