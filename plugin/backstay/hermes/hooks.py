"""Which of Hermes's hooks tell of events. `events` answers them, and is imported by the first that fires."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .agent import Agent

if TYPE_CHECKING:
    from .context import Context

# Never `pre_tool_call`: newer versions of Hermes block the tool when that hook is late.
_HOOKS = (
    "pre_llm_call",
    "pre_verify",
    "transform_llm_output",
    "post_llm_call",
    "on_session_finalize",
)


def register(ctx: "Context", agent: Agent) -> None:
    for hook in _HOOKS:
        ctx.register_hook(hook, _answerer(hook))
    # Middleware nests with that of other plugins, whereas only one plugin's answer to the hook is used.
    if hasattr(ctx, "register_middleware"):
        ctx.register_middleware("tool_execution", _answerer("tool_execution"))
    else:
        ctx.register_hook("transform_terminal_output", _answerer("transform_terminal_output"))
    if hasattr(ctx, "register_auxiliary_task"):
        ctx.register_auxiliary_task("recall", display_name="Recall", description="Searches earlier conversations")


def _answerer(hook: str) -> Callable[..., object]:
    def answer(**given: Any) -> object:
        from .events import ANSWERS

        return ANSWERS[hook](**given)

    return answer
