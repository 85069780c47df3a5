from backstay_proto.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class WebSearchRequest(_message.Message):
    __slots__ = ("query", "categories", "lang", "safesearch", "pageno", "time_range", "engines", "max_results")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    CATEGORIES_FIELD_NUMBER: _ClassVar[int]
    LANG_FIELD_NUMBER: _ClassVar[int]
    SAFESEARCH_FIELD_NUMBER: _ClassVar[int]
    PAGENO_FIELD_NUMBER: _ClassVar[int]
    TIME_RANGE_FIELD_NUMBER: _ClassVar[int]
    ENGINES_FIELD_NUMBER: _ClassVar[int]
    MAX_RESULTS_FIELD_NUMBER: _ClassVar[int]
    query: str
    categories: _containers.RepeatedScalarFieldContainer[str]
    lang: str
    safesearch: int
    pageno: int
    time_range: str
    engines: _containers.RepeatedScalarFieldContainer[str]
    max_results: int
    def __init__(self, query: _Optional[str] = ..., categories: _Optional[_Iterable[str]] = ..., lang: _Optional[str] = ..., safesearch: _Optional[int] = ..., pageno: _Optional[int] = ..., time_range: _Optional[str] = ..., engines: _Optional[_Iterable[str]] = ..., max_results: _Optional[int] = ...) -> None: ...

class WebSearchResponse(_message.Message):
    __slots__ = ("untrusted", "results", "answers", "failed_engines", "cached", "note")
    class Result(_message.Message):
        __slots__ = ("title", "url", "content", "date")
        TITLE_FIELD_NUMBER: _ClassVar[int]
        URL_FIELD_NUMBER: _ClassVar[int]
        CONTENT_FIELD_NUMBER: _ClassVar[int]
        DATE_FIELD_NUMBER: _ClassVar[int]
        title: str
        url: str
        content: str
        date: str
        def __init__(self, title: _Optional[str] = ..., url: _Optional[str] = ..., content: _Optional[str] = ..., date: _Optional[str] = ...) -> None: ...
    class FailedEnginesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    FAILED_ENGINES_FIELD_NUMBER: _ClassVar[int]
    CACHED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    untrusted: str
    results: _containers.RepeatedCompositeFieldContainer[WebSearchResponse.Result]
    answers: _containers.RepeatedScalarFieldContainer[str]
    failed_engines: _containers.ScalarMap[str, str]
    cached: bool
    note: str
    def __init__(self, untrusted: _Optional[str] = ..., results: _Optional[_Iterable[_Union[WebSearchResponse.Result, _Mapping]]] = ..., answers: _Optional[_Iterable[str]] = ..., failed_engines: _Optional[_Mapping[str, str]] = ..., cached: _Optional[bool] = ..., note: _Optional[str] = ...) -> None: ...

class EnginesRequest(_message.Message):
    __slots__ = ("category",)
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    category: str
    def __init__(self, category: _Optional[str] = ...) -> None: ...

class EnginesResponse(_message.Message):
    __slots__ = ("engines",)
    class Engine(_message.Message):
        __slots__ = ("name", "categories", "state", "queries", "results", "last_failure")
        NAME_FIELD_NUMBER: _ClassVar[int]
        CATEGORIES_FIELD_NUMBER: _ClassVar[int]
        STATE_FIELD_NUMBER: _ClassVar[int]
        QUERIES_FIELD_NUMBER: _ClassVar[int]
        RESULTS_FIELD_NUMBER: _ClassVar[int]
        LAST_FAILURE_FIELD_NUMBER: _ClassVar[int]
        name: str
        categories: _containers.RepeatedScalarFieldContainer[str]
        state: str
        queries: int
        results: int
        last_failure: str
        def __init__(self, name: _Optional[str] = ..., categories: _Optional[_Iterable[str]] = ..., state: _Optional[str] = ..., queries: _Optional[int] = ..., results: _Optional[int] = ..., last_failure: _Optional[str] = ...) -> None: ...
    ENGINES_FIELD_NUMBER: _ClassVar[int]
    engines: _containers.RepeatedCompositeFieldContainer[EnginesResponse.Engine]
    def __init__(self, engines: _Optional[_Iterable[_Union[EnginesResponse.Engine, _Mapping]]] = ...) -> None: ...

class WebStatusRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CategoriesResponse(_message.Message):
    __slots__ = ("categories",)
    class CategoriesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    CATEGORIES_FIELD_NUMBER: _ClassVar[int]
    categories: _containers.ScalarMap[str, int]
    def __init__(self, categories: _Optional[_Mapping[str, int]] = ...) -> None: ...

class WebSearchStatus(_message.Message):
    __slots__ = ("available", "url", "engines", "resting", "note")
    AVAILABLE_FIELD_NUMBER: _ClassVar[int]
    URL_FIELD_NUMBER: _ClassVar[int]
    ENGINES_FIELD_NUMBER: _ClassVar[int]
    RESTING_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    available: bool
    url: str
    engines: int
    resting: _containers.RepeatedScalarFieldContainer[str]
    note: str
    def __init__(self, available: _Optional[bool] = ..., url: _Optional[str] = ..., engines: _Optional[int] = ..., resting: _Optional[_Iterable[str]] = ..., note: _Optional[str] = ...) -> None: ...

class ReadRequest(_message.Message):
    __slots__ = ("url", "query", "page", "max_chars", "links", "render")
    URL_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    MAX_CHARS_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    RENDER_FIELD_NUMBER: _ClassVar[int]
    url: str
    query: str
    page: int
    max_chars: int
    links: bool
    render: str
    def __init__(self, url: _Optional[str] = ..., query: _Optional[str] = ..., page: _Optional[int] = ..., max_chars: _Optional[int] = ..., links: _Optional[bool] = ..., render: _Optional[str] = ...) -> None: ...

class ReadResponse(_message.Message):
    __slots__ = ("untrusted", "title", "text", "url", "page", "pages", "rendered", "note")
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    URL_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    PAGES_FIELD_NUMBER: _ClassVar[int]
    RENDERED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    untrusted: str
    title: str
    text: str
    url: str
    page: int
    pages: int
    rendered: bool
    note: str
    def __init__(self, untrusted: _Optional[str] = ..., title: _Optional[str] = ..., text: _Optional[str] = ..., url: _Optional[str] = ..., page: _Optional[int] = ..., pages: _Optional[int] = ..., rendered: _Optional[bool] = ..., note: _Optional[str] = ...) -> None: ...

class LaunchRequest(_message.Message):
    __slots__ = ("conversation", "fingerprint", "proxy")
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    PROXY_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    fingerprint: str
    proxy: str
    def __init__(self, conversation: _Optional[str] = ..., fingerprint: _Optional[str] = ..., proxy: _Optional[str] = ...) -> None: ...

class BrowserStatusRequest(_message.Message):
    __slots__ = ("conversation",)
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    def __init__(self, conversation: _Optional[str] = ...) -> None: ...

class BrowserStatus(_message.Message):
    __slots__ = ("running", "tabs", "note")
    class Tab(_message.Message):
        __slots__ = ("target_id", "url")
        TARGET_ID_FIELD_NUMBER: _ClassVar[int]
        URL_FIELD_NUMBER: _ClassVar[int]
        target_id: str
        url: str
        def __init__(self, target_id: _Optional[str] = ..., url: _Optional[str] = ...) -> None: ...
    RUNNING_FIELD_NUMBER: _ClassVar[int]
    TABS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    running: bool
    tabs: _containers.RepeatedCompositeFieldContainer[BrowserStatus.Tab]
    note: str
    def __init__(self, running: _Optional[bool] = ..., tabs: _Optional[_Iterable[_Union[BrowserStatus.Tab, _Mapping]]] = ..., note: _Optional[str] = ...) -> None: ...

class NavigateRequest(_message.Message):
    __slots__ = ("conversation", "url", "target_id", "timeout")
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    URL_FIELD_NUMBER: _ClassVar[int]
    TARGET_ID_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    url: str
    target_id: str
    timeout: int
    def __init__(self, conversation: _Optional[str] = ..., url: _Optional[str] = ..., target_id: _Optional[str] = ..., timeout: _Optional[int] = ...) -> None: ...

class TabState(_message.Message):
    __slots__ = ("untrusted", "target_id", "url", "title", "status", "text", "html", "note")
    UNTRUSTED_FIELD_NUMBER: _ClassVar[int]
    TARGET_ID_FIELD_NUMBER: _ClassVar[int]
    URL_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    HTML_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    untrusted: str
    target_id: str
    url: str
    title: str
    status: int
    text: str
    html: str
    note: str
    def __init__(self, untrusted: _Optional[str] = ..., target_id: _Optional[str] = ..., url: _Optional[str] = ..., title: _Optional[str] = ..., status: _Optional[int] = ..., text: _Optional[str] = ..., html: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class TabTextRequest(_message.Message):
    __slots__ = ("conversation", "target_id", "max_chars")
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TARGET_ID_FIELD_NUMBER: _ClassVar[int]
    MAX_CHARS_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    target_id: str
    max_chars: int
    def __init__(self, conversation: _Optional[str] = ..., target_id: _Optional[str] = ..., max_chars: _Optional[int] = ...) -> None: ...

class HtmlRequest(_message.Message):
    __slots__ = ("conversation", "target_id", "max_chars")
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TARGET_ID_FIELD_NUMBER: _ClassVar[int]
    MAX_CHARS_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    target_id: str
    max_chars: int
    def __init__(self, conversation: _Optional[str] = ..., target_id: _Optional[str] = ..., max_chars: _Optional[int] = ...) -> None: ...

class ClickRequest(_message.Message):
    __slots__ = ("conversation", "element", "target_id")
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_FIELD_NUMBER: _ClassVar[int]
    TARGET_ID_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    element: str
    target_id: str
    def __init__(self, conversation: _Optional[str] = ..., element: _Optional[str] = ..., target_id: _Optional[str] = ...) -> None: ...

class TypeRequest(_message.Message):
    __slots__ = ("conversation", "element", "text", "submit", "target_id")
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SUBMIT_FIELD_NUMBER: _ClassVar[int]
    TARGET_ID_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    element: str
    text: str
    submit: bool
    target_id: str
    def __init__(self, conversation: _Optional[str] = ..., element: _Optional[str] = ..., text: _Optional[str] = ..., submit: _Optional[bool] = ..., target_id: _Optional[str] = ...) -> None: ...

class ScreenshotRequest(_message.Message):
    __slots__ = ("conversation", "target_id")
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TARGET_ID_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    target_id: str
    def __init__(self, conversation: _Optional[str] = ..., target_id: _Optional[str] = ...) -> None: ...

class ScreenshotResponse(_message.Message):
    __slots__ = ("url", "png_base64", "path")
    URL_FIELD_NUMBER: _ClassVar[int]
    PNG_BASE64_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    url: str
    png_base64: str
    path: str
    def __init__(self, url: _Optional[str] = ..., png_base64: _Optional[str] = ..., path: _Optional[str] = ...) -> None: ...

class CloseRequest(_message.Message):
    __slots__ = ("conversation", "target_id")
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TARGET_ID_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    target_id: str
    def __init__(self, conversation: _Optional[str] = ..., target_id: _Optional[str] = ...) -> None: ...
