"""Distils what the terminal prints, and adds `/omni` and `omni_cmd`."""

import functools
import json
import shlex
from collections.abc import Callable
from typing import Any

from ...common import catalog
from ...common.arguments import validate
from ...common.catalog import Json
from ...common.distilled import hash_in
from ...common.errors import BackstayError, Code
from ...common.render import for_model, for_person
from ...omni import options
from ..agent import Agent

_USAGE = "status|stats [today|week|month|session]|doctor [--fix]|config-path|reset-config"


def register(ctx: Any, agent: Agent) -> None:
    description = "The terminal output distiller"
    ctx.register_command("omni", functools.partial(_slash, agent), description=description, args_hint=_USAGE)
    # Middleware nests with that of other plugins, whereas only one plugin's answer to the hook is used.
    if hasattr(ctx, "register_middleware"):
        ctx.register_middleware("tool_execution", _around_tool)
    else:
        ctx.register_hook("transform_terminal_output", _transform)
    for tool in options.offered([]):
        schema = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
        ctx.register_tool(tool.name, "backstay", schema, functools.partial(_run_in_terminal, ctx))


def _distilled(output: str, command: str, exit_code: int, session: str = "") -> str | None:
    # Imported late, so that loading the plugin stays quick.
    from ...omni.transparent import distilled

    return distilled(output, command, exit_code, session)


def _transform(command: str = "", output: str = "", returncode: int = 0, **_: Any) -> str | None:
    is_on = options.load().enable_transform_terminal_output
    return _distilled(output, command, returncode) if is_on else None


def _around_tool(tool_name: str, args: Json, next_call: Callable[[Json], Any], session_id: str = "", **_: Any) -> Any:
    result = next_call(args)
    if tool_name != "terminal" or not options.load().enable_transform_terminal_output:
        return result
    try:
        reply = json.loads(result)
        text = _distilled(reply["output"], args["command"], reply["exit_code"], session_id)
    except (ValueError, TypeError, KeyError):  # A refusal, or the start of a background process.
        return result
    return json.dumps(reply | {"output": text}, ensure_ascii=False) if text else result


def _run_in_terminal(ctx: Any, given: Any, task_id: str | None = None, session_id: str = "", **_: Any) -> str:
    """Hermes's own terminal runs the command, so that its approvals and its sandbox apply."""
    from ...omni import shell
    from ..host import veto

    chosen = options.load()
    try:
        shell.require_enabled(chosen)
        arguments = validate(catalog.find("omni_cmd"), given)
    except BackstayError as error:
        return for_model(error.to_json())
    if reason := veto("terminal", {"command": arguments["command"]}, task_id=task_id or "", session_id=session_id):
        return for_model(BackstayError(Code.PERMISSION_DENIED, reason).to_json())
    # In a subshell, the terminal keeps its own folder and variables.
    steps = [f"unset {shlex.join(sorted(names))}"] if (names := shell.unwanted_variables(chosen)) else []
    steps += [f"cd -- {shlex.quote(folder)} || exit"] if (folder := arguments.get("cwd")) else []
    script = "\n".join(["(", *steps, arguments["command"], ")"])
    request = {"command": script, "timeout": arguments.get("timeout_seconds", chosen.timeout_seconds)}
    reply = json.loads(ctx.dispatch_tool("terminal", request, task_id=task_id, session_id=session_id))
    output = reply.pop("output", "")
    text = _distilled(output, arguments["command"], reply.get("exit_code") or 0, session_id) or output
    return for_model({"text": text, "hash": hash_in(text)} | {k: v for k, v in reply.items() if v is not None})


def _slash(agent: Agent, line: str) -> str:
    try:
        match line.lower().split():
            case [] | ["status"]:
                return for_person(agent.client().call("omni_status"))
            case ["stats", *period] if len(period) < 2:
                return for_person(agent.client().call("omni_stats", {"period": "".join(period)}))
            case ["doctor", *flags] if flags in ([], ["--fix"]):
                return for_person(agent.client().call("omni_doctor", {"fix": bool(flags)}))
            case ["config-path"]:
                return str(options.config_path())
            case ["reset-config"]:
                return options.rewrite({})
    except (BackstayError, OSError) as error:
        return str(error)
    return f"Usage: /omni {_USAGE}"
