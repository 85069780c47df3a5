"""The client's part of the agency's tools: it adds the project, applies the owner's rules, and wakes local nodes."""

import functools
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..agency import autonomy, origin, plans, policy
from ..agency.profiles import calling_agent, installed_profiles
from ..common import catalog
from ..common.catalog import Json
from ..common.errors import BackstayError, Code

if TYPE_CHECKING:
    from ..client import Client


def _rules() -> policy.Policy:
    return policy.load(calling_agent())


def _call(tool: str, client: "Client", arguments: Json) -> Json:
    if catalog.find(tool).toolset == "orch":
        policy.require_orchestrator()
    seconds = arguments.pop("wait_seconds", 0)
    reply = origin.send(client, tool, arguments)
    is_plan = "tasks" in reply
    has_woken, note = _wake(client, reply.pop("asleep", []), every=is_plan)
    if seconds:
        reply = status(client, {"task_id": reply["task_id"], "wait_seconds": seconds})
    if reply.get("status") == "open" and note:
        return reply | {"delivery": "woken" if has_woken else "queued", "note": note}
    return reply | {"note": f"{reply.get('note', '')} {note}".strip()} if note and not seconds else reply


def _wake(client: "Client", asleep: list[str], *, every: bool) -> tuple[bool, str]:
    """Only this machine's own profiles are started, and only if their owner has allowed remote tasks."""
    if not (local := [name for name in dict.fromkeys(asleep) if name in installed_profiles()]):
        return False, ""
    try:
        allowed = [name for name in local if policy.load(name).allow_remote_tasks][: None if every else 1]
        for name in allowed:
            client.call("agency_start_node", {"profile": name})
    except BackstayError as error:
        return False, f"It waits in the mailbox, as the node did not start: {error.message}"
    if allowed:
        return True, f"Started the node of {', '.join(allowed)}. agency_status gets the result."
    commands = f"`backstay agency allow me`, then `backstay agency start {local[0]}`"
    return False, f"It waits, as remote tasks are off on this machine. The user can run {commands}."


def status(client: "Client", arguments: Json) -> Json:
    if seconds := arguments.get("wait_seconds"):  # It may be longer than the client's time for a call.
        deadline = time.monotonic() + seconds + client.settings.timeout
        reply = client.transport.post("/v1/tools/agency_status", arguments, deadline)
    else:
        reply = client.send("agency_status", arguments)
    del reply["asleep"]
    return reply


def progress(client: "Client", arguments: Json) -> Json:
    policy.require_orchestrator()
    return status(client, arguments)


def route(client: "Client", arguments: Json) -> Json:
    text = arguments.get("task_description", "")
    if task_id := arguments.get("task_id"):
        task = status(client, {"task_id": task_id, "history": True})
        text += f" {task['title']} {task.get('description', '')}"
    hold = autonomy.hold(_rules(), text, approved=arguments.get("approved", False))
    return _call("orch_route", client, arguments | {"hold": hold})


def _with_holds(steps: list[Json]) -> list[Json]:
    rules = _rules()
    return [step | {"hold": autonomy.hold(rules, f"{step.get('title')} {step.get('description')}")} for step in steps]


def decompose(client: "Client", arguments: Json) -> Json:
    policy.require_orchestrator()
    goal, steps, note = arguments["task_description"], arguments.get("steps"), ""
    if not steps and (ask := client.host.ask_model):
        agents = client.call("agency_registry", {"include_stale": True})["agents"]
        skills = {skill for agent in agents if not agent["disabled"] for skill in agent["skills"][:4]}
        steps = plans.from_model(ask, goal, sorted(skills))
    elif not steps:
        steps, note = plans.from_wording(goal), "No model made this plan: it follows the wording. Or give `steps`."
    plan = _call("orch_decompose", client, arguments | {"steps": _with_holds(steps)})
    return plan | ({"note": f"{note} {plan.get('note', '')}".strip()} if note else {})


def execute_workflow(client: "Client", arguments: Json) -> Json:
    steps = plans.from_workflow(arguments["name"], arguments.get("context", {}))
    return _call("agency_execute_workflow", client, arguments | {"steps": _with_holds(steps)})


def create_proactive_task(client: "Client", arguments: Json) -> Json:
    verdict = autonomy.judge(rules := _rules(), "create_task")
    if verdict["level"] == "never":
        raise BackstayError(Code.PERMISSION_DENIED, verdict["note"])
    text = f"{arguments['title']} {arguments['description']}"
    hold = verdict["note"] if verdict["needs_person"] else autonomy.hold(rules, text)
    return {"note": verdict["note"]} | _call("agency_create_proactive_task", client, arguments | {"hold": hold})


def check_autonomy(client: "Client", arguments: Json) -> Json:
    return autonomy.judge(policy.load(arguments.get("agent") or calling_agent()), arguments["action"])


@functools.cache
def __getattr__(function: str) -> Callable[["Client", Json], Json]:
    """Every other tool of the service needs only what `_call` adds."""
    for tool in catalog.tools():
        if tool.service == "agency" and catalog.snake_case(tool.method) == function:
            return functools.partial(_call, tool.name)
    raise AttributeError(function)
