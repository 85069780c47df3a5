from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CompressRequest(_message.Message):
    __slots__ = ("text", "command", "exit_code", "cwd", "session", "max_output_chars", "keep")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    EXIT_CODE_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    SESSION_FIELD_NUMBER: _ClassVar[int]
    MAX_OUTPUT_CHARS_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    text: str
    command: str
    exit_code: int
    cwd: str
    session: str
    max_output_chars: int
    keep: bool
    def __init__(self, text: _Optional[str] = ..., command: _Optional[str] = ..., exit_code: _Optional[int] = ..., cwd: _Optional[str] = ..., session: _Optional[str] = ..., max_output_chars: _Optional[int] = ..., keep: _Optional[bool] = ...) -> None: ...

class CompressResponse(_message.Message):
    __slots__ = ("text", "hash", "note")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    text: str
    hash: str
    note: str
    def __init__(self, text: _Optional[str] = ..., hash: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class RewindRequest(_message.Message):
    __slots__ = ("hash", "start_line", "end_line", "pattern", "full")
    HASH_FIELD_NUMBER: _ClassVar[int]
    START_LINE_FIELD_NUMBER: _ClassVar[int]
    END_LINE_FIELD_NUMBER: _ClassVar[int]
    PATTERN_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    hash: str
    start_line: int
    end_line: int
    pattern: str
    full: bool
    def __init__(self, hash: _Optional[str] = ..., start_line: _Optional[int] = ..., end_line: _Optional[int] = ..., pattern: _Optional[str] = ..., full: _Optional[bool] = ...) -> None: ...

class RewindResponse(_message.Message):
    __slots__ = ("text", "truncated", "total_lines", "note")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    TOTAL_LINES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    text: str
    truncated: bool
    total_lines: int
    note: str
    def __init__(self, text: _Optional[str] = ..., truncated: _Optional[bool] = ..., total_lines: _Optional[int] = ..., note: _Optional[str] = ...) -> None: ...

class SavingsRequest(_message.Message):
    __slots__ = ("period", "daily")
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    DAILY_FIELD_NUMBER: _ClassVar[int]
    period: str
    daily: bool
    def __init__(self, period: _Optional[str] = ..., daily: _Optional[bool] = ...) -> None: ...

class Savings(_message.Message):
    __slots__ = ("period", "commands_processed", "rewind_archived", "rewind_retrieved", "input_bytes", "output_bytes", "rewound_bytes", "bytes_saved", "percent_saved", "estimated_input_tokens", "estimated_output_tokens", "estimated_tokens_saved", "average_latency_ms", "note", "days")
    class Day(_message.Message):
        __slots__ = ("day", "commands_processed", "estimated_tokens_saved")
        DAY_FIELD_NUMBER: _ClassVar[int]
        COMMANDS_PROCESSED_FIELD_NUMBER: _ClassVar[int]
        ESTIMATED_TOKENS_SAVED_FIELD_NUMBER: _ClassVar[int]
        day: str
        commands_processed: int
        estimated_tokens_saved: int
        def __init__(self, day: _Optional[str] = ..., commands_processed: _Optional[int] = ..., estimated_tokens_saved: _Optional[int] = ...) -> None: ...
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_PROCESSED_FIELD_NUMBER: _ClassVar[int]
    REWIND_ARCHIVED_FIELD_NUMBER: _ClassVar[int]
    REWIND_RETRIEVED_FIELD_NUMBER: _ClassVar[int]
    INPUT_BYTES_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_BYTES_FIELD_NUMBER: _ClassVar[int]
    REWOUND_BYTES_FIELD_NUMBER: _ClassVar[int]
    BYTES_SAVED_FIELD_NUMBER: _ClassVar[int]
    PERCENT_SAVED_FIELD_NUMBER: _ClassVar[int]
    ESTIMATED_INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    ESTIMATED_OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    ESTIMATED_TOKENS_SAVED_FIELD_NUMBER: _ClassVar[int]
    AVERAGE_LATENCY_MS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    DAYS_FIELD_NUMBER: _ClassVar[int]
    period: str
    commands_processed: int
    rewind_archived: int
    rewind_retrieved: int
    input_bytes: int
    output_bytes: int
    rewound_bytes: int
    bytes_saved: int
    percent_saved: float
    estimated_input_tokens: int
    estimated_output_tokens: int
    estimated_tokens_saved: int
    average_latency_ms: float
    note: str
    days: _containers.RepeatedCompositeFieldContainer[Savings.Day]
    def __init__(self, period: _Optional[str] = ..., commands_processed: _Optional[int] = ..., rewind_archived: _Optional[int] = ..., rewind_retrieved: _Optional[int] = ..., input_bytes: _Optional[int] = ..., output_bytes: _Optional[int] = ..., rewound_bytes: _Optional[int] = ..., bytes_saved: _Optional[int] = ..., percent_saved: _Optional[float] = ..., estimated_input_tokens: _Optional[int] = ..., estimated_output_tokens: _Optional[int] = ..., estimated_tokens_saved: _Optional[int] = ..., average_latency_ms: _Optional[float] = ..., note: _Optional[str] = ..., days: _Optional[_Iterable[_Union[Savings.Day, _Mapping]]] = ...) -> None: ...
