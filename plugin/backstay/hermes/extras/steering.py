"""What the tools `anchored_status` and `planning_trigger` ask of their host."""

from typing import TYPE_CHECKING

from ...common import api

if TYPE_CHECKING:
    from ...client import Client
    from ..context import Context


class Steering:
    """Every tool call makes one, so each piece is imported only when it is asked for."""

    def __init__(self, ctx: "Context", client: "Client") -> None:
        self._ctx = ctx
        self._client = client

    def anchoring(self) -> api.AnchoringResponse:
        from . import anchor

        return anchor.status(self._ctx, self._client.conversation)

    def advise(self, focus: str, preset: str, most_seconds: float) -> api.AdviceResponse:
        from . import advisor

        return advisor.advise(self._ctx, self._client, focus, preset, most_seconds=most_seconds)
