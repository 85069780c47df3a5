import gc
from collections.abc import Callable
from typing import Any

from ..runtime.caches import once
from ..runtime.server import serve
from .settings import GraphSettings


@once
def _servicer(_: GraphSettings) -> object:
    from .servicer import GraphServicer

    return GraphServicer()


class OnFirstUse:
    """An idle stack does without the readers of every language. Bad settings still stop the start."""

    def __init__(self) -> None:
        self._settings = GraphSettings.load()

    def __getattr__(self, rpc: str) -> Callable[[Any], Any]:
        return lambda request: getattr(_servicer(self._settings), rpc)(request)


if __name__ == "__main__":
    # A graph is millions of small objects without cycles, which the default collector would walk again and again.
    gc.set_threshold(100_000, 50, 100)
    serve("graph", OnFirstUse)
