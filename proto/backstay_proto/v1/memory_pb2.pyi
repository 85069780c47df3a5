from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import vault_pb2 as _vault_pb2
from backstay_proto.v1 import workspace_pb2 as _workspace_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Memory(_message.Message):
    __slots__ = ("id", "content", "kind", "scope", "source", "time", "project", "session_id", "role", "name", "topic", "tags", "files", "hashes", "stale", "superseded", "cites", "replaces", "truncated", "by_context", "by_meaning", "expires", "outdates", "cues")
    class FilesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class HashesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    PROJECT_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOPIC_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    HASHES_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDED_FIELD_NUMBER: _ClassVar[int]
    CITES_FIELD_NUMBER: _ClassVar[int]
    REPLACES_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    BY_CONTEXT_FIELD_NUMBER: _ClassVar[int]
    BY_MEANING_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_FIELD_NUMBER: _ClassVar[int]
    OUTDATES_FIELD_NUMBER: _ClassVar[int]
    CUES_FIELD_NUMBER: _ClassVar[int]
    id: int
    content: str
    kind: str
    scope: str
    source: str
    time: str
    project: str
    session_id: str
    role: str
    name: str
    topic: str
    tags: _containers.RepeatedScalarFieldContainer[str]
    files: _containers.ScalarMap[str, str]
    hashes: _containers.ScalarMap[str, str]
    stale: str
    superseded: bool
    cites: _containers.RepeatedScalarFieldContainer[int]
    replaces: _containers.RepeatedScalarFieldContainer[int]
    truncated: bool
    by_context: bool
    by_meaning: bool
    expires: str
    outdates: _containers.RepeatedScalarFieldContainer[int]
    cues: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[int] = ..., content: _Optional[str] = ..., kind: _Optional[str] = ..., scope: _Optional[str] = ..., source: _Optional[str] = ..., time: _Optional[str] = ..., project: _Optional[str] = ..., session_id: _Optional[str] = ..., role: _Optional[str] = ..., name: _Optional[str] = ..., topic: _Optional[str] = ..., tags: _Optional[_Iterable[str]] = ..., files: _Optional[_Mapping[str, str]] = ..., hashes: _Optional[_Mapping[str, str]] = ..., stale: _Optional[str] = ..., superseded: _Optional[bool] = ..., cites: _Optional[_Iterable[int]] = ..., replaces: _Optional[_Iterable[int]] = ..., truncated: _Optional[bool] = ..., by_context: _Optional[bool] = ..., by_meaning: _Optional[bool] = ..., expires: _Optional[str] = ..., outdates: _Optional[_Iterable[int]] = ..., cues: _Optional[_Iterable[str]] = ...) -> None: ...

class MemoryResults(_message.Message):
    __slots__ = ("results", "note", "mode", "mode_note")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    MODE_NOTE_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Memory]
    note: str
    mode: str
    mode_note: str
    def __init__(self, results: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., note: _Optional[str] = ..., mode: _Optional[str] = ..., mode_note: _Optional[str] = ...) -> None: ...

class MemoryPlace(_message.Message):
    __slots__ = ("projects", "cwd")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    cwd: str
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., cwd: _Optional[str] = ...) -> None: ...

class MemoryId(_message.Message):
    __slots__ = ("projects", "id")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    id: int
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., id: _Optional[int] = ...) -> None: ...

class MemoryQuery(_message.Message):
    __slots__ = ("projects", "cwd", "query", "limit")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    cwd: str
    query: str
    limit: int
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., cwd: _Optional[str] = ..., query: _Optional[str] = ..., limit: _Optional[int] = ...) -> None: ...

class FactQuery(_message.Message):
    __slots__ = ("projects", "cwd", "query", "limit", "type")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    cwd: str
    query: str
    limit: int
    type: str
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., cwd: _Optional[str] = ..., query: _Optional[str] = ..., limit: _Optional[int] = ..., type: _Optional[str] = ...) -> None: ...

class MemoryListRequest(_message.Message):
    __slots__ = ("projects", "cwd", "kind", "limit", "after", "all_projects", "export", "stale")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    ALL_PROJECTS_FIELD_NUMBER: _ClassVar[int]
    EXPORT_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    cwd: str
    kind: str
    limit: int
    after: int
    all_projects: bool
    export: bool
    stale: bool
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., cwd: _Optional[str] = ..., kind: _Optional[str] = ..., limit: _Optional[int] = ..., after: _Optional[int] = ..., all_projects: _Optional[bool] = ..., export: _Optional[bool] = ..., stale: _Optional[bool] = ...) -> None: ...

class MemoryBriefRequest(_message.Message):
    __slots__ = ("projects", "cwd", "prompt", "session_id", "compacted", "shown")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    COMPACTED_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    cwd: str
    prompt: str
    session_id: str
    compacted: str
    shown: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., cwd: _Optional[str] = ..., prompt: _Optional[str] = ..., session_id: _Optional[str] = ..., compacted: _Optional[str] = ..., shown: _Optional[_Iterable[int]] = ...) -> None: ...

class RemindRequest(_message.Message):
    __slots__ = ("projects", "cwd", "cues", "files", "definitions", "shown")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    CUES_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    cwd: str
    cues: _containers.RepeatedScalarFieldContainer[str]
    files: _containers.RepeatedScalarFieldContainer[str]
    definitions: _containers.RepeatedScalarFieldContainer[str]
    shown: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., cwd: _Optional[str] = ..., cues: _Optional[_Iterable[str]] = ..., files: _Optional[_Iterable[str]] = ..., definitions: _Optional[_Iterable[str]] = ..., shown: _Optional[_Iterable[int]] = ...) -> None: ...

class ObserveRequest(_message.Message):
    __slots__ = ("projects", "cwd", "host", "session_id", "turn", "began", "time", "files", "definitions", "commands", "verdict", "fixes", "share")
    class Run(_message.Message):
        __slots__ = ("command", "outcome", "error", "purpose", "operands")
        COMMAND_FIELD_NUMBER: _ClassVar[int]
        OUTCOME_FIELD_NUMBER: _ClassVar[int]
        ERROR_FIELD_NUMBER: _ClassVar[int]
        PURPOSE_FIELD_NUMBER: _ClassVar[int]
        OPERANDS_FIELD_NUMBER: _ClassVar[int]
        command: str
        outcome: str
        error: str
        purpose: str
        operands: int
        def __init__(self, command: _Optional[str] = ..., outcome: _Optional[str] = ..., error: _Optional[str] = ..., purpose: _Optional[str] = ..., operands: _Optional[int] = ...) -> None: ...
    class Fix(_message.Message):
        __slots__ = ("command", "error", "cues", "between", "changes", "passed_as")
        COMMAND_FIELD_NUMBER: _ClassVar[int]
        ERROR_FIELD_NUMBER: _ClassVar[int]
        CUES_FIELD_NUMBER: _ClassVar[int]
        BETWEEN_FIELD_NUMBER: _ClassVar[int]
        CHANGES_FIELD_NUMBER: _ClassVar[int]
        PASSED_AS_FIELD_NUMBER: _ClassVar[int]
        command: str
        error: str
        cues: _containers.RepeatedScalarFieldContainer[str]
        between: _containers.RepeatedScalarFieldContainer[str]
        changes: _containers.RepeatedScalarFieldContainer[str]
        passed_as: str
        def __init__(self, command: _Optional[str] = ..., error: _Optional[str] = ..., cues: _Optional[_Iterable[str]] = ..., between: _Optional[_Iterable[str]] = ..., changes: _Optional[_Iterable[str]] = ..., passed_as: _Optional[str] = ...) -> None: ...
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    BEGAN_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    FIXES_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    cwd: str
    host: str
    session_id: str
    turn: str
    began: str
    time: str
    files: _containers.RepeatedScalarFieldContainer[str]
    definitions: _containers.RepeatedScalarFieldContainer[str]
    commands: _containers.RepeatedCompositeFieldContainer[ObserveRequest.Run]
    verdict: str
    fixes: _containers.RepeatedCompositeFieldContainer[ObserveRequest.Fix]
    share: bool
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., cwd: _Optional[str] = ..., host: _Optional[str] = ..., session_id: _Optional[str] = ..., turn: _Optional[str] = ..., began: _Optional[str] = ..., time: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ..., definitions: _Optional[_Iterable[str]] = ..., commands: _Optional[_Iterable[_Union[ObserveRequest.Run, _Mapping]]] = ..., verdict: _Optional[str] = ..., fixes: _Optional[_Iterable[_Union[ObserveRequest.Fix, _Mapping]]] = ..., share: _Optional[bool] = ...) -> None: ...

class MemoryTaskRequest(_message.Message):
    __slots__ = ("projects", "tree", "task", "files")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    tree: _workspace_pb2.Tree
    task: str
    files: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., task: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ...) -> None: ...

class RememberRequest(_message.Message):
    __slots__ = ("projects", "hashes", "content", "kind", "scope", "files", "replaces", "tags", "source", "cwd", "expires")
    class HashesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    HASHES_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    REPLACES_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    hashes: _containers.ScalarMap[str, str]
    content: str
    kind: str
    scope: str
    files: _containers.RepeatedScalarFieldContainer[str]
    replaces: int
    tags: _containers.RepeatedScalarFieldContainer[str]
    source: str
    cwd: str
    expires: str
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., hashes: _Optional[_Mapping[str, str]] = ..., content: _Optional[str] = ..., kind: _Optional[str] = ..., scope: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ..., replaces: _Optional[int] = ..., tags: _Optional[_Iterable[str]] = ..., source: _Optional[str] = ..., cwd: _Optional[str] = ..., expires: _Optional[str] = ...) -> None: ...

class MemoryEditRequest(_message.Message):
    __slots__ = ("projects", "hashes", "id", "content", "kind", "scope", "expires", "replaces", "confirm", "cwd")
    class HashesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    HASHES_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_FIELD_NUMBER: _ClassVar[int]
    REPLACES_FIELD_NUMBER: _ClassVar[int]
    CONFIRM_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    hashes: _containers.ScalarMap[str, str]
    id: int
    content: str
    kind: str
    scope: str
    expires: str
    replaces: int
    confirm: bool
    cwd: str
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., hashes: _Optional[_Mapping[str, str]] = ..., id: _Optional[int] = ..., content: _Optional[str] = ..., kind: _Optional[str] = ..., scope: _Optional[str] = ..., expires: _Optional[str] = ..., replaces: _Optional[int] = ..., confirm: _Optional[bool] = ..., cwd: _Optional[str] = ...) -> None: ...

class RememberSummaryRequest(_message.Message):
    __slots__ = ("projects", "hashes", "goal", "outcome", "decisions", "rules_learned", "files_touched", "open_questions", "keywords", "tags", "session_id", "turn_id", "cwd")
    class HashesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    HASHES_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    RULES_LEARNED_FIELD_NUMBER: _ClassVar[int]
    FILES_TOUCHED_FIELD_NUMBER: _ClassVar[int]
    OPEN_QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    KEYWORDS_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    TURN_ID_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    hashes: _containers.ScalarMap[str, str]
    goal: str
    outcome: str
    decisions: _containers.RepeatedScalarFieldContainer[str]
    rules_learned: _containers.RepeatedScalarFieldContainer[str]
    files_touched: _containers.RepeatedScalarFieldContainer[str]
    open_questions: _containers.RepeatedScalarFieldContainer[str]
    keywords: _containers.RepeatedScalarFieldContainer[str]
    tags: _containers.RepeatedScalarFieldContainer[str]
    session_id: str
    turn_id: str
    cwd: str
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., hashes: _Optional[_Mapping[str, str]] = ..., goal: _Optional[str] = ..., outcome: _Optional[str] = ..., decisions: _Optional[_Iterable[str]] = ..., rules_learned: _Optional[_Iterable[str]] = ..., files_touched: _Optional[_Iterable[str]] = ..., open_questions: _Optional[_Iterable[str]] = ..., keywords: _Optional[_Iterable[str]] = ..., tags: _Optional[_Iterable[str]] = ..., session_id: _Optional[str] = ..., turn_id: _Optional[str] = ..., cwd: _Optional[str] = ...) -> None: ...

class MemorySaved(_message.Message):
    __slots__ = ("id", "created", "scope", "merged", "similar", "note")
    ID_FIELD_NUMBER: _ClassVar[int]
    CREATED_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    MERGED_FIELD_NUMBER: _ClassVar[int]
    SIMILAR_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    id: int
    created: bool
    scope: str
    merged: _containers.RepeatedScalarFieldContainer[int]
    similar: _containers.RepeatedCompositeFieldContainer[Memory]
    note: str
    def __init__(self, id: _Optional[int] = ..., created: _Optional[bool] = ..., scope: _Optional[str] = ..., merged: _Optional[_Iterable[int]] = ..., similar: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., note: _Optional[str] = ...) -> None: ...

class MemoryForgotten(_message.Message):
    __slots__ = ("id", "derived", "note")
    ID_FIELD_NUMBER: _ClassVar[int]
    DERIVED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    id: int
    derived: _containers.RepeatedScalarFieldContainer[int]
    note: str
    def __init__(self, id: _Optional[int] = ..., derived: _Optional[_Iterable[int]] = ..., note: _Optional[str] = ...) -> None: ...

class MemoryOrigin(_message.Message):
    __slots__ = ("entry", "sources", "history", "replaced_by", "conversation")
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    REPLACED_BY_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    entry: Memory
    sources: _containers.RepeatedCompositeFieldContainer[Memory]
    history: _containers.RepeatedCompositeFieldContainer[Memory]
    replaced_by: _containers.RepeatedCompositeFieldContainer[Memory]
    conversation: _containers.RepeatedCompositeFieldContainer[Memory]
    def __init__(self, entry: _Optional[_Union[Memory, _Mapping]] = ..., sources: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., history: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., replaced_by: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., conversation: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ...) -> None: ...

class CaptureRequest(_message.Message):
    __slots__ = ("projects", "hashes", "host", "messages", "session_id", "cwd")
    class Message(_message.Message):
        __slots__ = ("role", "content", "name", "timestamp")
        ROLE_FIELD_NUMBER: _ClassVar[int]
        CONTENT_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
        role: str
        content: str
        name: str
        timestamp: str
        def __init__(self, role: _Optional[str] = ..., content: _Optional[str] = ..., name: _Optional[str] = ..., timestamp: _Optional[str] = ...) -> None: ...
    class HashesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    HASHES_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    hashes: _containers.ScalarMap[str, str]
    host: str
    messages: _containers.RepeatedCompositeFieldContainer[CaptureRequest.Message]
    session_id: str
    cwd: str
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., hashes: _Optional[_Mapping[str, str]] = ..., host: _Optional[str] = ..., messages: _Optional[_Iterable[_Union[CaptureRequest.Message, _Mapping]]] = ..., session_id: _Optional[str] = ..., cwd: _Optional[str] = ...) -> None: ...

class MemoryRestoreRequest(_message.Message):
    __slots__ = ("entries", "learn", "skip_forgotten", "dry_run")
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    LEARN_FIELD_NUMBER: _ClassVar[int]
    SKIP_FORGOTTEN_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[Memory]
    learn: bool
    skip_forgotten: bool
    dry_run: bool
    def __init__(self, entries: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., learn: _Optional[bool] = ..., skip_forgotten: _Optional[bool] = ..., dry_run: _Optional[bool] = ...) -> None: ...

class MemoryStored(_message.Message):
    __slots__ = ("stored", "skipped", "ids")
    STORED_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    stored: int
    skipped: int
    ids: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, stored: _Optional[int] = ..., skipped: _Optional[int] = ..., ids: _Optional[_Iterable[int]] = ...) -> None: ...

class MemoryLayers(_message.Message):
    __slots__ = ("results", "scenarios", "persona", "note")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    SCENARIOS_FIELD_NUMBER: _ClassVar[int]
    PERSONA_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Memory]
    scenarios: _containers.RepeatedScalarFieldContainer[str]
    persona: str
    note: str
    def __init__(self, results: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., scenarios: _Optional[_Iterable[str]] = ..., persona: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class Scenario(_message.Message):
    __slots__ = ("id", "path", "content", "time", "cites")
    ID_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    CITES_FIELD_NUMBER: _ClassVar[int]
    id: int
    path: str
    content: str
    time: str
    cites: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, id: _Optional[int] = ..., path: _Optional[str] = ..., content: _Optional[str] = ..., time: _Optional[str] = ..., cites: _Optional[_Iterable[int]] = ...) -> None: ...

class Scenarios(_message.Message):
    __slots__ = ("results", "note")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Scenario]
    note: str
    def __init__(self, results: _Optional[_Iterable[_Union[Scenario, _Mapping]]] = ..., note: _Optional[str] = ...) -> None: ...

class ReadScenarioRequest(_message.Message):
    __slots__ = ("projects", "cwd", "path")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    cwd: str
    path: str
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., cwd: _Optional[str] = ..., path: _Optional[str] = ...) -> None: ...

class ReadPersonaRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Persona(_message.Message):
    __slots__ = ("content", "learned", "note")
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    LEARNED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    content: str
    learned: str
    note: str
    def __init__(self, content: _Optional[str] = ..., learned: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class WritePersonaRequest(_message.Message):
    __slots__ = ("content",)
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    content: str
    def __init__(self, content: _Optional[str] = ...) -> None: ...

class MemoryStatus(_message.Message):
    __slots__ = ("total_entries", "by_kind", "project", "learning", "model", "pending", "note", "capture", "spooled", "dropped", "mode", "mode_note", "vectors_pending", "by_project", "share")
    class ByKindEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class ByProjectEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    TOTAL_ENTRIES_FIELD_NUMBER: _ClassVar[int]
    BY_KIND_FIELD_NUMBER: _ClassVar[int]
    PROJECT_FIELD_NUMBER: _ClassVar[int]
    LEARNING_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PENDING_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    CAPTURE_FIELD_NUMBER: _ClassVar[int]
    SPOOLED_FIELD_NUMBER: _ClassVar[int]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    MODE_NOTE_FIELD_NUMBER: _ClassVar[int]
    VECTORS_PENDING_FIELD_NUMBER: _ClassVar[int]
    BY_PROJECT_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    total_entries: int
    by_kind: _containers.ScalarMap[str, int]
    project: str
    learning: str
    model: str
    pending: int
    note: str
    capture: bool
    spooled: int
    dropped: int
    mode: str
    mode_note: str
    vectors_pending: int
    by_project: _containers.ScalarMap[str, int]
    share: bool
    def __init__(self, total_entries: _Optional[int] = ..., by_kind: _Optional[_Mapping[str, int]] = ..., project: _Optional[str] = ..., learning: _Optional[str] = ..., model: _Optional[str] = ..., pending: _Optional[int] = ..., note: _Optional[str] = ..., capture: _Optional[bool] = ..., spooled: _Optional[int] = ..., dropped: _Optional[int] = ..., mode: _Optional[str] = ..., mode_note: _Optional[str] = ..., vectors_pending: _Optional[int] = ..., by_project: _Optional[_Mapping[str, int]] = ..., share: _Optional[bool] = ...) -> None: ...

class ProposeSkillRequest(_message.Message):
    __slots__ = ("projects", "cwd", "query", "name", "description", "limit")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    cwd: str
    query: str
    name: str
    description: str
    limit: int
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., cwd: _Optional[str] = ..., query: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., limit: _Optional[int] = ...) -> None: ...

class SkillDraft(_message.Message):
    __slots__ = ("name", "description", "rules", "text", "note")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    rules: _containers.RepeatedScalarFieldContainer[str]
    text: str
    note: str
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., rules: _Optional[_Iterable[str]] = ..., text: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class RecallRequest(_message.Message):
    __slots__ = ("projects", "history", "query")
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    projects: _containers.RepeatedScalarFieldContainer[str]
    history: _containers.RepeatedCompositeFieldContainer[RecallSource]
    query: str
    def __init__(self, projects: _Optional[_Iterable[str]] = ..., history: _Optional[_Iterable[_Union[RecallSource, _Mapping]]] = ..., query: _Optional[str] = ...) -> None: ...

class RecallSource(_message.Message):
    __slots__ = ("id", "content", "source", "time", "role", "session_id", "stale", "files", "hashes")
    class FilesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class HashesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    HASHES_FIELD_NUMBER: _ClassVar[int]
    id: str
    content: str
    source: str
    time: str
    role: str
    session_id: str
    stale: str
    files: _containers.ScalarMap[str, str]
    hashes: _containers.ScalarMap[str, str]
    def __init__(self, id: _Optional[str] = ..., content: _Optional[str] = ..., source: _Optional[str] = ..., time: _Optional[str] = ..., role: _Optional[str] = ..., session_id: _Optional[str] = ..., stale: _Optional[str] = ..., files: _Optional[_Mapping[str, str]] = ..., hashes: _Optional[_Mapping[str, str]] = ...) -> None: ...

class RecallAnswer(_message.Message):
    __slots__ = ("answer", "sources", "method", "note")
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    answer: str
    sources: _containers.RepeatedCompositeFieldContainer[RecallSource]
    method: str
    note: str
    def __init__(self, answer: _Optional[str] = ..., sources: _Optional[_Iterable[_Union[RecallSource, _Mapping]]] = ..., method: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...
