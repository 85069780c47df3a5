"""`/effect`."""

import json
from typing import TYPE_CHECKING

from ...common.render import for_person
from ...core.verbs import FreeCommand

if TYPE_CHECKING:
    from ...common import api
    from ...core.caller import Caller

_USAGE = "status|errors|fibers [ID]|cancel [ID]|run STEPS"


def _answer(client: "Caller", line: str) -> str:
    from ...common import api

    verb, _, rest = line.strip().partition(" ")
    match verb.lower():
        case "" | "status":
            state = api.EFFECT_INSPECT.call(client)
            lists = for_person({"fibers": state["fibers"] or "none", "services": state["services"] or "none"})
            return "\n".join([lists, "operations:", _table(state["operations"])])
        case "errors":
            return _table(api.EFFECT_INSPECT.call(client)["errors"])
        case "fibers" | "cancel" as verb:
            action = "status" if verb == "fibers" else verb
            reply = api.EFFECT_SCOPE.call(client, {"action": action, "fiber_id": rest.strip()})
            return "\n".join(map(_fiber, reply["fibers"])) or "There are no fibers."
        case "run":
            return json.dumps(client.call("effect_run", {"steps": rest}), indent=2, ensure_ascii=False)
    return f"Usage: /effect {_USAGE}"


def _fiber(fiber: "api.FibersResponseFiber") -> str:
    outcome = fiber.get("error") or fiber.get("output") or {}
    lines = [outcome] if isinstance(outcome, str) else [outcome.get("message"), outcome.get("output")]
    return "\n".join(filter(None, [f"{fiber['fiber_id']} {fiber['status']} {fiber['name']}".strip(), *lines]))


def _table(meanings: dict[str, str]) -> str:
    return "\n".join(f"  {name:16} {meaning}" for name, meaning in meanings.items())


EFFECT = FreeCommand("The effect engine", _USAGE, _answer)
