from backstay_proto.v1 import graph_pb2 as _graph_pb2
from backstay_proto.v1 import lsp_pb2 as _lsp_pb2
from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import workspace_pb2 as _workspace_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CheckChangeRequest(_message.Message):
    __slots__ = ("tree", "patch", "baseline", "repo", "full", "hints")
    TREE_FIELD_NUMBER: _ClassVar[int]
    PATCH_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    HINTS_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    patch: str
    baseline: str
    repo: str
    full: bool
    hints: _graph_pb2.TestHints
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., patch: _Optional[str] = ..., baseline: _Optional[str] = ..., repo: _Optional[str] = ..., full: _Optional[bool] = ..., hints: _Optional[_Union[_graph_pb2.TestHints, _Mapping]] = ...) -> None: ...

class CheckChangeResponse(_message.Message):
    __slots__ = ("verdict", "reason", "new_problems", "unchecked", "changed_files", "changed_symbols", "callers", "tests", "test_command", "snapshot", "baseline", "advisories", "checkers", "notes", "left_out", "unresolved_imports", "tests_chosen")
    class Unchecked(_message.Message):
        __slots__ = ("file_path", "reason")
        FILE_PATH_FIELD_NUMBER: _ClassVar[int]
        REASON_FIELD_NUMBER: _ClassVar[int]
        file_path: str
        reason: str
        def __init__(self, file_path: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    NEW_PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    UNCHECKED_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FILES_FIELD_NUMBER: _ClassVar[int]
    CHANGED_SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    CALLERS_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    TEST_COMMAND_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    ADVISORIES_FIELD_NUMBER: _ClassVar[int]
    CHECKERS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    UNRESOLVED_IMPORTS_FIELD_NUMBER: _ClassVar[int]
    TESTS_CHOSEN_FIELD_NUMBER: _ClassVar[int]
    verdict: str
    reason: str
    new_problems: _containers.RepeatedCompositeFieldContainer[_lsp_pb2.Problem]
    unchecked: _containers.RepeatedCompositeFieldContainer[CheckChangeResponse.Unchecked]
    changed_files: _containers.RepeatedScalarFieldContainer[str]
    changed_symbols: _containers.RepeatedCompositeFieldContainer[_graph_pb2.Row]
    callers: _containers.RepeatedCompositeFieldContainer[_graph_pb2.Row]
    tests: _containers.RepeatedCompositeFieldContainer[_graph_pb2.Row]
    test_command: str
    snapshot: str
    baseline: str
    advisories: _containers.RepeatedCompositeFieldContainer[_lsp_pb2.Problem]
    checkers: _containers.RepeatedScalarFieldContainer[str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    left_out: str
    unresolved_imports: _containers.RepeatedScalarFieldContainer[str]
    tests_chosen: str
    def __init__(self, verdict: _Optional[str] = ..., reason: _Optional[str] = ..., new_problems: _Optional[_Iterable[_Union[_lsp_pb2.Problem, _Mapping]]] = ..., unchecked: _Optional[_Iterable[_Union[CheckChangeResponse.Unchecked, _Mapping]]] = ..., changed_files: _Optional[_Iterable[str]] = ..., changed_symbols: _Optional[_Iterable[_Union[_graph_pb2.Row, _Mapping]]] = ..., callers: _Optional[_Iterable[_Union[_graph_pb2.Row, _Mapping]]] = ..., tests: _Optional[_Iterable[_Union[_graph_pb2.Row, _Mapping]]] = ..., test_command: _Optional[str] = ..., snapshot: _Optional[str] = ..., baseline: _Optional[str] = ..., advisories: _Optional[_Iterable[_Union[_lsp_pb2.Problem, _Mapping]]] = ..., checkers: _Optional[_Iterable[str]] = ..., notes: _Optional[_Iterable[str]] = ..., left_out: _Optional[str] = ..., unresolved_imports: _Optional[_Iterable[str]] = ..., tests_chosen: _Optional[str] = ...) -> None: ...

class NewProblemsRequest(_message.Message):
    __slots__ = ("tree", "baseline", "since")
    TREE_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    baseline: str
    since: str
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., baseline: _Optional[str] = ..., since: _Optional[str] = ...) -> None: ...

class NewProblemsResponse(_message.Message):
    __slots__ = ("verdict", "reason", "problems", "is_partial", "snapshot", "baseline")
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    IS_PARTIAL_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    verdict: str
    reason: str
    problems: _containers.RepeatedCompositeFieldContainer[_lsp_pb2.Problem]
    is_partial: bool
    snapshot: str
    baseline: str
    def __init__(self, verdict: _Optional[str] = ..., reason: _Optional[str] = ..., problems: _Optional[_Iterable[_Union[_lsp_pb2.Problem, _Mapping]]] = ..., is_partial: _Optional[bool] = ..., snapshot: _Optional[str] = ..., baseline: _Optional[str] = ...) -> None: ...

class ChooseTestsRequest(_message.Message):
    __slots__ = ("tree", "baseline", "repo", "also_changed", "hints")
    TREE_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    ALSO_CHANGED_FIELD_NUMBER: _ClassVar[int]
    HINTS_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    baseline: str
    repo: str
    also_changed: _containers.RepeatedScalarFieldContainer[str]
    hints: _graph_pb2.TestHints
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., baseline: _Optional[str] = ..., repo: _Optional[str] = ..., also_changed: _Optional[_Iterable[str]] = ..., hints: _Optional[_Union[_graph_pb2.TestHints, _Mapping]] = ...) -> None: ...

class ChooseTestsResponse(_message.Message):
    __slots__ = ("tests", "changed_files", "untested", "chosen_by", "withheld", "snapshot", "baseline")
    TESTS_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FILES_FIELD_NUMBER: _ClassVar[int]
    UNTESTED_FIELD_NUMBER: _ClassVar[int]
    CHOSEN_BY_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    tests: _containers.RepeatedCompositeFieldContainer[_graph_pb2.Row]
    changed_files: _containers.RepeatedScalarFieldContainer[str]
    untested: _containers.RepeatedScalarFieldContainer[str]
    chosen_by: str
    withheld: str
    snapshot: str
    baseline: str
    def __init__(self, tests: _Optional[_Iterable[_Union[_graph_pb2.Row, _Mapping]]] = ..., changed_files: _Optional[_Iterable[str]] = ..., untested: _Optional[_Iterable[str]] = ..., chosen_by: _Optional[str] = ..., withheld: _Optional[str] = ..., snapshot: _Optional[str] = ..., baseline: _Optional[str] = ...) -> None: ...

class PinBaselineRequest(_message.Message):
    __slots__ = ("name", "start", "paths")
    NAME_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    PATHS_FIELD_NUMBER: _ClassVar[int]
    name: str
    start: str
    paths: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., start: _Optional[str] = ..., paths: _Optional[_Iterable[str]] = ...) -> None: ...

class PinBaselineResponse(_message.Message):
    __slots__ = ("baseline", "files", "snapshot")
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    baseline: str
    files: int
    snapshot: str
    def __init__(self, baseline: _Optional[str] = ..., files: _Optional[int] = ..., snapshot: _Optional[str] = ...) -> None: ...
