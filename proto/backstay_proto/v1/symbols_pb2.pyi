from backstay_proto.v1 import lsp_pb2 as _lsp_pb2
from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EditSymbolRequest(_message.Message):
    __slots__ = ("symbol", "action", "text", "line", "repo")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    action: str
    text: str
    line: int
    repo: str
    def __init__(self, symbol: _Optional[str] = ..., action: _Optional[str] = ..., text: _Optional[str] = ..., line: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class EditSymbolResponse(_message.Message):
    __slots__ = ("file_path", "patch", "verdict", "reason", "new_problems", "absolute_path")
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    PATCH_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    NEW_PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    ABSOLUTE_PATH_FIELD_NUMBER: _ClassVar[int]
    file_path: str
    patch: str
    verdict: str
    reason: str
    new_problems: _containers.RepeatedCompositeFieldContainer[_lsp_pb2.Problem]
    absolute_path: str
    def __init__(self, file_path: _Optional[str] = ..., patch: _Optional[str] = ..., verdict: _Optional[str] = ..., reason: _Optional[str] = ..., new_problems: _Optional[_Iterable[_Union[_lsp_pb2.Problem, _Mapping]]] = ..., absolute_path: _Optional[str] = ...) -> None: ...

class CodeHistoryRequest(_message.Message):
    __slots__ = ("symbol", "file_path", "start_line", "end_line", "limit", "repo")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    START_LINE_FIELD_NUMBER: _ClassVar[int]
    END_LINE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    file_path: str
    start_line: int
    end_line: int
    limit: int
    repo: str
    def __init__(self, symbol: _Optional[str] = ..., file_path: _Optional[str] = ..., start_line: _Optional[int] = ..., end_line: _Optional[int] = ..., limit: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class HistoryCommit(_message.Message):
    __slots__ = ("id", "date", "author", "subject", "body")
    ID_FIELD_NUMBER: _ClassVar[int]
    DATE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    id: str
    date: str
    author: str
    subject: str
    body: str
    def __init__(self, id: _Optional[str] = ..., date: _Optional[str] = ..., author: _Optional[str] = ..., subject: _Optional[str] = ..., body: _Optional[str] = ...) -> None: ...

class HistoryCompanion(_message.Message):
    __slots__ = ("file_path", "commits", "of")
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    COMMITS_FIELD_NUMBER: _ClassVar[int]
    OF_FIELD_NUMBER: _ClassVar[int]
    file_path: str
    commits: int
    of: int
    def __init__(self, file_path: _Optional[str] = ..., commits: _Optional[int] = ..., of: _Optional[int] = ...) -> None: ...

class CodeHistoryResponse(_message.Message):
    __slots__ = ("file_path", "commits", "changes_with", "note")
    FILE_PATH_FIELD_NUMBER: _ClassVar[int]
    COMMITS_FIELD_NUMBER: _ClassVar[int]
    CHANGES_WITH_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    file_path: str
    commits: _containers.RepeatedCompositeFieldContainer[HistoryCommit]
    changes_with: _containers.RepeatedCompositeFieldContainer[HistoryCompanion]
    note: str
    def __init__(self, file_path: _Optional[str] = ..., commits: _Optional[_Iterable[_Union[HistoryCommit, _Mapping]]] = ..., changes_with: _Optional[_Iterable[_Union[HistoryCompanion, _Mapping]]] = ..., note: _Optional[str] = ...) -> None: ...
