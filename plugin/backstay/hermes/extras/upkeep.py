"""At each turn: note its conversation for slash commands, and what this Hermes lacks for `backstay doctor`."""

from typing import TYPE_CHECKING, Any

from ..agent import Agent

if TYPE_CHECKING:
    from ..context import Context


def register(ctx: "Context", agent: Agent) -> None:
    def begin_turn(session_id: str = "", task_id: str | None = None, **_: Any) -> None:
        from .. import support

        agent.follow(task_id, session_id)
        support.review()

    ctx.register_hook("pre_llm_call", begin_turn)
    ctx.register_hook("on_session_reset", lambda session_id=None, **_: agent.follow(session_id, session_id))
