from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PersonasRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Personas(_message.Message):
    __slots__ = ("agents",)
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    agents: _containers.RepeatedCompositeFieldContainer[Specialist]
    def __init__(self, agents: _Optional[_Iterable[_Union[Specialist, _Mapping]]] = ...) -> None: ...

class PersonaRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class Specialist(_message.Message):
    __slots__ = ("name", "department", "description", "tier", "read_only", "skills", "aliases", "text")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DEPARTMENT_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    TIER_FIELD_NUMBER: _ClassVar[int]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    SKILLS_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    name: str
    department: str
    description: str
    tier: str
    read_only: bool
    skills: _containers.RepeatedScalarFieldContainer[str]
    aliases: _containers.RepeatedScalarFieldContainer[str]
    text: str
    def __init__(self, name: _Optional[str] = ..., department: _Optional[str] = ..., description: _Optional[str] = ..., tier: _Optional[str] = ..., read_only: _Optional[bool] = ..., skills: _Optional[_Iterable[str]] = ..., aliases: _Optional[_Iterable[str]] = ..., text: _Optional[str] = ...) -> None: ...

class PersonaTaskRequest(_message.Message):
    __slots__ = ("agent", "task")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    agent: str
    task: str
    def __init__(self, agent: _Optional[str] = ..., task: _Optional[str] = ...) -> None: ...

class PersonaTask(_message.Message):
    __slots__ = ("agent", "goal", "tier", "read_only", "next")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    TIER_FIELD_NUMBER: _ClassVar[int]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    agent: str
    goal: str
    tier: str
    read_only: bool
    next: str
    def __init__(self, agent: _Optional[str] = ..., goal: _Optional[str] = ..., tier: _Optional[str] = ..., read_only: _Optional[bool] = ..., next: _Optional[str] = ...) -> None: ...

class SourceSkillsRequest(_message.Message):
    __slots__ = ("source", "limit", "offset")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    source: str
    limit: int
    offset: int
    def __init__(self, source: _Optional[str] = ..., limit: _Optional[int] = ..., offset: _Optional[int] = ...) -> None: ...

class SourceSkill(_message.Message):
    __slots__ = ("identifier", "description", "nominations")
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    NOMINATIONS_FIELD_NUMBER: _ClassVar[int]
    identifier: str
    description: str
    nominations: int
    def __init__(self, identifier: _Optional[str] = ..., description: _Optional[str] = ..., nominations: _Optional[int] = ...) -> None: ...

class SourceSkills(_message.Message):
    __slots__ = ("results", "total", "note")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[SourceSkill]
    total: int
    note: str
    def __init__(self, results: _Optional[_Iterable[_Union[SourceSkill, _Mapping]]] = ..., total: _Optional[int] = ..., note: _Optional[str] = ...) -> None: ...

class SourceSkillRequest(_message.Message):
    __slots__ = ("source", "name")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    source: str
    name: str
    def __init__(self, source: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class SourceSkillText(_message.Message):
    __slots__ = ("identifier", "untrusted", "text", "note")
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    identifier: str
    untrusted: str
    text: str
    note: str
    def __init__(self, identifier: _Optional[str] = ..., untrusted: _Optional[str] = ..., text: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class SkillSourcesRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SkillSources(_message.Message):
    __slots__ = ("sources", "personas", "installed", "note")
    class Source(_message.Message):
        __slots__ = ("name", "location", "skills", "commit", "changed", "problem")
        NAME_FIELD_NUMBER: _ClassVar[int]
        LOCATION_FIELD_NUMBER: _ClassVar[int]
        SKILLS_FIELD_NUMBER: _ClassVar[int]
        COMMIT_FIELD_NUMBER: _ClassVar[int]
        CHANGED_FIELD_NUMBER: _ClassVar[int]
        PROBLEM_FIELD_NUMBER: _ClassVar[int]
        name: str
        location: str
        skills: int
        commit: str
        changed: bool
        problem: str
        def __init__(self, name: _Optional[str] = ..., location: _Optional[str] = ..., skills: _Optional[int] = ..., commit: _Optional[str] = ..., changed: _Optional[bool] = ..., problem: _Optional[str] = ...) -> None: ...
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    PERSONAS_FIELD_NUMBER: _ClassVar[int]
    INSTALLED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    sources: _containers.RepeatedCompositeFieldContainer[SkillSources.Source]
    personas: int
    installed: int
    note: str
    def __init__(self, sources: _Optional[_Iterable[_Union[SkillSources.Source, _Mapping]]] = ..., personas: _Optional[int] = ..., installed: _Optional[int] = ..., note: _Optional[str] = ...) -> None: ...
