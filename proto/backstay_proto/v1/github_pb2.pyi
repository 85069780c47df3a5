from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class GithubSyncRequest(_message.Message):
    __slots__ = ("direction", "repo", "issue_id", "max_issues", "token")
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    ISSUE_ID_FIELD_NUMBER: _ClassVar[int]
    MAX_ISSUES_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    direction: str
    repo: str
    issue_id: str
    max_issues: int
    token: str
    def __init__(self, direction: _Optional[str] = ..., repo: _Optional[str] = ..., issue_id: _Optional[str] = ..., max_issues: _Optional[int] = ..., token: _Optional[str] = ...) -> None: ...

class GithubSyncResponse(_message.Message):
    __slots__ = ("pushed", "pulled", "conflicts", "note")
    PUSHED_FIELD_NUMBER: _ClassVar[int]
    PULLED_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    pushed: _containers.RepeatedScalarFieldContainer[str]
    pulled: _containers.RepeatedScalarFieldContainer[str]
    conflicts: _containers.RepeatedScalarFieldContainer[str]
    note: str
    def __init__(self, pushed: _Optional[_Iterable[str]] = ..., pulled: _Optional[_Iterable[str]] = ..., conflicts: _Optional[_Iterable[str]] = ..., note: _Optional[str] = ...) -> None: ...
