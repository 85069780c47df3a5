"""Spawned processes for CPU-heavy work. Nothing may fork once gRPC has started."""

import multiprocessing
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from backstay.common.errors import BackstayError, Code

from . import calls
from .settings import RuntimeSettings

In = TypeVar("In")
Out = TypeVar("Out")
_MOST_WORKERS = 4
# One pool at a time: a second would only compete for the same cores, and double the memory.
_pool_lock = threading.Lock()
# Building an index gives way to the checks that an agent is waiting for, and to the user's own programs.
_NICENESS = 5
# In a worker: what it does with each item.
_work: Callable[[Any], Any]


def _begin(pickled_work: bytes) -> None:
    global _work
    _work = pickle.loads(pickled_work)
    if sys.platform != "win32":
        os.nice(_NICENESS)


def _do(item: Any) -> Any:
    return _work(item)


def worker_count() -> int:
    return RuntimeSettings.load().workers or min(os.cpu_count() or 1, _MOST_WORKERS)


def map_in_workers(work: Callable[[In], Out], items: Iterable[In]) -> Iterator[Out]:
    """Like map(), reading ahead only a little. The workers end with it, so an idle service holds none."""
    count = worker_count()
    pending: deque[Future[Out]] = deque()
    spawning = multiprocessing.get_context("spawn")
    # The work may carry much data, so it is pickled once and not for each item.
    with _pool_lock, ProcessPoolExecutor(count, spawning, _begin, (pickle.dumps(work),)) as pool:
        try:
            for item in items:
                pending.append(pool.submit(_do, item))
                if len(pending) > 4 * count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenProcessPool:
            advice = "Finished work is kept, so call again; if it recurs, give the service more memory."
            raise BackstayError(Code.UNAVAILABLE, f"A worker process died. {advice}") from None


def in_worker(work: Callable[[], Out], what: str) -> Out:
    """Run one piece of work on input that may be hostile, in a process that is killed at the deadline."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(work).get(calls.current().remaining())
        except multiprocessing.TimeoutError:
            raise BackstayError(Code.DEADLINE_EXCEEDED, f"{what} took too long, and was stopped.") from None
