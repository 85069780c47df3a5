"""AgencyService: converts requests for the engine, gives each a transaction, and converts the answers back."""

from typing import Any

from .. import bounds, views
from .base import plain
from .relay import OrchestrationCalls, RelayCalls
from .specs import SpecCalls
from .tasks import TaskCalls


class AgencyServicer(TaskCalls, SpecCalls, RelayCalls, OrchestrationCalls):
    def answer(self, rpc: str, request: Any) -> Any:
        bounds.check(plain(request), self._settings.agency_max_text_bytes)
        return getattr(self, rpc)(request)

    def count_tasks(self) -> dict[str, int]:
        with self._reading() as ledger:
            return views.by_status(ledger)
