"""`/effect`, and the end of a conversation's fibers."""

from typing import Any

from ..agent import Agent
from ..commands import Command, Verb, add_commands

COMMANDS = {
    "effect": Command(
        "The effect engine",
        {
            "status": Verb("effect_inspect", "target"),
            "run": Verb("effect_run", "steps"),
            "fibers": Verb("effect_scope", "fiber_id", {"action": "status"}),
            "cancel": Verb("effect_scope", "fiber_id", {"action": "cancel"}),
        },
    )
}


def _end(session_id: str | None = None, **_: Any) -> None:
    from ...steps.conversation import end

    end(session_id or "")


def register(ctx: Any, agent: Agent) -> None:
    add_commands(ctx, agent, COMMANDS)
    ctx.register_hook("on_session_finalize", _end)
