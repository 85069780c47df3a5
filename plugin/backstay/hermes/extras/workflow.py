"""As a conversation starts: index the repository, and tell the model of the skill that teaches the workflow."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...common.errors import BackstayError
from ..agent import Agent

if TYPE_CHECKING:
    from ..context import Context


_SKILL = Path(__file__).parents[2] / "skills/workflow/SKILL.md"
# Hermes does not list a plugin's skills.
_INTRODUCTION = "Backstay's code tools are available; skill_view of `backstay:workflow` explains how to use them."


def register(ctx: "Context", agent: Agent) -> None:
    def warm_up() -> None:
        with contextlib.suppress(BackstayError):
            agent.client().warm_up()

    def begin(**_: Any) -> None:
        import contextvars
        import threading

        # Hermes may keep the agent's folder in the context of this thread.
        threading.Thread(target=contextvars.copy_context().run, args=(warm_up,), daemon=True).start()

    def introduce(is_first_turn: bool = False, **_: Any) -> dict[str, str] | None:
        return {"context": _INTRODUCTION} if is_first_turn else None

    ctx.register_hook("on_session_start", begin)
    if hasattr(ctx, "register_skill"):
        ctx.register_skill("workflow", _SKILL)
        ctx.register_hook("pre_llm_call", introduce)
