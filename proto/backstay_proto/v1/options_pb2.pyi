from google.protobuf import descriptor_pb2 as _descriptor_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RunsOn(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RUNS_ON_UNSPECIFIED: _ClassVar[RunsOn]
    RUNS_ON_GATEWAY: _ClassVar[RunsOn]
    RUNS_ON_CLIENT: _ClassVar[RunsOn]
    RUNS_ON_EITHER: _ClassVar[RunsOn]
    RUNS_ON_CLI: _ClassVar[RunsOn]

class Need(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NEED_UNSPECIFIED: _ClassVar[Need]
    NEED_TREE: _ClassVar[Need]
    NEED_DEPENDENCIES: _ClassVar[Need]
    NEED_BASELINE: _ClassVar[Need]

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ROLE_UNSPECIFIED: _ClassVar[Role]
    ROLE_REPOSITORY: _ClassVar[Role]
    ROLE_FILE: _ClassVar[Role]
    ROLE_UNSAVED_TEXT: _ClassVar[Role]
    ROLE_PATH_FILTER: _ClassVar[Role]
    ROLE_PATCH: _ClassVar[Role]
    ROLE_DEPENDENCY: _ClassVar[Role]
RUNS_ON_UNSPECIFIED: RunsOn
RUNS_ON_GATEWAY: RunsOn
RUNS_ON_CLIENT: RunsOn
RUNS_ON_EITHER: RunsOn
RUNS_ON_CLI: RunsOn
NEED_UNSPECIFIED: Need
NEED_TREE: Need
NEED_DEPENDENCIES: Need
NEED_BASELINE: Need
ROLE_UNSPECIFIED: Role
ROLE_REPOSITORY: Role
ROLE_FILE: Role
ROLE_UNSAVED_TEXT: Role
ROLE_PATH_FILTER: Role
ROLE_PATCH: Role
ROLE_DEPENDENCY: Role
TOOL_FIELD_NUMBER: _ClassVar[int]
tool: _descriptor.FieldDescriptor
ARG_FIELD_NUMBER: _ClassVar[int]
arg: _descriptor.FieldDescriptor

class Tool(_message.Message):
    __slots__ = ("name", "aliases", "toolset", "scope", "read_only", "listed", "runs_on", "needs", "needs_approval", "warms_up", "via_client")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    TOOLSET_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    LISTED_FIELD_NUMBER: _ClassVar[int]
    RUNS_ON_FIELD_NUMBER: _ClassVar[int]
    NEEDS_FIELD_NUMBER: _ClassVar[int]
    NEEDS_APPROVAL_FIELD_NUMBER: _ClassVar[int]
    WARMS_UP_FIELD_NUMBER: _ClassVar[int]
    VIA_CLIENT_FIELD_NUMBER: _ClassVar[int]
    name: str
    aliases: _containers.RepeatedScalarFieldContainer[str]
    toolset: str
    scope: str
    read_only: bool
    listed: bool
    runs_on: RunsOn
    needs: _containers.RepeatedScalarFieldContainer[Need]
    needs_approval: bool
    warms_up: bool
    via_client: bool
    def __init__(self, name: _Optional[str] = ..., aliases: _Optional[_Iterable[str]] = ..., toolset: _Optional[str] = ..., scope: _Optional[str] = ..., read_only: _Optional[bool] = ..., listed: _Optional[bool] = ..., runs_on: _Optional[_Union[RunsOn, str]] = ..., needs: _Optional[_Iterable[_Union[Need, str]]] = ..., needs_approval: _Optional[bool] = ..., warms_up: _Optional[bool] = ..., via_client: _Optional[bool] = ...) -> None: ...

class Argument(_message.Message):
    __slots__ = ("required", "default", "choices", "min", "max", "aliases", "role", "hidden")
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    required: bool
    default: str
    choices: _containers.RepeatedScalarFieldContainer[str]
    min: int
    max: int
    aliases: _containers.RepeatedScalarFieldContainer[str]
    role: Role
    hidden: bool
    def __init__(self, required: _Optional[bool] = ..., default: _Optional[str] = ..., choices: _Optional[_Iterable[str]] = ..., min: _Optional[int] = ..., max: _Optional[int] = ..., aliases: _Optional[_Iterable[str]] = ..., role: _Optional[_Union[Role, str]] = ..., hidden: _Optional[bool] = ...) -> None: ...
