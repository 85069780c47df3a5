"""The advisor's pass on each plan write, and `/moa-enable`, `/moa-disable`, `/moa-status` and `/moa-flush`."""

import functools
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...common.catalog import Json
from ...common.errors import BackstayError
from .. import internals
from ..agent import Agent
from ..commands import add_command
from ..sessions import session

if TYPE_CHECKING:
    from ..context import Context


_INTRODUCTION = (
    "A planning advisor is on. At a hard decision, ask it: backstay_call with the name `planning_trigger` and the "
    "argument `focus`."
)
_FLAGS = "[--session|--global]"


def register(ctx: "Context", agent: Agent) -> None:
    for name, handler, description, hint in (
        ("moa-enable", functools.partial(_turn, True), "Turn the planning advisor on", _FLAGS),
        ("moa-disable", functools.partial(_turn, False), "Turn the planning advisor off", _FLAGS),
        ("moa-status", _status, "Show whether the planning advisor is on, and its model", ""),
        ("moa-flush", _flush, "Drop MoA's cached advice; with a focus, ask the advisor now", "[FOCUS]"),
    ):
        add_command(ctx, name, functools.partial(handler, ctx, agent), description, hint)
    ctx.register_hook("pre_llm_call", functools.partial(_introduce, ctx))
    ctx.register_hook("pre_api_request", _follow)
    ctx.register_hook("post_llm_call", _follow)
    if hasattr(ctx, "register_middleware"):
        ctx.register_middleware("tool_execution", functools.partial(_around_tool, ctx, agent))


def _is_on(ctx: "Context") -> bool:
    from ..support import why_off
    from .switches import ADVISOR

    return ADVISOR.is_on(ctx) and not why_off("planning advisor")


def _introduce(ctx: "Context", session_id: str = "", **_: Any) -> Json | None:
    """In words, since adding a tool to a conversation would cost its prompt cache."""
    state = session(session_id)
    if state.knows_of_advisor or not _is_on(ctx):
        return None
    state.knows_of_advisor = True
    return {"context": _INTRODUCTION}


def _follow(session_id: str = "", conversation_history: list[Json] | None = None, **request: Any) -> None:
    state = session(session_id)
    state.messages = conversation_history or []
    if "provider" in request:
        state.moa_preset = request["model"] if request["provider"] == "moa" else ""


def _around_tool(
    ctx: "Context", agent: Agent, tool_name: str, args: Json, next_call: Callable[[Json], Any], **ids: Any
) -> Any:
    result = next_call(args)
    if tool_name not in internals.PLAN_TOOLS or not args.get("todos") or not _is_on(ctx):
        return result
    from ..settings import HermesSettings
    from .advisor import advise

    reply = json.loads(result)
    if "todos" not in reply or not HermesSettings.load().advise_on_todo:
        return result
    client = agent.client(ids.get("task_id"), ids.get("session_id"))
    state = session(client.conversation)
    try:
        advice = advise(ctx, client, plan=json.dumps(reply["todos"], ensure_ascii=False))["advice"]
    except BackstayError as error:
        state.advisor_failure = error.message
        return result
    state.advisor_failure = ""
    # It stays one JSON object, from which Hermes restores the plan of a resumed conversation.
    return json.dumps(reply | {"advice_from_another_model": advice}, ensure_ascii=False)


def _turn(on: bool, ctx: "Context", agent: Agent, line: str) -> str:
    from .switches import ADVISOR

    ADVISOR.turn(agent.client(), on, line.lower().split())
    return _status(ctx, agent, "")


def _status(ctx: "Context", agent: Agent, line: str) -> str:
    from ..support import why_off
    from .advisor import chosen
    from .switches import ADVISOR, PRESET

    if reason := why_off("planning advisor"):
        return reason
    session_id = agent.client().conversation
    preset, _, slot = chosen(session_id)
    lines = [
        f"The planning advisor is {ADVISOR.describe(ctx)}.",
        f"It asks {slot['provider']}:{slot['model']} at effort {slot['reasoning_effort']}, of the preset {preset}.",
        "" if preset == PRESET else "`backstay moa install` sets up a preset for your own provider.",
        session(session_id).advisor_failure,
    ]
    return "\n".join(filter(None, lines))


def _flush(ctx: "Context", agent: Agent, line: str) -> str:
    from ...common import api
    from ..support import why_off

    if reason := why_off("flush of MoA's cached advice"):
        done = reason
    elif internals.CACHED_ADVICE_KEY.replace(None):
        done = "Dropped the cached advice; the reference models run again at the next step."
    else:
        done = "No MoA preset is running in this CLI, so there is no cached advice to drop."
    if not line.strip():
        return done
    try:
        advice = api.PLANNING_TRIGGER.call(agent.client(), {"focus": line.strip()})["advice"]
        return f"{done}\n\n{advice}"
    except BackstayError as error:
        return f"{done}\n{error.message}"
