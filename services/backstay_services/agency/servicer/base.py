"""What all calls share: a transaction each, and messages as plain values."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from backstay_proto.v1 import tasks_pb2 as pb

from .. import leases, views
from ..settings import AgencySettings
from ..store import Ledger, Store
from ..task import ENDED, Origin


def plain(value: Any) -> Any:
    """A message, a Struct or a repeated field as dictionaries and lists. Unset fields are left out."""
    if isinstance(value, str | bool | int | float | None):
        return value
    if isinstance(value, Mapping):
        return {key: plain(value[key]) for key in value}
    if isinstance(value, Sequence):
        return [plain(item) for item in value]
    return {field.name: plain(item) for field, item in value.ListFields()}


def _origin(request: Any) -> Origin:
    if not (given := getattr(request, "origin", None)):
        return Origin()
    return Origin(tuple(given.projects) or ("",), given.agent, given.parent, given.commit)


class Transactions:
    """Leases expire when somebody looks, so no replica needs a timer."""

    def __init__(self, settings: AgencySettings) -> None:
        self._settings = settings
        self._store = Store(settings)

    @contextlib.contextmanager
    def _writing(self, request: Any = None) -> Iterator[Ledger]:
        with self._store.writing(_origin(request)) as ledger:
            leases.expire(ledger)
            yield ledger

    @contextlib.contextmanager
    def _reading(self, request: Any = None) -> Iterator[Ledger]:
        with self._store.reading(_origin(request)) as ledger:
            if not leases.overdue(ledger):
                yield ledger
                return
        with self._writing(request) as ledger:
            yield ledger

    def _report(self, task_id: str, wait_seconds: float, history: bool = False) -> pb.TaskReport:
        def has_stopped() -> bool:
            with self._reading() as ledger:
                return ledger.task(task_id).status in (*ENDED, "escalated")

        if wait_seconds:
            self._store.wakeups.wait(task_id, wait_seconds, has_stopped)
        with self._reading() as ledger:
            return pb.TaskReport(**views.report(ledger, ledger.task(task_id), history=history))
