"""Runs the steps of `effect_run`."""

import time

from ...common import api
from ...common.arguments import validate
from ...common.catalog import Json
from ...common.errors import BackstayError
from ...common.files import printable
from ...core.caller import Caller
from ...effect import Effect, TaggedError, Timeout, ValidationError
from . import references
from .budget import fit
from .errors import Refused
from .operations import perform
from .plan import Step
from .settings import EffectSettings


def run(client: Caller, steps: list[Step], seconds: float) -> api.RunStepsResponse:
    deadline = time.monotonic() + seconds
    # By id and by number.
    outputs: dict[str, Json] = {}
    results: list[api.RunStepsResponseResult] = []

    def run_all() -> None:
        for number, step in enumerate(steps):
            output = _effect(client, step, _arguments(step, outputs), deadline).run()
            outputs[step.id] = outputs[str(number)] = output
            results.append({"id": step.id, "operation": step.tool.name})
            if not step.quiet:
                results[-1]["output"] = _as_shown(step, output)

    errors = []
    try:
        with client.host.workbench.running():
            Effect(run_all).timeout(seconds).run()
    except TaggedError as error:
        advice = {"message": f"{error.message} Raise `timeout_ms`."} if isinstance(error, Timeout) else {}
        failed = steps[min(len(results), len(steps) - 1)]
        errors.append(error.to_json() | advice | {"step": failed.id, "operation": failed.tool.name})
    fit([*errors, *results])
    return {"success": not errors, "steps_completed": len(results), "errors": errors, "results": results}


def _as_shown(step: Step, output: Json) -> Json:
    return {"content": printable(output["content"])} if step.tool.name == "read_file" else output


def _effect(client: Caller, step: Step, arguments: Json, deadline: float) -> Effect[Json, TaggedError]:
    once: Effect[Json, TaggedError] = Effect(lambda: perform(client, step.tool.name, arguments, deadline))
    settings = EffectSettings.load()
    delays = settings.retry_delay_ms / 1000, settings.retry_max_delay_ms / 1000
    return once.retry(step.retries, *delays, when=lambda error: not isinstance(error, Refused | ValidationError))


def _arguments(step: Step, outputs: dict[str, Json]) -> Json:
    try:
        if step.tool.name == "shell":
            return {"command": references.filled_command(validate(step.tool, step.params)["command"], outputs)}
        params = references.filled(step.params, outputs)
        arguments = validate(step.tool, params)
        if step.tool.name == "write_file" and isinstance(params["content"], str):
            # Validation would replace the bytes that a `read_file` step could not decode, and a copy must keep them.
            arguments["content"] = params["content"]
        return arguments
    except BackstayError as error:
        raise ValidationError(error.message) from None
