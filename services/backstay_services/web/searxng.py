"""Web search through a SearXNG instance."""

import html
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import httpx2

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.common.snapshots import content_hash

from ..runtime import calls
from .cache import ResultCache
from .engines import EngineHealth
from .settings import WebSettings

_LONGEST_QUERY = 2000
_LONGEST_SNIPPET = 300
_PROBE_QUERY = "open source software"
_TIME_RANGES = ("", "day", "week", "month", "year")
# SearXNG reads a word that starts so as a command: `!!g` redirects to another site, `:de` sets the language.
_COMMAND = re.compile(r"(?<!\S)[!:<]\S*")
_MARKUP = re.compile(
    r"</?(a|b|i|u|p|em|br|div|span|mark|strong|code|small|su[bp]|ul|li|img|script|h\d)\b[^<>]*>", re.IGNORECASE
)
_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid)=[^&]*&?")


@dataclass(frozen=True)
class Question:
    query: str
    categories: Sequence[str] = ()
    engines: Sequence[str] = ()
    lang: str = "en-US"
    safesearch: int = 0
    pageno: int = 1
    time_range: str = ""


def _plain(text: object, most: int = _LONGEST_SNIPPET) -> str:
    words = " ".join(html.unescape(_MARKUP.sub("", str(text or ""))).split()).encode(errors="replace").decode()
    return words if len(words) <= most else words[: most - 1] + "…"


def _identity(url: str) -> str:
    """The same for the many ways to write one page's address."""
    address, _, query = re.sub(r"^https?://(www\.)?", "", url).partition("#")[0].partition("?")
    return f"{address.rstrip('/')}?{_TRACKING.sub('', query).rstrip('&')}"


def _compact(results: list[Json]) -> list[Json]:
    seen: set[object] = set()
    compact = []
    for result in results:
        url, title, content = str(result.get("url") or ""), _plain(result.get("title")), _plain(result.get("content"))
        marks = {_identity(url), (title, content) if content else url}
        if url.startswith(("http://", "https://")) and seen.isdisjoint(marks):
            seen |= marks
            compact.append(
                {
                    "title": title,
                    "url": url,
                    "content": content,
                    "date": str(result.get("publishedDate") or "")[:10] or None,
                }
            )
    return compact


class Searxng:
    def __init__(self, settings: WebSettings) -> None:
        self._url = (settings.searxng_base_url or settings.searxng_url).rstrip("/")
        self.url = re.sub(r"//[^/]*@", "//", self._url)
        self.health = EngineHealth(settings.web_engine_rest_seconds)
        self._timeout = settings.web_timeout
        self._cache = ResultCache(settings.web_cache_seconds, settings.web_redis_url)
        # The operator chose this address, so it is not put to the guard; a redirect from it is never followed.
        self._http = httpx2.Client(follow_redirects=False, trust_env=False)
        self._engines: list[Json] = []

    def engines(self, category: str = "") -> list[Json]:
        self._engines = list(self._get("/config", {}).get("engines", []))
        self._require_known([category] if category else [], [])
        return [engine for engine in self._engines if not category or category in engine["categories"]]

    def search(self, question: Question) -> Json:
        if not 0 < len(question.query.strip()) <= _LONGEST_QUERY:
            raise BackstayError(Code.INVALID_ARGUMENT, f"`query` must have 1 to {_LONGEST_QUERY} characters.")
        if question.time_range not in _TIME_RANGES:
            raise BackstayError(Code.INVALID_ARGUMENT, "`time_range` must be day, week, month or year.")
        key = "search:" + content_hash(json.dumps([self.url, asdict(question)]).encode())
        if cached := self._cache.get(key):
            return dict(cached, cached=True)
        if not self._engines:
            self.engines()
        self._require_known(question.categories, question.engines)
        wanted = {*question.categories} or {"general"}
        usual = [engine["name"] for engine in self._engines if engine["enabled"] and wanted & {*engine["categories"]}]
        awake = [name for name in usual if self.health.of(name).state != "resting"] or usual
        reply = self._ask(question, question.engines or awake, by_name=bool(question.engines) or awake != usual)
        left_out = [] if question.engines else [name for name in usual if name not in awake]
        resting = f"Not asked, as they keep failing and are resting: {', '.join(left_out)}. " if left_out else ""
        if skipped := self._skipped(question, question.engines or awake):
            reply["note"] = skipped
        if not reply["results"] and not reply["answers"] and (failed := reply["failed_engines"]):
            reasons = "; ".join(f"{name}: {reason}" for name, reason in failed.items())
            advice = "Try again later or with other `engines`; `backstay web probe` shows which ones answer."
            message = f"No engine gave a result, and these failed: {reasons}. {resting}{advice}"
            raise BackstayError(Code.UNAVAILABLE, message)
        if reply["results"]:
            self._cache.put(key, reply)
        elif resting:
            reply["note"] = f"{resting}Name them in `engines` to ask them all the same. {skipped}".rstrip()
        return reply

    def probe(self, category: str) -> list[Json]:
        engines = [engine for engine in self.engines(category) if engine["enabled"]]
        self._ask(Question(_PROBE_QUERY), [engine["name"] for engine in engines], by_name=True)
        return engines

    def _skipped(self, question: Question, names: Sequence[str]) -> str:
        """SearXNG passes over an engine that cannot do what is asked, and does not say so."""
        needs = [
            (question.pageno > 1, "paging", "have no further pages", "pageno"),
            (bool(question.time_range), "time_range_support", "cannot filter by time", "time_range"),
        ]
        sentences = []
        for is_needed, ability, lack, argument in needs:
            unable = [each["name"] for each in self._engines if each["name"] in names and not each.get(ability, True)]
            if is_needed and unable:
                sentences.append(f"Not asked, as they {lack}: {', '.join(unable)}. Leave out `{argument}` to ask them.")
        return " ".join(sentences)

    def _require_known(self, categories: Sequence[str], names: Sequence[str]) -> None:
        """SearXNG ignores a name that it does not know, and searches something else."""
        known = {category for engine in self._engines for category in engine["categories"]}
        if unknown := set(categories) - known:
            message = f"There is no category {min(unknown)[:40]!r}; choose from {', '.join(sorted(known))}."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        if unknown := set(names) - {engine["name"] for engine in self._engines}:
            raise BackstayError(
                Code.INVALID_ARGUMENT, f"There is no engine {min(unknown)[:40]!r}; searxng_engines lists them."
            )

    def _ask(self, question: Question, engines: Sequence[str], *, by_name: bool) -> Json:
        # Given both, SearXNG would add all of the categories' engines back.
        chosen = {"engines": ",".join(engines)} if by_name else {"categories": ",".join(question.categories)}
        params = chosen | {
            "q": _COMMAND.sub(r'"\g<0>"', question.query.strip()),
            "format": "json",
            "language": question.lang,
            "safesearch": str(question.safesearch),
            "pageno": str(question.pageno),
            "time_range": question.time_range,
        }
        body = self._get("/search", {name: value for name, value in params.items() if value})
        results = body.get("results", [])
        failed = {str(name): _plain(reason) for name, reason, *_ in body.get("unresponsive_engines", [])}
        yields = Counter(name for result in results for name in result.get("engines") or [result.get("engine", "")])
        # An engine that cannot page or filter by time is skipped, which is no fault of its own.
        self.health.note(() if question.pageno > 1 or question.time_range else engines, yields, failed)
        answers = [a.get("answer") if isinstance(a, dict) else a for a in body.get("answers", [])]
        answers += [box.get("content") for box in body.get("infoboxes", [])]
        plain_answers = [_plain(answer, 2 * _LONGEST_SNIPPET) for answer in answers if answer]
        return {"results": _compact(results), "answers": plain_answers, "failed_engines": failed}

    def _get(self, path: str, params: dict[str, str]) -> Json:
        if not self._url:
            advice = "`docker compose up` includes one; or run one as docs/reference/web.md shows, and set SEARXNG_URL."
            raise BackstayError(Code.FAILED_PRECONDITION, f"Web search needs a SearXNG instance. {advice}")
        try:
            response = self._http.get(
                self._url + path, params=params, timeout=min(self._timeout, calls.current().remaining())
            )
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            code = Code.DEADLINE_EXCEEDED if isinstance(error, httpx2.TimeoutException) else Code.UNAVAILABLE
            raise BackstayError(code, f"SearXNG at {self.url} does not answer ({error}). Check SEARXNG_URL.") from None
        try:
            body = dict(response.json())
        except (ValueError, TypeError):
            body = {}
        if response.status_code == 200 and body:
            return body
        if response.status_code == 400:
            raise BackstayError(Code.INVALID_ARGUMENT, f"SearXNG refused the search: {_plain(body.get('error'))}.")
        fixes = {403: "Add `json` to `search.formats` in its settings.yml.", 429: "Turn off its `server.limiter`."}
        message = f"SearXNG at {self.url} answered {response.status_code}, without results."
        raise BackstayError(Code.UNAVAILABLE, f"{message} {fixes.get(response.status_code, 'Check SEARXNG_URL.')}")
