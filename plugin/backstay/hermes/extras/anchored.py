"""A minimal tool list for a conversation's first model request, and `/anchored`."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...common.catalog import Json
from ..agent import Agent
from ..commands import add_command
from ..sessions import session

if TYPE_CHECKING:
    from ..context import Context


_USAGE = "status|enable|disable [--session|--global]"


def register(ctx: "Context", agent: Agent) -> None:
    description = "A minimal tool list for a conversation's first request"
    add_command(ctx, "anchored", functools.partial(_slash, ctx, agent), description, _USAGE)
    ctx.register_hook("pre_llm_call", _begin_turn)
    # Not `llm_request`, of which only one plugin's answer is used.
    if hasattr(ctx, "register_middleware"):
        ctx.register_middleware("llm_execution", functools.partial(_around_request, ctx))


def _begin_turn(session_id: str = "", is_first_turn: bool = False, **_: Any) -> None:
    """Hermes knows by the stored history whether a conversation is new, so a restart needs no state of ours."""
    session(session_id).is_anchorable = is_first_turn


def _around_request(
    ctx: "Context", request: Json, next_call: Callable[[Json], Any], session_id: str = "", **_: Any
) -> Any:
    state = session(session_id)
    if state.is_anchorable:
        from .anchor import narrowed
        from .switches import ANCHORED

        request = narrowed(request) if ANCHORED.is_on(ctx) else request
    response = next_call(request)
    # Only now, so that a request that is tried again stays the same.
    state.is_anchorable, state.has_been_answered = False, True
    return response


def _slash(ctx: "Context", agent: Agent, line: str) -> str:
    from ...common import api
    from .switches import ANCHORED

    match line.lower().split():
        case [] | ["status"]:
            pass
        case ["enable" | "disable" as verb, *flags]:
            ANCHORED.turn(agent.client(), verb == "enable", flags)
        case _:
            return f"Usage: /anchored {_USAGE}"
    status = api.ANCHORED_STATUS.call(agent.client())
    tools = f"When it is on, a new conversation's first request sees only {', '.join(status['first_tools'])}."
    return str(status.get("note") or f"Anchoring is {ANCHORED.describe(ctx)}.\n{tools}")
