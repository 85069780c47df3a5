from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import tasks_pb2 as _tasks_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class InitRequest(_message.Message):
    __slots__ = ("origin", "proposal", "overview")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    PROPOSAL_FIELD_NUMBER: _ClassVar[int]
    OVERVIEW_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    proposal: str
    overview: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., proposal: _Optional[str] = ..., overview: _Optional[str] = ...) -> None: ...

class ProposeRequest(_message.Message):
    __slots__ = ("origin", "name", "overview", "requirements", "scenarios", "priority")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OVERVIEW_FIELD_NUMBER: _ClassVar[int]
    REQUIREMENTS_FIELD_NUMBER: _ClassVar[int]
    SCENARIOS_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    name: str
    overview: str
    requirements: _containers.RepeatedScalarFieldContainer[str]
    scenarios: _containers.RepeatedScalarFieldContainer[str]
    priority: int
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., name: _Optional[str] = ..., overview: _Optional[str] = ..., requirements: _Optional[_Iterable[str]] = ..., scenarios: _Optional[_Iterable[str]] = ..., priority: _Optional[int] = ...) -> None: ...

class PlanRequest(_message.Message):
    __slots__ = ("origin", "proposal")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    PROPOSAL_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    proposal: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., proposal: _Optional[str] = ...) -> None: ...

class ValidateRequest(_message.Message):
    __slots__ = ("origin", "spec")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SPEC_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    spec: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., spec: _Optional[str] = ...) -> None: ...

class SpecReport(_message.Message):
    __slots__ = ("spec", "valid", "errors", "warnings", "requirements", "issue_id")
    SPEC_FIELD_NUMBER: _ClassVar[int]
    VALID_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    REQUIREMENTS_FIELD_NUMBER: _ClassVar[int]
    ISSUE_ID_FIELD_NUMBER: _ClassVar[int]
    spec: str
    valid: bool
    errors: _containers.RepeatedScalarFieldContainer[str]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    requirements: _containers.RepeatedScalarFieldContainer[str]
    issue_id: str
    def __init__(self, spec: _Optional[str] = ..., valid: _Optional[bool] = ..., errors: _Optional[_Iterable[str]] = ..., warnings: _Optional[_Iterable[str]] = ..., requirements: _Optional[_Iterable[str]] = ..., issue_id: _Optional[str] = ...) -> None: ...

class ArchiveRequest(_message.Message):
    __slots__ = ("origin", "change")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    change: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., change: _Optional[str] = ...) -> None: ...

class ArchivedChange(_message.Message):
    __slots__ = ("change", "added", "modified", "removed", "specs")
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    ADDED_FIELD_NUMBER: _ClassVar[int]
    MODIFIED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    SPECS_FIELD_NUMBER: _ClassVar[int]
    change: str
    added: int
    modified: int
    removed: int
    specs: _containers.RepeatedCompositeFieldContainer[SpecReport]
    def __init__(self, change: _Optional[str] = ..., added: _Optional[int] = ..., modified: _Optional[int] = ..., removed: _Optional[int] = ..., specs: _Optional[_Iterable[_Union[SpecReport, _Mapping]]] = ...) -> None: ...

class ProjectStatus(_message.Message):
    __slots__ = ("project", "specs", "changes", "issues", "ready", "leases", "note")
    class IssuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    PROJECT_FIELD_NUMBER: _ClassVar[int]
    SPECS_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    ISSUES_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    LEASES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    project: str
    specs: _containers.RepeatedScalarFieldContainer[str]
    changes: _containers.RepeatedScalarFieldContainer[str]
    issues: _containers.ScalarMap[str, int]
    ready: int
    leases: int
    note: str
    def __init__(self, project: _Optional[str] = ..., specs: _Optional[_Iterable[str]] = ..., changes: _Optional[_Iterable[str]] = ..., issues: _Optional[_Mapping[str, int]] = ..., ready: _Optional[int] = ..., leases: _Optional[int] = ..., note: _Optional[str] = ...) -> None: ...

class ExportSpecsRequest(_message.Message):
    __slots__ = ("origin", "spec")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SPEC_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    spec: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., spec: _Optional[str] = ...) -> None: ...

class ExportedSpecs(_message.Message):
    __slots__ = ("files",)
    class FilesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    FILES_FIELD_NUMBER: _ClassVar[int]
    files: _containers.ScalarMap[str, str]
    def __init__(self, files: _Optional[_Mapping[str, str]] = ...) -> None: ...

class ImportStoreRequest(_message.Message):
    __slots__ = ("origin", "issues", "specs", "dry_run")
    class OldIssue(_message.Message):
        __slots__ = ("id", "key", "title", "description", "type", "priority", "status", "assignee", "created_at", "depends_on")
        ID_FIELD_NUMBER: _ClassVar[int]
        KEY_FIELD_NUMBER: _ClassVar[int]
        TITLE_FIELD_NUMBER: _ClassVar[int]
        DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
        TYPE_FIELD_NUMBER: _ClassVar[int]
        PRIORITY_FIELD_NUMBER: _ClassVar[int]
        STATUS_FIELD_NUMBER: _ClassVar[int]
        ASSIGNEE_FIELD_NUMBER: _ClassVar[int]
        CREATED_AT_FIELD_NUMBER: _ClassVar[int]
        DEPENDS_ON_FIELD_NUMBER: _ClassVar[int]
        id: str
        key: str
        title: str
        description: str
        type: str
        priority: int
        status: str
        assignee: str
        created_at: float
        depends_on: _containers.RepeatedScalarFieldContainer[str]
        def __init__(self, id: _Optional[str] = ..., key: _Optional[str] = ..., title: _Optional[str] = ..., description: _Optional[str] = ..., type: _Optional[str] = ..., priority: _Optional[int] = ..., status: _Optional[str] = ..., assignee: _Optional[str] = ..., created_at: _Optional[float] = ..., depends_on: _Optional[_Iterable[str]] = ...) -> None: ...
    class OldSpec(_message.Message):
        __slots__ = ("name", "overview", "requirements", "scenarios", "epic")
        NAME_FIELD_NUMBER: _ClassVar[int]
        OVERVIEW_FIELD_NUMBER: _ClassVar[int]
        REQUIREMENTS_FIELD_NUMBER: _ClassVar[int]
        SCENARIOS_FIELD_NUMBER: _ClassVar[int]
        EPIC_FIELD_NUMBER: _ClassVar[int]
        name: str
        overview: str
        requirements: _containers.RepeatedScalarFieldContainer[str]
        scenarios: _containers.RepeatedScalarFieldContainer[str]
        epic: str
        def __init__(self, name: _Optional[str] = ..., overview: _Optional[str] = ..., requirements: _Optional[_Iterable[str]] = ..., scenarios: _Optional[_Iterable[str]] = ..., epic: _Optional[str] = ...) -> None: ...
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    ISSUES_FIELD_NUMBER: _ClassVar[int]
    SPECS_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    issues: _containers.RepeatedCompositeFieldContainer[ImportStoreRequest.OldIssue]
    specs: _containers.RepeatedCompositeFieldContainer[ImportStoreRequest.OldSpec]
    dry_run: bool
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., issues: _Optional[_Iterable[_Union[ImportStoreRequest.OldIssue, _Mapping]]] = ..., specs: _Optional[_Iterable[_Union[ImportStoreRequest.OldSpec, _Mapping]]] = ..., dry_run: _Optional[bool] = ...) -> None: ...

class ImportedStore(_message.Message):
    __slots__ = ("issues", "specs", "skipped", "ids", "notes")
    class IdsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ISSUES_FIELD_NUMBER: _ClassVar[int]
    SPECS_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    issues: int
    specs: int
    skipped: int
    ids: _containers.ScalarMap[str, str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, issues: _Optional[int] = ..., specs: _Optional[int] = ..., skipped: _Optional[int] = ..., ids: _Optional[_Mapping[str, str]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class SyncedFields(_message.Message):
    __slots__ = ("title", "body", "closed")
    TITLE_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    title: str
    body: str
    closed: bool
    def __init__(self, title: _Optional[str] = ..., body: _Optional[str] = ..., closed: _Optional[bool] = ...) -> None: ...

class IssueLink(_message.Message):
    __slots__ = ("issue_id", "number", "local", "agreed", "marker")
    ISSUE_ID_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    LOCAL_FIELD_NUMBER: _ClassVar[int]
    AGREED_FIELD_NUMBER: _ClassVar[int]
    MARKER_FIELD_NUMBER: _ClassVar[int]
    issue_id: str
    number: int
    local: SyncedFields
    agreed: SyncedFields
    marker: str
    def __init__(self, issue_id: _Optional[str] = ..., number: _Optional[int] = ..., local: _Optional[_Union[SyncedFields, _Mapping]] = ..., agreed: _Optional[_Union[SyncedFields, _Mapping]] = ..., marker: _Optional[str] = ...) -> None: ...

class LinksRequest(_message.Message):
    __slots__ = ("origin", "repo", "after")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    repo: str
    after: str
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., repo: _Optional[str] = ..., after: _Optional[str] = ...) -> None: ...

class IssueLinks(_message.Message):
    __slots__ = ("links",)
    LINKS_FIELD_NUMBER: _ClassVar[int]
    links: _containers.RepeatedCompositeFieldContainer[IssueLink]
    def __init__(self, links: _Optional[_Iterable[_Union[IssueLink, _Mapping]]] = ...) -> None: ...

class LinkRequest(_message.Message):
    __slots__ = ("origin", "repo", "link")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LINK_FIELD_NUMBER: _ClassVar[int]
    origin: _tasks_pb2.Origin
    repo: str
    link: IssueLink
    def __init__(self, origin: _Optional[_Union[_tasks_pb2.Origin, _Mapping]] = ..., repo: _Optional[str] = ..., link: _Optional[_Union[IssueLink, _Mapping]] = ...) -> None: ...
