"""`/effect`, and the end of a conversation's fibers."""

import functools
import json
from typing import Any

from ...common.catalog import Json
from ...common.render import for_person
from ..agent import Agent
from ..commands import add_command

_USAGE = "status|errors|fibers [ID]|cancel [ID]|run STEPS"


def register(ctx: Any, agent: Agent) -> None:
    add_command(ctx, "effect", functools.partial(_slash, agent), "The effect engine", _USAGE)
    ctx.register_hook("on_session_finalize", _end)


def _end(session_id: str | None = None, **_: Any) -> None:
    from ...steps.conversation import end

    end(session_id or "")


def _slash(agent: Agent, line: str) -> str:
    verb, _, rest = line.strip().partition(" ")
    call = agent.client().call
    match verb.lower():
        case "" | "status":
            state = call("effect_inspect")
            lists = (for_person({name: state[name] or "none"}) for name in ("fibers", "services"))
            return "\n".join([*lists, "operations:", _table(state["operations"])])
        case "errors":
            return _table(call("effect_inspect")["errors"])
        case "fibers" | "cancel" as verb:
            reply = call("effect_scope", {"action": "status" if verb == "fibers" else verb, "fiber_id": rest.strip()})
            return "\n".join(map(_fiber, reply["fibers"])) or "There are no fibers."
        case "run":
            return json.dumps(call("effect_run", {"steps": rest}), indent=2, ensure_ascii=False)
    return f"Usage: /effect {_USAGE}"


def _fiber(fiber: Json) -> str:
    outcome = fiber.get("error") or fiber.get("output") or {}
    lines = [outcome] if isinstance(outcome, str) else [outcome.get("message"), outcome.get("output")]
    return "\n".join(filter(None, [f"{fiber['fiber_id']} {fiber['status']} {fiber['name']}".strip(), *lines]))


def _table(meanings: dict[str, str]) -> str:
    return "\n".join(f"  {name:16} {meaning}" for name, meaning in meanings.items())
