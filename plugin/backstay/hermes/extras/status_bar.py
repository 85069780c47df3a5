"""Speed, use of toolsets, the MoA role and the stack's health, in the status bar of the classic CLI."""

from typing import TYPE_CHECKING, Any

from ...common.catalog import Json
from .. import internals
from ..agent import Agent

if TYPE_CHECKING:
    from ..context import Context
    from .bar_feed import Feed


def register(ctx: "Context", agent: Agent) -> None:
    feed: Feed | None = None

    def attach(**_: Any) -> None:
        """The CLI does not exist yet when plugins register."""
        nonlocal feed
        from ..settings import HermesSettings
        from ..support import why_off

        if not feed and internals.CLI.find() and HermesSettings.load().status_bar and not why_off("status bar"):
            from .bar_feed import Feed

            feed = Feed()

    def answered(provider: str = "", usage: Json | None = None, api_duration: float = 0, **_: Any) -> None:
        if feed:
            feed.answered(provider, usage or {}, api_duration)

    def used(tool_name: str = "", args: Json | None = None, status: str = "", **_: Any) -> None:
        if feed and status != "blocked":
            feed.used(tool_name, args or {})

    def reset(**_: Any) -> None:
        if feed:
            feed.reset()

    ctx.register_hook("pre_llm_call", attach)
    ctx.register_hook("post_api_request", answered)
    ctx.register_hook("post_tool_call", used)
    ctx.register_hook("on_session_reset", reset)
