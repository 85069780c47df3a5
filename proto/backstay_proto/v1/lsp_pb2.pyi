from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import workspace_pb2 as _workspace_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Problem(_message.Message):
    __slots__ = ("file_path", "line", "column", "severity", "message", "code", "source")
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    SEVERITY_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    file_path: str
    line: int
    column: int
    severity: str
    message: str
    code: str
    source: str
    def __init__(self, file_path: _Optional[str] = ..., line: _Optional[int] = ..., column: _Optional[int] = ..., severity: _Optional[str] = ..., message: _Optional[str] = ..., code: _Optional[str] = ..., source: _Optional[str] = ...) -> None: ...

class VerifyRequest(_message.Message):
    __slots__ = ("tree", "filepath", "content", "severity_threshold", "baseline")
    TREE_FIELD_NUMBER: _ClassVar[int]
    FILEPATH_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    SEVERITY_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    filepath: str
    content: str
    severity_threshold: str
    baseline: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., filepath: _Optional[str] = ..., content: _Optional[str] = ..., severity_threshold: _Optional[str] = ..., baseline: _Optional[str] = ...) -> None: ...

class Verification(_message.Message):
    __slots__ = ("verdict", "passed", "reason", "file_path", "errors", "warnings", "elsewhere", "preexisting", "unresolved_imports", "snapshot", "baseline", "advisories", "warning")
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    ELSEWHERE_FIELD_NUMBER: _ClassVar[int]
    PREEXISTING_FIELD_NUMBER: _ClassVar[int]
    UNRESOLVED_IMPORTS_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    ADVISORIES_FIELD_NUMBER: _ClassVar[int]
    WARNING_FIELD_NUMBER: _ClassVar[int]
    verdict: str
    passed: bool
    reason: str
    file_path: str
    errors: _containers.RepeatedCompositeFieldContainer[Problem]
    warnings: _containers.RepeatedCompositeFieldContainer[Problem]
    elsewhere: _containers.RepeatedCompositeFieldContainer[Problem]
    preexisting: int
    unresolved_imports: _containers.RepeatedScalarFieldContainer[str]
    snapshot: str
    baseline: str
    advisories: _containers.RepeatedCompositeFieldContainer[Problem]
    warning: str
    def __init__(self, verdict: _Optional[str] = ..., passed: _Optional[bool] = ..., reason: _Optional[str] = ..., file_path: _Optional[str] = ..., errors: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., elsewhere: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., preexisting: _Optional[int] = ..., unresolved_imports: _Optional[_Iterable[str]] = ..., snapshot: _Optional[str] = ..., baseline: _Optional[str] = ..., advisories: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., warning: _Optional[str] = ...) -> None: ...

class CheckRequest(_message.Message):
    __slots__ = ("tree", "paths", "is_hasty")
    TREE_FIELD_NUMBER: _ClassVar[int]
    PATHS_FIELD_NUMBER: _ClassVar[int]
    IS_HASTY_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    paths: _containers.RepeatedScalarFieldContainer[str]
    is_hasty: bool
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., paths: _Optional[_Iterable[str]] = ..., is_hasty: _Optional[bool] = ...) -> None: ...

class CheckResponse(_message.Message):
    __slots__ = ("problems", "knock_ons", "advisories", "unchecked", "checkers", "notes", "unresolved_imports", "checked_files", "is_partial")
    class Unchecked(_message.Message):
        __slots__ = ("file_path", "reason")
        FILE_PATH_FIELD_NUMBER: _ClassVar[int]
        REASON_FIELD_NUMBER: _ClassVar[int]
        file_path: str
        reason: str
        def __init__(self, file_path: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    KNOCK_ONS_FIELD_NUMBER: _ClassVar[int]
    ADVISORIES_FIELD_NUMBER: _ClassVar[int]
    UNCHECKED_FIELD_NUMBER: _ClassVar[int]
    CHECKERS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    UNRESOLVED_IMPORTS_FIELD_NUMBER: _ClassVar[int]
    CHECKED_FILES_FIELD_NUMBER: _ClassVar[int]
    IS_PARTIAL_FIELD_NUMBER: _ClassVar[int]
    problems: _containers.RepeatedCompositeFieldContainer[Problem]
    knock_ons: _containers.RepeatedCompositeFieldContainer[Problem]
    advisories: _containers.RepeatedCompositeFieldContainer[Problem]
    unchecked: _containers.RepeatedCompositeFieldContainer[CheckResponse.Unchecked]
    checkers: _containers.RepeatedScalarFieldContainer[str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    unresolved_imports: _containers.RepeatedScalarFieldContainer[str]
    checked_files: int
    is_partial: bool
    def __init__(self, problems: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., knock_ons: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., advisories: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., unchecked: _Optional[_Iterable[_Union[CheckResponse.Unchecked, _Mapping]]] = ..., checkers: _Optional[_Iterable[str]] = ..., notes: _Optional[_Iterable[str]] = ..., unresolved_imports: _Optional[_Iterable[str]] = ..., checked_files: _Optional[int] = ..., is_partial: _Optional[bool] = ...) -> None: ...

class DiagnosticsRequest(_message.Message):
    __slots__ = ("tree", "filepath", "content")
    TREE_FIELD_NUMBER: _ClassVar[int]
    FILEPATH_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    filepath: str
    content: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., filepath: _Optional[str] = ..., content: _Optional[str] = ...) -> None: ...

class DiagnosticsResponse(_message.Message):
    __slots__ = ("summary", "diagnostics", "unresolved_imports", "snapshot", "note")
    class SummaryEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    UNRESOLVED_IMPORTS_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    summary: _containers.ScalarMap[str, int]
    diagnostics: _containers.RepeatedCompositeFieldContainer[Problem]
    unresolved_imports: _containers.RepeatedScalarFieldContainer[str]
    snapshot: str
    note: str
    def __init__(self, summary: _Optional[_Mapping[str, int]] = ..., diagnostics: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., unresolved_imports: _Optional[_Iterable[str]] = ..., snapshot: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class PositionRequest(_message.Message):
    __slots__ = ("tree", "symbol", "filepath", "line", "character")
    TREE_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    FILEPATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    CHARACTER_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    symbol: str
    filepath: str
    line: int
    character: int
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., symbol: _Optional[str] = ..., filepath: _Optional[str] = ..., line: _Optional[int] = ..., character: _Optional[int] = ...) -> None: ...

class Location(_message.Message):
    __slots__ = ("file_path", "line", "column", "text", "origin")
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    file_path: str
    line: int
    column: int
    text: str
    origin: str
    def __init__(self, file_path: _Optional[str] = ..., line: _Optional[int] = ..., column: _Optional[int] = ..., text: _Optional[str] = ..., origin: _Optional[str] = ...) -> None: ...

class DefinitionResponse(_message.Message):
    __slots__ = ("results", "note", "snapshot")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Location]
    note: str
    snapshot: str
    def __init__(self, results: _Optional[_Iterable[_Union[Location, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class ReferencesResponse(_message.Message):
    __slots__ = ("total", "complete", "results", "possible", "note", "snapshot")
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    POSSIBLE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    total: int
    complete: bool
    results: _containers.RepeatedCompositeFieldContainer[Location]
    possible: _containers.RepeatedCompositeFieldContainer[Location]
    note: str
    snapshot: str
    def __init__(self, total: _Optional[int] = ..., complete: _Optional[bool] = ..., results: _Optional[_Iterable[_Union[Location, _Mapping]]] = ..., possible: _Optional[_Iterable[_Union[Location, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class HoverResponse(_message.Message):
    __slots__ = ("contents", "snapshot")
    CONTENTS_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    contents: str
    snapshot: str
    def __init__(self, contents: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class CompletionsResponse(_message.Message):
    __slots__ = ("total", "results", "snapshot")
    class Completion(_message.Message):
        __slots__ = ("label", "kind", "detail")
        LABEL_FIELD_NUMBER: _ClassVar[int]
        KIND_FIELD_NUMBER: _ClassVar[int]
        DETAIL_FIELD_NUMBER: _ClassVar[int]
        label: str
        kind: str
        detail: str
        def __init__(self, label: _Optional[str] = ..., kind: _Optional[str] = ..., detail: _Optional[str] = ...) -> None: ...
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    total: int
    results: _containers.RepeatedCompositeFieldContainer[CompletionsResponse.Completion]
    snapshot: str
    def __init__(self, total: _Optional[int] = ..., results: _Optional[_Iterable[_Union[CompletionsResponse.Completion, _Mapping]]] = ..., snapshot: _Optional[str] = ...) -> None: ...

class SymbolsRequest(_message.Message):
    __slots__ = ("tree", "filepath", "query")
    TREE_FIELD_NUMBER: _ClassVar[int]
    FILEPATH_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    filepath: str
    query: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., filepath: _Optional[str] = ..., query: _Optional[str] = ...) -> None: ...

class SymbolsResponse(_message.Message):
    __slots__ = ("results", "note", "snapshot")
    class Symbol(_message.Message):
        __slots__ = ("name", "kind", "file_path", "line", "end_line")
        NAME_FIELD_NUMBER: _ClassVar[int]
        KIND_FIELD_NUMBER: _ClassVar[int]
        FILE_PATH_FIELD_NUMBER: _ClassVar[int]
        LINE_FIELD_NUMBER: _ClassVar[int]
        END_LINE_FIELD_NUMBER: _ClassVar[int]
        name: str
        kind: str
        file_path: str
        line: int
        end_line: int
        def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., file_path: _Optional[str] = ..., line: _Optional[int] = ..., end_line: _Optional[int] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[SymbolsResponse.Symbol]
    note: str
    snapshot: str
    def __init__(self, results: _Optional[_Iterable[_Union[SymbolsResponse.Symbol, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class RenameRequest(_message.Message):
    __slots__ = ("tree", "new_name", "symbol", "filepath", "line", "character")
    TREE_FIELD_NUMBER: _ClassVar[int]
    NEW_NAME_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    FILEPATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    CHARACTER_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    new_name: str
    symbol: str
    filepath: str
    line: int
    character: int
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., new_name: _Optional[str] = ..., symbol: _Optional[str] = ..., filepath: _Optional[str] = ..., line: _Optional[int] = ..., character: _Optional[int] = ...) -> None: ...

class AutoFixRequest(_message.Message):
    __slots__ = ("tree", "filepath", "diagnostic_index")
    TREE_FIELD_NUMBER: _ClassVar[int]
    FILEPATH_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTIC_INDEX_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    filepath: str
    diagnostic_index: int
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., filepath: _Optional[str] = ..., diagnostic_index: _Optional[int] = ...) -> None: ...

class PatchResponse(_message.Message):
    __slots__ = ("changes", "files", "patch", "note", "snapshot", "mentions")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    PATCH_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    MENTIONS_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedScalarFieldContainer[str]
    files: _containers.RepeatedScalarFieldContainer[str]
    patch: str
    note: str
    snapshot: str
    mentions: _containers.RepeatedCompositeFieldContainer[Location]
    def __init__(self, changes: _Optional[_Iterable[str]] = ..., files: _Optional[_Iterable[str]] = ..., patch: _Optional[str] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ..., mentions: _Optional[_Iterable[_Union[Location, _Mapping]]] = ...) -> None: ...

class CodePatternRequest(_message.Message):
    __slots__ = ("tree", "pattern", "language", "rewrite", "filter_paths", "limit", "repo")
    TREE_FIELD_NUMBER: _ClassVar[int]
    PATTERN_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    REWRITE_FIELD_NUMBER: _ClassVar[int]
    FILTER_PATHS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    pattern: str
    language: str
    rewrite: str
    filter_paths: _containers.RepeatedScalarFieldContainer[str]
    limit: int
    repo: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., pattern: _Optional[str] = ..., language: _Optional[str] = ..., rewrite: _Optional[str] = ..., filter_paths: _Optional[_Iterable[str]] = ..., limit: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class CodePatternResponse(_message.Message):
    __slots__ = ("results", "total", "patch", "verdict", "reason", "new_problems", "note", "snapshot")
    class Match(_message.Message):
        __slots__ = ("file_path", "line", "end_line", "text")
        FILE_PATH_FIELD_NUMBER: _ClassVar[int]
        LINE_FIELD_NUMBER: _ClassVar[int]
        END_LINE_FIELD_NUMBER: _ClassVar[int]
        TEXT_FIELD_NUMBER: _ClassVar[int]
        file_path: str
        line: int
        end_line: int
        text: str
        def __init__(self, file_path: _Optional[str] = ..., line: _Optional[int] = ..., end_line: _Optional[int] = ..., text: _Optional[str] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    PATCH_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    NEW_PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[CodePatternResponse.Match]
    total: int
    patch: str
    verdict: str
    reason: str
    new_problems: _containers.RepeatedCompositeFieldContainer[Problem]
    note: str
    snapshot: str
    def __init__(self, results: _Optional[_Iterable[_Union[CodePatternResponse.Match, _Mapping]]] = ..., total: _Optional[int] = ..., patch: _Optional[str] = ..., verdict: _Optional[str] = ..., reason: _Optional[str] = ..., new_problems: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., note: _Optional[str] = ..., snapshot: _Optional[str] = ...) -> None: ...

class ServersRequest(_message.Message):
    __slots__ = ("action",)
    ACTION_FIELD_NUMBER: _ClassVar[int]
    action: str
    def __init__(self, action: _Optional[str] = ...) -> None: ...

class ServersResponse(_message.Message):
    __slots__ = ("languages", "running")
    class Language(_message.Message):
        __slots__ = ("language", "files", "server", "installed", "install", "status")
        LANGUAGE_FIELD_NUMBER: _ClassVar[int]
        FILES_FIELD_NUMBER: _ClassVar[int]
        SERVER_FIELD_NUMBER: _ClassVar[int]
        INSTALLED_FIELD_NUMBER: _ClassVar[int]
        INSTALL_FIELD_NUMBER: _ClassVar[int]
        STATUS_FIELD_NUMBER: _ClassVar[int]
        language: str
        files: _containers.RepeatedScalarFieldContainer[str]
        server: str
        installed: bool
        install: str
        status: str
        def __init__(self, language: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ..., server: _Optional[str] = ..., installed: _Optional[bool] = ..., install: _Optional[str] = ..., status: _Optional[str] = ...) -> None: ...
    class Running(_message.Message):
        __slots__ = ("server", "repository", "project", "pid", "memory_mb", "idle_seconds")
        SERVER_FIELD_NUMBER: _ClassVar[int]
        REPOSITORY_FIELD_NUMBER: _ClassVar[int]
        PROJECT_FIELD_NUMBER: _ClassVar[int]
        PID_FIELD_NUMBER: _ClassVar[int]
        MEMORY_MB_FIELD_NUMBER: _ClassVar[int]
        IDLE_SECONDS_FIELD_NUMBER: _ClassVar[int]
        server: str
        repository: str
        project: str
        pid: int
        memory_mb: int
        idle_seconds: int
        def __init__(self, server: _Optional[str] = ..., repository: _Optional[str] = ..., project: _Optional[str] = ..., pid: _Optional[int] = ..., memory_mb: _Optional[int] = ..., idle_seconds: _Optional[int] = ...) -> None: ...
    LANGUAGES_FIELD_NUMBER: _ClassVar[int]
    RUNNING_FIELD_NUMBER: _ClassVar[int]
    languages: _containers.RepeatedCompositeFieldContainer[ServersResponse.Language]
    running: _containers.RepeatedCompositeFieldContainer[ServersResponse.Running]
    def __init__(self, languages: _Optional[_Iterable[_Union[ServersResponse.Language, _Mapping]]] = ..., running: _Optional[_Iterable[_Union[ServersResponse.Running, _Mapping]]] = ...) -> None: ...

class WarmUpRequest(_message.Message):
    __slots__ = ("tree",)
    TREE_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ...) -> None: ...

class WarmUpResponse(_message.Message):
    __slots__ = ("files", "snapshot")
    FILES_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    files: int
    snapshot: str
    def __init__(self, files: _Optional[int] = ..., snapshot: _Optional[str] = ...) -> None: ...
