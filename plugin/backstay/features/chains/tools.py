"""`effect_run`, `effect_scope`, `effect_service` and `effect_inspect`."""

import functools
import time
from typing import cast

from ...common import api, catalog
from ...common.errors import BackstayError, Code
from ...core.caller import Caller
from ...effect import Container, Effect, Interrupted, TaggedError
from ...effect.fibers import cancel
from . import chain
from .budget import fit
from .conversation import MOST_SERVICES, Conversation, Job, conversation
from .operations import BUILT_IN, perform, require_usable
from .plan import operation_named, planned
from .settings import EffectSettings

_LONGEST_NAME = 200


def run(client: Caller, arguments: api.RunStepsRequest) -> api.RunStepsResponse:
    steps = planned(client, arguments["steps"], arguments.get("indirect", False))
    return chain.run(client, steps, client.seconds_left(arguments["timeout_ms"] / 1000))


def scope(client: Caller, arguments: api.FibersRequest) -> api.FibersResponse:
    state, action = conversation(client.conversation), arguments["action"]
    with client.host.workbench.running():
        if action == "fork":
            jobs = _fork(client, state, arguments.get("operations", []))
        else:
            jobs = state.named(arguments.get("fiber_id", ""))
        if action == "cancel":
            cancel([job.fiber for job in jobs])
        if action == "join":
            _wait_for(jobs, client.seconds_left(arguments["timeout_ms"] / 1000))
    fibers = [job.outcome() if action in ("join", "status") else job.summary() for job in jobs]
    fit([fiber.get("error", fiber) for fiber in fibers])
    return {"success": action != "join" or all(fiber["status"] == "succeeded" for fiber in fibers), "fibers": fibers}


def _fork(client: Caller, state: Conversation, operations: list[api.FibersRequestJob]) -> list[Job]:
    if not operations:
        raise BackstayError(Code.INVALID_ARGUMENT, "fork needs `operations`, each with a `command`.")
    for operation in operations:
        require_usable(client, "shell", dict(operation))
    seconds = EffectSettings.load().effect_fiber_timeout
    command = functools.partial(perform, client, "shell", deadline=time.monotonic() + seconds)
    return state.fork(
        [(job.get("name", ""), Effect(functools.partial(command, dict(job))).timeout(seconds)) for job in operations]
    )


def _wait_for(jobs: list[Job], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    try:
        for job in jobs:
            job.fiber.wait(deadline - time.monotonic())
    except Interrupted:  # The user wants the agent back; the jobs go on.
        return


def service(client: Caller, arguments: api.ServiceGraphRequest) -> api.ServiceGraphResponse:
    state, action, name = conversation(client.conversation), arguments["action"], arguments.get("name", "").strip()
    if action in ("register", "resolve") and not 0 < len(name) <= _LONGEST_NAME:
        raise BackstayError(Code.INVALID_ARGUMENT, f"{action} needs a `name` of up to {_LONGEST_NAME} characters.")
    try:
        if action == "register":
            _register(state, name, arguments.get("description", ""), arguments.get("deps", []))
        if action == "reset":
            state.services = Container()
        names = state.services.order(name) if action == "resolve" else state.services.dependencies
    except TaggedError as error:
        return {"success": False, "errors": [error.to_json()], "services": []}
    return {
        "success": True,
        "errors": [],
        "services": list(map(state.service, [name] if action == "register" else names)),
    }


def _register(state: Conversation, name: str, description: str, deps: list[str]) -> None:
    if len({name, *deps, *state.services.dependencies}) > MOST_SERVICES:
        raise BackstayError(Code.TOO_LARGE, f"A conversation may name {MOST_SERVICES:,} services; `reset` removes all.")
    state.services.register(name, lambda *_: description, [dependency.strip() for dependency in deps])
    state.descriptions[name] = description


def inspect(client: Caller, arguments: api.InspectEffectsRequest) -> api.InspectEffectsResponse:
    state, target = conversation(client.conversation), arguments.get("target", "").strip()
    overview: api.InspectEffectsResponse = {
        "operations": {name: client.host.workbench.why_not(name) or op.description for name, op in BUILT_IN.items()},
        "services": list(map(state.service, state.services.dependencies)),
        "fibers": [job.summary() for job in state.jobs],
        "errors": {tag: kind.__doc__ or "" for tag, kind in TaggedError.kinds.items()},
    }
    if target in ("", "all"):
        return overview
    if target in overview:
        return cast(api.InspectEffectsResponse, {name: part for name, part in overview.items() if name == target})
    if target == "tools":
        offered = catalog.listed("all", client.settings.exclude_tools)
        names = [tool.name for tool in offered if not tool.needs_approval]
        return {"operations": overview["operations"], "tools": sorted(set(names) - {"effect_run", "backstay_call"})}
    if target in state.services.dependencies:
        return {"services": [state.service(target)]}
    if target in BUILT_IN or target in catalog.by_name():
        return {"operation": operation_named(client, target).summary()}
    advice = "Name a service or an operation, or one of: services, fibers, tools, errors."
    raise BackstayError(Code.NOT_FOUND, f"There is nothing named {target[:80]!r}. {advice}")


TOOLS = dict(
    [
        api.EFFECT_RUN.answered_by(run),
        api.EFFECT_SCOPE.answered_by(scope),
        api.EFFECT_SERVICE.answered_by(service),
        api.EFFECT_INSPECT.answered_by(inspect),
    ]
)
