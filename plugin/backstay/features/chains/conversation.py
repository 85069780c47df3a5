"""The fibers and services of one conversation. They live in the host's process, and end with the conversation."""

import atexit
import itertools
import threading
from collections.abc import Callable
from typing import NamedTuple

from ...common import api
from ...common.catalog import Json
from ...common.errors import BackstayError, Code
from ...effect import Container, Fiber, Scope

MOST_RUNNING = 20
MOST_SERVICES = 1000
_MOST_FINISHED = 100


class Job(NamedTuple):
    id: str
    name: str
    fiber: Fiber[Json]

    def summary(self) -> api.FibersResponseFiber:
        return {"fiber_id": self.id, "name": self.name, "status": self.fiber.status}

    def outcome(self) -> api.FibersResponseFiber:
        summary = self.summary()
        if summary["status"] == "running":
            return summary
        if self.fiber.error:
            summary["error"] = self.fiber.error.to_json()
        else:
            summary["output"] = self.fiber.join()
        return summary


class Conversation:
    def __init__(self) -> None:
        self.scope = Scope()
        self.jobs: list[Job] = []
        self.services = Container()
        self.descriptions: dict[str, str] = {}
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()

    def fork(self, works: list[tuple[str, Callable[[], Json]]]) -> list[Job]:
        with self._lock:
            finished = [job for job in self.jobs if job.fiber.status != "running"]
            if (running := len(self.jobs) - len(finished)) + len(works) > MOST_RUNNING:
                message = (
                    f"At most {MOST_RUNNING} fibers run at once, and {running} do. Fork fewer, or join some first."
                )
                raise BackstayError(Code.TOO_LARGE, message)
            ids = [f"fiber-{next(self._numbers)}" for _ in works]
            forked = [Job(id, name, self.scope.fork(work)) for id, (name, work) in zip(ids, works, strict=True)]
            self.jobs = [job for job in self.jobs if job not in finished[:-_MOST_FINISHED]] + forked
            return forked

    def named(self, name: str) -> list[Job]:
        """The job with that id, else the latest with that name; all if there is no name."""
        if not name:
            return self.jobs
        if found := [job for job in self.jobs if job.id == name] or [job for job in self.jobs if job.name == name]:
            return found[-1:]
        known = ", ".join(job.id for job in self.jobs) or "none; fibers end with the process that forked them"
        raise BackstayError(Code.NOT_FOUND, f"There is no fiber {name[:80]!r}. There are: {known}.")

    def service(self, name: str) -> api.NamedService:
        return {"name": name, "description": self.descriptions[name], "deps": list(self.services.dependencies[name])}


_conversations: dict[str, Conversation] = {}


def conversation(key: str) -> Conversation:
    return _conversations.setdefault(key, Conversation())


def end(key: str) -> None:
    if ended := _conversations.pop(key, None):
        ended.scope.close()


@atexit.register
def _end_all() -> None:
    for key in list(_conversations):
        end(key)
