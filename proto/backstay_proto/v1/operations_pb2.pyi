from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class MetricsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class MetricsResponse(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...

class DescribeDataRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DataState(_message.Message):
    __slots__ = ("format", "empty")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    EMPTY_FIELD_NUMBER: _ClassVar[int]
    format: str
    empty: bool
    def __init__(self, format: _Optional[str] = ..., empty: _Optional[bool] = ...) -> None: ...

class ExportDataRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DataPiece(_message.Message):
    __slots__ = ("data", "replace")
    DATA_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    replace: bool
    def __init__(self, data: _Optional[bytes] = ..., replace: _Optional[bool] = ...) -> None: ...

class ImportDataResponse(_message.Message):
    __slots__ = ("rows",)
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: int
    def __init__(self, rows: _Optional[int] = ...) -> None: ...
