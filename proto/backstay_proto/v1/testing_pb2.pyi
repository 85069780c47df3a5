from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RunTestsRequest(_message.Message):
    __slots__ = ("baseline", "budget_seconds", "repo", "full")
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    BUDGET_SECONDS_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    baseline: str
    budget_seconds: int
    repo: str
    full: bool
    def __init__(self, baseline: _Optional[str] = ..., budget_seconds: _Optional[int] = ..., repo: _Optional[str] = ..., full: _Optional[bool] = ...) -> None: ...

class RunTestsResponse(_message.Message):
    __slots__ = ("verdict", "reason", "regressions", "preexisting", "flaky", "ran", "not_run", "reused", "hash", "notes", "snapshot", "baseline")
    class Failure(_message.Message):
        __slots__ = ("file_path", "test", "message", "frame")
        FILE_PATH_FIELD_NUMBER: _ClassVar[int]
        TEST_FIELD_NUMBER: _ClassVar[int]
        MESSAGE_FIELD_NUMBER: _ClassVar[int]
        FRAME_FIELD_NUMBER: _ClassVar[int]
        file_path: str
        test: str
        message: str
        frame: str
        def __init__(self, file_path: _Optional[str] = ..., test: _Optional[str] = ..., message: _Optional[str] = ..., frame: _Optional[str] = ...) -> None: ...
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REGRESSIONS_FIELD_NUMBER: _ClassVar[int]
    PREEXISTING_FIELD_NUMBER: _ClassVar[int]
    FLAKY_FIELD_NUMBER: _ClassVar[int]
    RAN_FIELD_NUMBER: _ClassVar[int]
    NOT_RUN_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    verdict: str
    reason: str
    regressions: _containers.RepeatedCompositeFieldContainer[RunTestsResponse.Failure]
    preexisting: _containers.RepeatedCompositeFieldContainer[RunTestsResponse.Failure]
    flaky: _containers.RepeatedCompositeFieldContainer[RunTestsResponse.Failure]
    ran: int
    not_run: int
    reused: int
    hash: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    snapshot: str
    baseline: str
    def __init__(self, verdict: _Optional[str] = ..., reason: _Optional[str] = ..., regressions: _Optional[_Iterable[_Union[RunTestsResponse.Failure, _Mapping]]] = ..., preexisting: _Optional[_Iterable[_Union[RunTestsResponse.Failure, _Mapping]]] = ..., flaky: _Optional[_Iterable[_Union[RunTestsResponse.Failure, _Mapping]]] = ..., ran: _Optional[int] = ..., not_run: _Optional[int] = ..., reused: _Optional[int] = ..., hash: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ..., snapshot: _Optional[str] = ..., baseline: _Optional[str] = ...) -> None: ...
