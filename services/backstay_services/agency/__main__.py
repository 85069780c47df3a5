from collections.abc import Callable
from typing import Any

from ..runtime.caches import once
from ..runtime.server import serve
from ..runtime.settings import RuntimeSettings, sqlite_file
from . import metrics
from .settings import AgencySettings
from .task import STATUSES


@once
def _servicer(settings: AgencySettings) -> Any:
    from .servicer import AgencyServicer

    return AgencyServicer(settings)


class OnFirstUse:
    """Most stacks never use this service, so it loads its engine and opens its database only when it is asked."""

    def __init__(self) -> None:
        self._settings = AgencySettings.load()
        metrics.watch_tasks(self._count_tasks)

    def _count_tasks(self) -> dict[str, int]:
        may_have_tasks = RuntimeSettings.load().database_url or sqlite_file("agency").exists()
        return dict.fromkeys(STATUSES, 0) | (_servicer(self._settings).count_tasks() if may_have_tasks else {})

    def __getattr__(self, rpc: str) -> Callable[[Any], Any]:
        return lambda request: _servicer(self._settings).answer(rpc, request)


if __name__ == "__main__":
    serve("agency", OnFirstUse)
