"""At each turn: note its conversation for slash commands, and what this Hermes lacks for `backstay doctor`."""

from typing import Any

from ..agent import Agent


def register(ctx: Any, agent: Agent) -> None:
    def begin_turn(session_id: str = "", task_id: str | None = None, **_: Any) -> None:
        from ..support import NEEDS, why_off

        agent.follow(task_id, session_id)
        # The status bar looks for itself, as the CLI's module is slow to import where it is not in use.
        for piece in NEEDS.keys() - {"status bar"}:
            why_off(piece)

    ctx.register_hook("pre_llm_call", begin_turn)
    ctx.register_hook("on_session_reset", lambda session_id=None, **_: agent.follow(session_id, session_id))
