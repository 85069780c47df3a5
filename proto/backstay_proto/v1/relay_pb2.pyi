from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import tasks_pb2 as _tasks_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Peer(_message.Message):
    __slots__ = ("peer_id", "name", "description", "online", "disabled", "queued", "running", "skills", "card")
    PEER_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    ONLINE_FIELD_NUMBER: _ClassVar[int]
    DISABLED_FIELD_NUMBER: _ClassVar[int]
    QUEUED_FIELD_NUMBER: _ClassVar[int]
    RUNNING_FIELD_NUMBER: _ClassVar[int]
    SKILLS_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    peer_id: str
    name: str
    description: str
    online: bool
    disabled: bool
    queued: int
    running: int
    skills: _containers.RepeatedScalarFieldContainer[str]
    card: _struct_pb2.Struct
    def __init__(self, peer_id: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., online: _Optional[bool] = ..., disabled: _Optional[bool] = ..., queued: _Optional[int] = ..., running: _Optional[int] = ..., skills: _Optional[_Iterable[str]] = ..., card: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ...) -> None: ...

class Peers(_message.Message):
    __slots__ = ("agents", "note", "total")
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    agents: _containers.RepeatedCompositeFieldContainer[Peer]
    note: str
    total: int
    def __init__(self, agents: _Optional[_Iterable[_Union[Peer, _Mapping]]] = ..., note: _Optional[str] = ..., total: _Optional[int] = ...) -> None: ...

class PublishCardRequest(_message.Message):
    __slots__ = ("card",)
    CARD_FIELD_NUMBER: _ClassVar[int]
    card: _struct_pb2.Struct
    def __init__(self, card: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ...) -> None: ...

class SetAgentRequest(_message.Message):
    __slots__ = ("name", "state")
    NAME_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    name: str
    state: str
    def __init__(self, name: _Optional[str] = ..., state: _Optional[str] = ...) -> None: ...

class DiscoverRequest(_message.Message):
    __slots__ = ("skill", "tags", "limit", "include_skills")
    SKILL_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_SKILLS_FIELD_NUMBER: _ClassVar[int]
    skill: str
    tags: _struct_pb2.Struct
    limit: int
    include_skills: bool
    def __init__(self, skill: _Optional[str] = ..., tags: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., limit: _Optional[int] = ..., include_skills: _Optional[bool] = ...) -> None: ...

class ListPeersRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RegistryRequest(_message.Message):
    __slots__ = ("tenant", "include_stale", "limit", "offset")
    TENANT_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_STALE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    tenant: str
    include_stale: bool
    limit: int
    offset: int
    def __init__(self, tenant: _Optional[str] = ..., include_stale: _Optional[bool] = ..., limit: _Optional[int] = ..., offset: _Optional[int] = ...) -> None: ...

class SendRequest(_message.Message):
    __slots__ = ("origin", "peer_id", "skill", "message", "context_id", "wait_seconds", "metadata", "coding", "idempotency_key", "priority", "depends_on", "max_attempts")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    PEER_ID_FIELD_NUMBER: _ClassVar[int]
    SKILL_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_ID_FIELD_NUMBER: _ClassVar[int]
    WAIT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    CODING_FIELD_NUMBER: _ClassVar[int]
    IDEMPOTENCY_KEY_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    DEPENDS_ON_FIELD_NUMBER: _ClassVar[int]
    MAX_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    peer_id: str
    skill: str
    message: str
    context_id: str
    wait_seconds: float
    metadata: _struct_pb2.Struct
    coding: bool
    idempotency_key: str
    priority: int
    depends_on: _containers.RepeatedScalarFieldContainer[str]
    max_attempts: int
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., peer_id: _Optional[str] = ..., skill: _Optional[str] = ..., message: _Optional[str] = ..., context_id: _Optional[str] = ..., wait_seconds: _Optional[float] = ..., metadata: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., coding: _Optional[bool] = ..., idempotency_key: _Optional[str] = ..., priority: _Optional[int] = ..., depends_on: _Optional[_Iterable[str]] = ..., max_attempts: _Optional[int] = ...) -> None: ...

class InboxRequest(_message.Message):
    __slots__ = ("origin", "limit", "agent")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    limit: int
    agent: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., limit: _Optional[int] = ..., agent: _Optional[str] = ...) -> None: ...

class NextTaskRequest(_message.Message):
    __slots__ = ("agent", "wait_seconds", "lease_seconds")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    WAIT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    LEASE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    agent: str
    wait_seconds: float
    lease_seconds: float
    def __init__(self, agent: _Optional[str] = ..., wait_seconds: _Optional[float] = ..., lease_seconds: _Optional[float] = ...) -> None: ...

class Assignment(_message.Message):
    __slots__ = ("task_id", "fence", "sender", "message", "coding", "projects", "commit", "metadata", "earlier")
    class Earlier(_message.Message):
        __slots__ = ("task_id", "title", "result", "has_patch")
        TASK_ID_FIELD_NUMBER: _ClassVar[int]
        TITLE_FIELD_NUMBER: _ClassVar[int]
        RESULT_FIELD_NUMBER: _ClassVar[int]
        HAS_PATCH_FIELD_NUMBER: _ClassVar[int]
        task_id: str
        title: str
        result: str
        has_patch: bool
        def __init__(self, task_id: _Optional[str] = ..., title: _Optional[str] = ..., result: _Optional[str] = ..., has_patch: _Optional[bool] = ...) -> None: ...
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    FENCE_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    CODING_FIELD_NUMBER: _ClassVar[int]
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    fence: int
    sender: str
    message: str
    coding: bool
    projects: _containers.RepeatedScalarFieldContainer[str]
    commit: str
    metadata: _struct_pb2.Struct
    earlier: _containers.RepeatedCompositeFieldContainer[Assignment.Earlier]
    def __init__(self, task_id: _Optional[str] = ..., fence: _Optional[int] = ..., sender: _Optional[str] = ..., message: _Optional[str] = ..., coding: _Optional[bool] = ..., projects: _Optional[_Iterable[str]] = ..., commit: _Optional[str] = ..., metadata: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., earlier: _Optional[_Iterable[_Union[Assignment.Earlier, _Mapping]]] = ...) -> None: ...

class NextTaskResponse(_message.Message):
    __slots__ = ("task", "retry_after")
    TASK_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_FIELD_NUMBER: _ClassVar[int]
    task: Assignment
    retry_after: float
    def __init__(self, task: _Optional[_Union[Assignment, _Mapping]] = ..., retry_after: _Optional[float] = ...) -> None: ...

class RouteRequest(_message.Message):
    __slots__ = ("origin", "task_description", "target_agent", "dependencies", "validation", "wait_seconds", "approved", "coding", "task_id", "hold")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TASK_DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    TARGET_AGENT_FIELD_NUMBER: _ClassVar[int]
    DEPENDENCIES_FIELD_NUMBER: _ClassVar[int]
    VALIDATION_FIELD_NUMBER: _ClassVar[int]
    WAIT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    APPROVED_FIELD_NUMBER: _ClassVar[int]
    CODING_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    HOLD_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    task_description: str
    target_agent: str
    dependencies: _containers.RepeatedScalarFieldContainer[str]
    validation: str
    wait_seconds: float
    approved: bool
    coding: bool
    task_id: str
    hold: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., task_description: _Optional[str] = ..., target_agent: _Optional[str] = ..., dependencies: _Optional[_Iterable[str]] = ..., validation: _Optional[str] = ..., wait_seconds: _Optional[float] = ..., approved: _Optional[bool] = ..., coding: _Optional[bool] = ..., task_id: _Optional[str] = ..., hold: _Optional[str] = ...) -> None: ...

class PlanStep(_message.Message):
    __slots__ = ("title", "description", "skill", "after", "coding", "hold")
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SKILL_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    CODING_FIELD_NUMBER: _ClassVar[int]
    HOLD_FIELD_NUMBER: _ClassVar[int]
    title: str
    description: str
    skill: str
    after: _containers.RepeatedScalarFieldContainer[int]
    coding: bool
    hold: str
    def __init__(self, title: _Optional[str] = ..., description: _Optional[str] = ..., skill: _Optional[str] = ..., after: _Optional[_Iterable[int]] = ..., coding: _Optional[bool] = ..., hold: _Optional[str] = ...) -> None: ...

class DecomposeRequest(_message.Message):
    __slots__ = ("origin", "task_description", "steps", "dispatch")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TASK_DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    DISPATCH_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    task_description: str
    steps: _containers.RepeatedCompositeFieldContainer[PlanStep]
    dispatch: bool
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., task_description: _Optional[str] = ..., steps: _Optional[_Iterable[_Union[PlanStep, _Mapping]]] = ..., dispatch: _Optional[bool] = ...) -> None: ...

class WorkflowRequest(_message.Message):
    __slots__ = ("origin", "name", "context", "steps")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    name: str
    context: _struct_pb2.Struct
    steps: _containers.RepeatedCompositeFieldContainer[PlanStep]
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., name: _Optional[str] = ..., context: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., steps: _Optional[_Iterable[_Union[PlanStep, _Mapping]]] = ...) -> None: ...

class Plan(_message.Message):
    __slots__ = ("task_id", "tasks", "note", "asleep")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    ASLEEP_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    tasks: _containers.RepeatedCompositeFieldContainer[_tasks_pb2.TaskRow]
    note: str
    asleep: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, task_id: _Optional[str] = ..., tasks: _Optional[_Iterable[_Union[_tasks_pb2.TaskRow, _Mapping]]] = ..., note: _Optional[str] = ..., asleep: _Optional[_Iterable[str]] = ...) -> None: ...

class ProactiveTaskRequest(_message.Message):
    __slots__ = ("origin", "title", "description", "priority", "skills", "assigned_to", "hold")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    SKILLS_FIELD_NUMBER: _ClassVar[int]
    ASSIGNED_TO_FIELD_NUMBER: _ClassVar[int]
    HOLD_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    title: str
    description: str
    priority: int
    skills: _containers.RepeatedScalarFieldContainer[str]
    assigned_to: str
    hold: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., title: _Optional[str] = ..., description: _Optional[str] = ..., priority: _Optional[int] = ..., skills: _Optional[_Iterable[str]] = ..., assigned_to: _Optional[str] = ..., hold: _Optional[str] = ...) -> None: ...

class EscalateRequest(_message.Message):
    __slots__ = ("origin", "task_description", "task_id", "reason")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TASK_DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    task_description: str
    task_id: str
    reason: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., task_description: _Optional[str] = ..., task_id: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class BidRequest(_message.Message):
    __slots__ = ("origin", "task_id", "title", "description", "skills", "bids", "assign_winner")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SKILLS_FIELD_NUMBER: _ClassVar[int]
    BIDS_FIELD_NUMBER: _ClassVar[int]
    ASSIGN_WINNER_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    task_id: str
    title: str
    description: str
    skills: _containers.RepeatedScalarFieldContainer[str]
    bids: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    assign_winner: bool
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., task_id: _Optional[str] = ..., title: _Optional[str] = ..., description: _Optional[str] = ..., skills: _Optional[_Iterable[str]] = ..., bids: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ..., assign_winner: _Optional[bool] = ...) -> None: ...

class Auction(_message.Message):
    __slots__ = ("task_id", "winner", "assigned", "bids", "asleep")
    class Bid(_message.Message):
        __slots__ = ("agent", "available", "matching_skills", "success_rate", "estimated_minutes")
        AGENT_FIELD_NUMBER: _ClassVar[int]
        AVAILABLE_FIELD_NUMBER: _ClassVar[int]
        MATCHING_SKILLS_FIELD_NUMBER: _ClassVar[int]
        SUCCESS_RATE_FIELD_NUMBER: _ClassVar[int]
        ESTIMATED_MINUTES_FIELD_NUMBER: _ClassVar[int]
        agent: str
        available: bool
        matching_skills: int
        success_rate: float
        estimated_minutes: float
        def __init__(self, agent: _Optional[str] = ..., available: _Optional[bool] = ..., matching_skills: _Optional[int] = ..., success_rate: _Optional[float] = ..., estimated_minutes: _Optional[float] = ...) -> None: ...
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    WINNER_FIELD_NUMBER: _ClassVar[int]
    ASSIGNED_FIELD_NUMBER: _ClassVar[int]
    BIDS_FIELD_NUMBER: _ClassVar[int]
    ASLEEP_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    winner: str
    assigned: bool
    bids: _containers.RepeatedCompositeFieldContainer[Auction.Bid]
    asleep: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, task_id: _Optional[str] = ..., winner: _Optional[str] = ..., assigned: _Optional[bool] = ..., bids: _Optional[_Iterable[_Union[Auction.Bid, _Mapping]]] = ..., asleep: _Optional[_Iterable[str]] = ...) -> None: ...

class CorrectionRequest(_message.Message):
    __slots__ = ("task_type", "wrong_target", "correct_target", "note")
    TASK_TYPE_FIELD_NUMBER: _ClassVar[int]
    WRONG_TARGET_FIELD_NUMBER: _ClassVar[int]
    CORRECT_TARGET_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    task_type: str
    wrong_target: str
    correct_target: str
    note: str
    def __init__(self, task_type: _Optional[str] = ..., wrong_target: _Optional[str] = ..., correct_target: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class Correction(_message.Message):
    __slots__ = ("note",)
    NOTE_FIELD_NUMBER: _ClassVar[int]
    note: str
    def __init__(self, note: _Optional[str] = ...) -> None: ...

class AutonomyRequest(_message.Message):
    __slots__ = ("action", "agent")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    action: str
    agent: str
    def __init__(self, action: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class Autonomy(_message.Message):
    __slots__ = ("level", "needs_person", "rule", "note")
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    NEEDS_PERSON_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    level: str
    needs_person: bool
    rule: str
    note: str
    def __init__(self, level: _Optional[str] = ..., needs_person: _Optional[bool] = ..., rule: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...
