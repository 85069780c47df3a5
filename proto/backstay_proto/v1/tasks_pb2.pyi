from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Origin(_message.Message):
    __slots__ = ("projects", "agent", "parent", "commit")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    agent: str
    parent: str
    commit: str
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., agent: _Optional[str] = ..., parent: _Optional[str] = ..., commit: _Optional[str] = ...) -> None: ...

class ProjectRequest(_message.Message):
    __slots__ = ("origin",)
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ...) -> None: ...

class TaskRow(_message.Message):
    __slots__ = ("task_id", "issue_id", "title", "status", "column", "type", "priority", "assignee", "holder", "waits_for", "reason", "project", "verdict", "latest")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    ISSUE_ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    ASSIGNEE_FIELD_NUMBER: _ClassVar[int]
    HOLDER_FIELD_NUMBER: _ClassVar[int]
    WAITS_FOR_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    PROJECT_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    LATEST_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    issue_id: str
    title: str
    status: str
    column: str
    type: str
    priority: int
    assignee: str
    holder: str
    waits_for: str
    reason: str
    project: str
    verdict: str
    latest: TaskEvent
    def __init__(self, task_id: _Optional[str] = ..., issue_id: _Optional[str] = ..., title: _Optional[str] = ..., status: _Optional[str] = ..., column: _Optional[str] = ..., type: _Optional[str] = ..., priority: _Optional[int] = ..., assignee: _Optional[str] = ..., holder: _Optional[str] = ..., waits_for: _Optional[str] = ..., reason: _Optional[str] = ..., project: _Optional[str] = ..., verdict: _Optional[str] = ..., latest: _Optional[_Union[TaskEvent, _Mapping]] = ...) -> None: ...

class TaskList(_message.Message):
    __slots__ = ("tasks", "total")
    TASKS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.RepeatedCompositeFieldContainer[TaskRow]
    total: int
    def __init__(self, tasks: _Optional[_Iterable[_Union[TaskRow, _Mapping]]] = ..., total: _Optional[int] = ...) -> None: ...

class TaskReceipt(_message.Message):
    __slots__ = ("task_id", "issue_id", "status", "holder", "fence", "lease_expires", "note")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    ISSUE_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    HOLDER_FIELD_NUMBER: _ClassVar[int]
    FENCE_FIELD_NUMBER: _ClassVar[int]
    LEASE_EXPIRES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    issue_id: str
    status: str
    holder: str
    fence: int
    lease_expires: str
    note: str
    def __init__(self, task_id: _Optional[str] = ..., issue_id: _Optional[str] = ..., status: _Optional[str] = ..., holder: _Optional[str] = ..., fence: _Optional[int] = ..., lease_expires: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class ArtifactInfo(_message.Message):
    __slots__ = ("name", "bytes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    name: str
    bytes: int
    def __init__(self, name: _Optional[str] = ..., bytes: _Optional[int] = ...) -> None: ...

class TaskEvent(_message.Message):
    __slots__ = ("time", "kind", "actor", "detail")
    TIME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    time: str
    kind: str
    actor: str
    detail: str
    def __init__(self, time: _Optional[str] = ..., kind: _Optional[str] = ..., actor: _Optional[str] = ..., detail: _Optional[str] = ...) -> None: ...

class TaskReport(_message.Message):
    __slots__ = ("task_id", "title", "status", "column", "delivery", "note", "result", "verdict", "artifacts", "reason", "untrusted", "sender", "assignee", "holder", "waits_for", "attempts", "description", "context_id", "metadata", "events", "asleep")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    DELIVERY_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    ASSIGNEE_FIELD_NUMBER: _ClassVar[int]
    HOLDER_FIELD_NUMBER: _ClassVar[int]
    WAITS_FOR_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_ID_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    ASLEEP_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    title: str
    status: str
    column: str
    delivery: str
    note: str
    result: str
    verdict: str
    artifacts: _containers.RepeatedCompositeFieldContainer[ArtifactInfo]
    reason: str
    untrusted: str
    sender: str
    assignee: str
    holder: str
    waits_for: str
    attempts: int
    description: str
    context_id: str
    metadata: _struct_pb2.Struct
    events: _containers.RepeatedCompositeFieldContainer[TaskEvent]
    asleep: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, task_id: _Optional[str] = ..., title: _Optional[str] = ..., status: _Optional[str] = ..., column: _Optional[str] = ..., delivery: _Optional[str] = ..., note: _Optional[str] = ..., result: _Optional[str] = ..., verdict: _Optional[str] = ..., artifacts: _Optional[_Iterable[_Union[ArtifactInfo, _Mapping]]] = ..., reason: _Optional[str] = ..., untrusted: _Optional[str] = ..., sender: _Optional[str] = ..., assignee: _Optional[str] = ..., holder: _Optional[str] = ..., waits_for: _Optional[str] = ..., attempts: _Optional[int] = ..., description: _Optional[str] = ..., context_id: _Optional[str] = ..., metadata: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., events: _Optional[_Iterable[_Union[TaskEvent, _Mapping]]] = ..., asleep: _Optional[_Iterable[str]] = ...) -> None: ...

class TrackRequest(_message.Message):
    __slots__ = ("origin", "title", "description", "type", "priority", "assignee", "depends_on", "idempotency_key")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    ASSIGNEE_FIELD_NUMBER: _ClassVar[int]
    DEPENDS_ON_FIELD_NUMBER: _ClassVar[int]
    IDEMPOTENCY_KEY_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    title: str
    description: str
    type: str
    priority: int
    assignee: str
    depends_on: _containers.RepeatedScalarFieldContainer[str]
    idempotency_key: str
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., title: _Optional[str] = ..., description: _Optional[str] = ..., type: _Optional[str] = ..., priority: _Optional[int] = ..., assignee: _Optional[str] = ..., depends_on: _Optional[_Iterable[str]] = ..., idempotency_key: _Optional[str] = ...) -> None: ...

class ReadyRequest(_message.Message):
    __slots__ = ("origin", "limit")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    limit: int
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., limit: _Optional[int] = ...) -> None: ...

class ReadyIssues(_message.Message):
    __slots__ = ("issues", "total")
    ISSUES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    issues: _containers.RepeatedCompositeFieldContainer[TaskRow]
    total: int
    def __init__(self, issues: _Optional[_Iterable[_Union[TaskRow, _Mapping]]] = ..., total: _Optional[int] = ...) -> None: ...

class ClaimRequest(_message.Message):
    __slots__ = ("origin", "issue_id", "agent_id", "lease_seconds")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    ISSUE_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_ID_FIELD_NUMBER: _ClassVar[int]
    LEASE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    issue_id: str
    agent_id: str
    lease_seconds: float
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., issue_id: _Optional[str] = ..., agent_id: _Optional[str] = ..., lease_seconds: _Optional[float] = ...) -> None: ...

class HeartbeatRequest(_message.Message):
    __slots__ = ("origin", "agent_id", "issue_id", "fence")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    AGENT_ID_FIELD_NUMBER: _ClassVar[int]
    ISSUE_ID_FIELD_NUMBER: _ClassVar[int]
    FENCE_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    agent_id: str
    issue_id: str
    fence: int
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., agent_id: _Optional[str] = ..., issue_id: _Optional[str] = ..., fence: _Optional[int] = ...) -> None: ...

class Renewal(_message.Message):
    __slots__ = ("renewed",)
    RENEWED_FIELD_NUMBER: _ClassVar[int]
    renewed: _containers.RepeatedCompositeFieldContainer[TaskReceipt]
    def __init__(self, renewed: _Optional[_Iterable[_Union[TaskReceipt, _Mapping]]] = ...) -> None: ...

class UpdateRequest(_message.Message):
    __slots__ = ("origin", "issue_id", "status", "title", "assignee", "description", "priority", "depends_on", "independent_of", "note", "agent_id", "fence", "change", "spec", "added", "modified", "removed")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    ISSUE_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    ASSIGNEE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    DEPENDS_ON_FIELD_NUMBER: _ClassVar[int]
    INDEPENDENT_OF_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    AGENT_ID_FIELD_NUMBER: _ClassVar[int]
    FENCE_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    SPEC_FIELD_NUMBER: _ClassVar[int]
    ADDED_FIELD_NUMBER: _ClassVar[int]
    MODIFIED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    issue_id: str
    status: str
    title: str
    assignee: str
    description: str
    priority: int
    depends_on: _containers.RepeatedScalarFieldContainer[str]
    independent_of: _containers.RepeatedScalarFieldContainer[str]
    note: str
    agent_id: str
    fence: int
    change: str
    spec: str
    added: _containers.RepeatedScalarFieldContainer[str]
    modified: _containers.RepeatedScalarFieldContainer[str]
    removed: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., issue_id: _Optional[str] = ..., status: _Optional[str] = ..., title: _Optional[str] = ..., assignee: _Optional[str] = ..., description: _Optional[str] = ..., priority: _Optional[int] = ..., depends_on: _Optional[_Iterable[str]] = ..., independent_of: _Optional[_Iterable[str]] = ..., note: _Optional[str] = ..., agent_id: _Optional[str] = ..., fence: _Optional[int] = ..., change: _Optional[str] = ..., spec: _Optional[str] = ..., added: _Optional[_Iterable[str]] = ..., modified: _Optional[_Iterable[str]] = ..., removed: _Optional[_Iterable[str]] = ...) -> None: ...

class BoardRequest(_message.Message):
    __slots__ = ("origin", "all_projects", "limit", "column", "offset", "details")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    ALL_PROJECTS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    all_projects: bool
    limit: int
    column: str
    offset: int
    details: bool
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., all_projects: _Optional[bool] = ..., limit: _Optional[int] = ..., column: _Optional[str] = ..., offset: _Optional[int] = ..., details: _Optional[bool] = ...) -> None: ...

class Board(_message.Message):
    __slots__ = ("counts", "tasks", "projects")
    class CountsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    counts: _containers.ScalarMap[str, int]
    tasks: _containers.RepeatedCompositeFieldContainer[TaskRow]
    projects: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, counts: _Optional[_Mapping[str, int]] = ..., tasks: _Optional[_Iterable[_Union[TaskRow, _Mapping]]] = ..., projects: _Optional[_Iterable[str]] = ...) -> None: ...

class TaskStatusRequest(_message.Message):
    __slots__ = ("task_id", "wait_seconds", "history")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    WAIT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    wait_seconds: float
    history: bool
    def __init__(self, task_id: _Optional[str] = ..., wait_seconds: _Optional[float] = ..., history: _Optional[bool] = ...) -> None: ...

class ListTasksRequest(_message.Message):
    __slots__ = ("origin", "limit", "include_completed", "status", "assignee", "sent")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_COMPLETED_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    ASSIGNEE_FIELD_NUMBER: _ClassVar[int]
    SENT_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    limit: int
    include_completed: bool
    status: str
    assignee: str
    sent: bool
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., limit: _Optional[int] = ..., include_completed: _Optional[bool] = ..., status: _Optional[str] = ..., assignee: _Optional[str] = ..., sent: _Optional[bool] = ...) -> None: ...

class Artifact(_message.Message):
    __slots__ = ("name", "text", "base64")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    BASE64_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: str
    base64: str
    def __init__(self, name: _Optional[str] = ..., text: _Optional[str] = ..., base64: _Optional[str] = ...) -> None: ...

class FinishRequest(_message.Message):
    __slots__ = ("task_id", "fence", "outcome", "result", "artifacts", "verdict")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    FENCE_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    fence: int
    outcome: str
    result: str
    artifacts: _containers.RepeatedCompositeFieldContainer[Artifact]
    verdict: str
    def __init__(self, task_id: _Optional[str] = ..., fence: _Optional[int] = ..., outcome: _Optional[str] = ..., result: _Optional[str] = ..., artifacts: _Optional[_Iterable[_Union[Artifact, _Mapping]]] = ..., verdict: _Optional[str] = ...) -> None: ...

class ReadArtifactRequest(_message.Message):
    __slots__ = ("task_id", "name", "offset", "full")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    name: str
    offset: int
    full: bool
    def __init__(self, task_id: _Optional[str] = ..., name: _Optional[str] = ..., offset: _Optional[int] = ..., full: _Optional[bool] = ...) -> None: ...

class ArtifactContent(_message.Message):
    __slots__ = ("text", "base64", "bytes", "note", "untrusted")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    BASE64_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    text: str
    base64: str
    bytes: int
    note: str
    untrusted: str
    def __init__(self, text: _Optional[str] = ..., base64: _Optional[str] = ..., bytes: _Optional[int] = ..., note: _Optional[str] = ..., untrusted: _Optional[str] = ...) -> None: ...
