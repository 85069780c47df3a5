"""`web_read`: download, render if need be, and page."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from backstay.common.errors import BackstayError, Code

from ..runtime import calls
from ..runtime.caches import Recent
from ..runtime.workers import in_worker
from . import paging
from .documents import Document, Download, is_pdf, to_document
from .guard import Guard
from .settings import WebSettings

_KEPT_DOCUMENTS = 16
_KEPT_SECONDS = 600
# Smaller pages are converted sooner than a worker starts.
_MOST_BYTES_IN_PROCESS = 400_000


@dataclass(frozen=True)
class Reading:
    title: str
    text: str
    url: str
    page: int
    pages: int
    rendered: bool
    note: str | None


class Reader:
    def __init__(self, settings: WebSettings, guard: Guard, render: Callable[[str], Download]) -> None:
        self._settings = settings
        self._guard = guard
        self._render = render
        # Only so that later pages continue the text that page 1 came from; page 1 is always fetched.
        self._kept: Recent[tuple[str, str, bool, str], tuple[float, Document]] = Recent(_KEPT_DOCUMENTS)

    def read(self, url: str, query: str, page: int, size: int, links: bool, render: str) -> Reading:
        key = (calls.current().user, url, links, render)
        fetched, document = (page > 1 and self._kept.get(key)) or (0.0, None)
        if document is None or time.monotonic() - fetched > _KEPT_SECONDS:
            document = self._kept.put(key, (time.monotonic(), self._load(url, links, render)))[1]
        if query.strip():
            pages = [paging.matching(document.text, query, size)]
            note = ("Only the parts that match" if pages[0] else "Nothing matches") + " the query; omit it to read all."
        else:
            pages = paging.pages(document.text, size)
            note = f"Call again with page {page + 1} for more, or with a `query`." if page < len(pages) else ""
        if page > len(pages):
            raise BackstayError(Code.INVALID_ARGUMENT, f"There is no page {page}; the last is {len(pages)}.")
        if document.needs_scripts and not document.rendered:
            note += " The page's scripts were not run, so this may not be all of it."
        return Reading(
            document.title, pages[page - 1], document.url, page, len(pages), document.rendered, note.strip() or None
        )

    def _load(self, url: str, links: bool, render: str) -> Document:
        document = None
        if render != "always":
            # An idle service does without the HTTP library's memory.
            from .fetching import fetch

            with calls.at_most(self._settings.web_timeout):
                download = fetch(url, self._guard, self._settings)
            document = self._convert(download, links)
            if render == "never" or not document.needs_scripts:
                return document
        try:
            return replace(self._convert(self._render(url), links), rendered=True)
        except BackstayError:
            if document is None or not document.text:
                raise
            return document

    def _convert(self, download: Download, links: bool) -> Document:
        work = functools.partial(to_document, download, links)
        if len(download.body) <= _MOST_BYTES_IN_PROCESS and not is_pdf(download):
            return work()
        with calls.at_most(self._settings.web_timeout):
            return in_worker(work, "Converting the page")
