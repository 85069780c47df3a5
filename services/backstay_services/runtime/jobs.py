"""Long work that goes on when its caller's deadline passes."""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from backstay.common.errors import BackstayError, Code

from . import calls, metrics

T = TypeVar("T")
JOBS = metrics.timer("backstay_job_seconds", "Time to build or update an index, a graph or a mirror.", ["step"])


@dataclass
class Progress:
    step: str
    done: int = 0
    total: int = 0
    # It may raise, to stop the work.
    check: Callable[[], None] = lambda: None

    def reach(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        self.check()


@dataclass(frozen=True)
class IndexState:
    """See IndexProgress in workspace.proto."""

    state: str
    step: str = ""
    done: int = 0
    total: int = 0

    @classmethod
    def of(cls, wanted: str, held: str | None, running: Sequence[Progress]) -> "IndexState":
        """From the snapshot that is wanted, that of the index in memory, and the workspace's builds."""
        if held == wanted:
            return cls("ready")
        if running:
            return cls("building", running[0].step, running[0].done, running[0].total)
        return cls("behind" if held else "idle")


@dataclass
class _Job(Generic[T]):
    progress: Progress
    result: Future[T] = field(default_factory=Future)


class Jobs(Generic[T]):
    def __init__(self) -> None:
        self._running: dict[Hashable, _Job[T]] = {}
        self._lock = threading.Lock()

    def start(self, key: Hashable, step: str, work: Callable[[Progress], T]) -> None:
        """Begin work that will soon be wanted. If it fails, whoever wants it runs it again."""
        self._started(key, step, work)

    def run(self, key: Hashable, step: str, work: Callable[[Progress], T]) -> T:
        """Start the work, or join the same work under way. At the deadline, raise `not_ready` with its progress."""
        job = self._started(key, step, work)
        try:
            return job.result.result(calls.current().remaining())
        except TimeoutError:
            progress = job.progress
            count = f" ({progress.done} of {progress.total} files)" if progress.total else ""
            message = f"{progress.step} is still under way{count}. It goes on; call again shortly."
            details = {"step": progress.step, "done": progress.done, "total": progress.total}
            raise BackstayError(Code.NOT_READY, message, details) from None

    def under_way(self, is_meant: Callable[[Any], bool]) -> list[Progress]:
        """Of the jobs with such a key, oldest first."""
        with self._lock:
            return [job.progress for key, job in self._running.items() if is_meant(key)]

    def _started(self, key: Hashable, step: str, work: Callable[[Progress], T]) -> _Job[T]:
        with self._lock:
            if (job := self._running.get(key)) is None:
                job = self._running[key] = _Job(Progress(step))
                threading.Thread(target=self._work, args=(key, job, work, calls.detached()), daemon=True).start()
            return job

    def _work(self, key: Hashable, job: _Job[T], work: Callable[[Progress], T], call: calls.Call) -> None:
        try:
            try:
                with calls.serving(call), JOBS().labels(job.progress.step).time():
                    result = work(job.progress)
            finally:
                # Before anyone hears of the outcome, so that a retry never joins a job that has failed.
                with self._lock:
                    del self._running[key]
        except Exception as error:
            job.result.set_exception(error)
        else:
            job.result.set_result(result)
