from backstay_proto.v1 import agents_pb2 as _agents_pb2
from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SkillSearchRequest(_message.Message):
    __slots__ = ("query", "source", "limit", "task_id")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    query: str
    source: str
    limit: int
    task_id: str
    def __init__(self, query: _Optional[str] = ..., source: _Optional[str] = ..., limit: _Optional[int] = ..., task_id: _Optional[str] = ...) -> None: ...

class SkillInspectRequest(_message.Message):
    __slots__ = ("identifier", "task_id")
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    identifier: str
    task_id: str
    def __init__(self, identifier: _Optional[str] = ..., task_id: _Optional[str] = ...) -> None: ...

class SkillInspection(_message.Message):
    __slots__ = ("verdict", "identifier", "inspection_token", "hash", "files", "findings")
    class Finding(_message.Message):
        __slots__ = ("file_path", "line", "message", "blocks")
        FILE_PATH_FIELD_NUMBER: _ClassVar[int]
        LINE_FIELD_NUMBER: _ClassVar[int]
        MESSAGE_FIELD_NUMBER: _ClassVar[int]
        BLOCKS_FIELD_NUMBER: _ClassVar[int]
        file_path: str
        line: int
        message: str
        blocks: bool
        def __init__(self, file_path: _Optional[str] = ..., line: _Optional[int] = ..., message: _Optional[str] = ..., blocks: _Optional[bool] = ...) -> None: ...
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    INSPECTION_TOKEN_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    verdict: str
    identifier: str
    inspection_token: str
    hash: str
    files: _containers.RepeatedScalarFieldContainer[str]
    findings: _containers.RepeatedCompositeFieldContainer[SkillInspection.Finding]
    def __init__(self, verdict: _Optional[str] = ..., identifier: _Optional[str] = ..., inspection_token: _Optional[str] = ..., hash: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ..., findings: _Optional[_Iterable[_Union[SkillInspection.Finding, _Mapping]]] = ...) -> None: ...

class SkillInstallRequest(_message.Message):
    __slots__ = ("inspection_token",)
    INSPECTION_TOKEN_FIELD_NUMBER: _ClassVar[int]
    inspection_token: str
    def __init__(self, inspection_token: _Optional[str] = ...) -> None: ...

class SkillAcquisitionRequest(_message.Message):
    __slots__ = ("acquisition_id",)
    ACQUISITION_ID_FIELD_NUMBER: _ClassVar[int]
    acquisition_id: str
    def __init__(self, acquisition_id: _Optional[str] = ...) -> None: ...

class SkillReportRequest(_message.Message):
    __slots__ = ("acquisition_id", "outcome", "materiality", "summary", "validation")
    ACQUISITION_ID_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    MATERIALITY_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    VALIDATION_FIELD_NUMBER: _ClassVar[int]
    acquisition_id: str
    outcome: str
    materiality: _containers.RepeatedScalarFieldContainer[str]
    summary: str
    validation: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    def __init__(self, acquisition_id: _Optional[str] = ..., outcome: _Optional[str] = ..., materiality: _Optional[_Iterable[str]] = ..., summary: _Optional[str] = ..., validation: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ...) -> None: ...

class SkillCleanupRequest(_message.Message):
    __slots__ = ("acquisition_id", "reason")
    ACQUISITION_ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    acquisition_id: str
    reason: str
    def __init__(self, acquisition_id: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class SkillAcquisition(_message.Message):
    __slots__ = ("acquisition_id", "identifier", "state", "profile", "task_id", "path", "hash", "modified", "nominated", "report", "history", "untrusted", "text")
    ACQUISITION_ID_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    MODIFIED_FIELD_NUMBER: _ClassVar[int]
    NOMINATED_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    acquisition_id: str
    identifier: str
    state: str
    profile: str
    task_id: str
    path: str
    hash: str
    modified: bool
    nominated: bool
    report: _struct_pb2.Struct
    history: _containers.RepeatedScalarFieldContainer[str]
    untrusted: str
    text: str
    def __init__(self, acquisition_id: _Optional[str] = ..., identifier: _Optional[str] = ..., state: _Optional[str] = ..., profile: _Optional[str] = ..., task_id: _Optional[str] = ..., path: _Optional[str] = ..., hash: _Optional[str] = ..., modified: _Optional[bool] = ..., nominated: _Optional[bool] = ..., report: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., history: _Optional[_Iterable[str]] = ..., untrusted: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...
