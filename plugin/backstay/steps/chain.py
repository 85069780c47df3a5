"""Runs the steps of `effect_run`."""

import time
from typing import TYPE_CHECKING

from ..common.arguments import validate
from ..common.catalog import Json
from ..common.errors import BackstayError
from ..effect import Effect, TaggedError, Timeout, ValidationError
from . import references
from .budget import fit
from .errors import Refused
from .operations import perform
from .plan import Step
from .settings import EffectSettings

if TYPE_CHECKING:
    from ..client import Client


def run(client: "Client", steps: list[Step], seconds: float) -> Json:
    deadline = time.monotonic() + seconds
    # By id and by number.
    outputs: dict[str, Json] = {}
    results: list[Json] = []

    def run_all() -> None:
        for number, step in enumerate(steps):
            output = _effect(client, step, _arguments(step, outputs), deadline).run()
            outputs[step.id] = outputs[str(number)] = output
            results.append({"id": step.id, "operation": step.tool.name} | ({} if step.quiet else {"output": output}))

    errors = []
    try:
        with client.host.running():
            Effect(run_all).timeout(seconds).run()
    except TaggedError as error:
        advice = {"message": f"{error.message} Raise `timeout_ms`."} if isinstance(error, Timeout) else {}
        failed = steps[min(len(results), len(steps) - 1)]
        errors.append(error.to_json() | advice | {"step": failed.id, "operation": failed.tool.name})
    fit([*errors, *results])
    return {"success": not errors, "steps_completed": len(results), "errors": errors, "results": results}


def _effect(client: "Client", step: Step, arguments: Json, deadline: float) -> Effect[Json, TaggedError]:
    once: Effect[Json, TaggedError] = Effect(lambda: perform(client, step.tool.name, arguments, deadline))
    settings = EffectSettings.load()
    delays = settings.retry_delay_ms / 1000, settings.retry_max_delay_ms / 1000
    return once.retry(step.retries, *delays, when=lambda error: not isinstance(error, Refused | ValidationError))


def _arguments(step: Step, outputs: dict[str, Json]) -> Json:
    try:
        if step.tool.name == "shell":
            return {"command": references.filled_command(validate(step.tool, step.params)["command"], outputs)}
        return validate(step.tool, references.filled(step.params, outputs))
    except BackstayError as error:
        raise ValidationError(error.message) from None
