"""Tracks what each search engine yields, and rests the ones that keep failing."""

import threading
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from ..runtime import metrics

QUERIES = metrics.counter("backstay_engine_queries", "Queries that a search engine was given.", ["engine"])
RESULTS = metrics.counter("backstay_engine_results", "Results that it returned.", ["engine"])
_FAILURES_BEFORE_REST = 2
# An engine behind a CAPTCHA often answers with nothing rather than with an error.
_SILENCES_AS_FAILURE = 5
_MOST_DOUBLINGS = 4


@dataclass
class Record:
    queries: int = 0
    results: int = 0
    failures_in_a_row: int = 0
    silences_in_a_row: int = 0
    last_failure: str | None = None
    rests_until: float = 0.0

    @property
    def state(self) -> str:
        if time.monotonic() < self.rests_until:
            return "resting"
        if self.failures_in_a_row:
            return "failing"
        return "ok" if self.queries else "untried"


class EngineHealth:
    def __init__(self, rest_seconds: float) -> None:
        self._rest_seconds = rest_seconds
        self._records: defaultdict[str, Record] = defaultdict(Record)
        self._lock = threading.Lock()

    def of(self, engine: str) -> Record:
        with self._lock:
            return replace(self._records[engine])

    def note(self, asked: Collection[str], yields: Mapping[str, int], failed: Mapping[str, str]) -> None:
        with self._lock:
            for engine in {*asked, *yields, *failed}:
                record = self._records[engine]
                record.queries += 1
                record.results += yields.get(engine, 0)
                QUERIES().labels(engine).inc()
                RESULTS().labels(engine).inc(yields.get(engine, 0))
                if engine in yields:
                    record.failures_in_a_row = record.silences_in_a_row = 0
                    record.rests_until = 0
                    continue
                if yields:
                    record.silences_in_a_row += 1
                if engine in failed or record.silences_in_a_row >= _SILENCES_AS_FAILURE:
                    record.last_failure = failed.get(engine, "no results where other engines had some")
                    record.failures_in_a_row += 1
                    if (doublings := record.failures_in_a_row - _FAILURES_BEFORE_REST) >= 0:
                        record.rests_until = time.monotonic() + self._rest_seconds * 2 ** min(
                            doublings, _MOST_DOUBLINGS
                        )
