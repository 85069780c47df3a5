"""What a step can do: one of the built-in operations, or a Backstay tool."""

import time

from ...common import catalog
from ...common.catalog import Json, Tool
from ...common.errors import BackstayError, Code
from ...core.caller import Caller
from ...effect import Effect, checkpoint
from . import validation
from .errors import FileError, ShellError, ToolError

_TEXT = {"type": "string"}


def _built_in(name: str, description: str, required: Json, optional: Json | None = None) -> Tool:
    """As a Tool, so that its arguments are checked like any tool's."""
    schema = {"type": "object", "properties": required | (optional or {}), "required": list(required)}
    changes = name in ("shell", "write_file", "delegate")
    model = catalog.find("effect_inspect")
    return model._replace(name=name, description=description, input_schema=schema, needs_approval=changes)


BUILT_IN = {
    tool.name: tool
    for tool in (
        _built_in("read_file", "Read a whole text file. Gives `content`.", {"path": _TEXT}),
        _built_in("write_file", "Create or replace a file. Gives `path`.", {"path": _TEXT, "content": _TEXT}),
        _built_in("shell", "Run a command; it fails unless that exits with 0. Gives `output`.", {"command": _TEXT}),
        _built_in(
            "validate",
            "Fail unless `data` is of `schema_type` and fits the JSON Schema `schema`. Gives `valid`.",
            {"data": {}},
            {"schema_type": _TEXT | {"enum": validation.SCHEMA_TYPES}, "schema": {"type": "object"}},
        ),
        _built_in("delegate", "Have a subagent do a task. Gives `summary`.", {"goal": _TEXT}, {"context": _TEXT}),
    )
}


def perform(client: Caller, operation: str, arguments: Json, deadline: float) -> Json:
    # A little over the deadline, so that the chain's own Timeout comes first.
    seconds = max(0.0, deadline - time.monotonic()) + 1
    try:
        if operation in BUILT_IN:
            return _perform_built_in(client, operation, arguments, seconds)
        return Effect.attempt(lambda: _call(client, operation, arguments, seconds)).run()
    except BackstayError as error:
        raise ToolError(error.message, code=error.code) from None
    except OSError as error:
        raise FileError(f"{operation} failed: {error}.") from None


def _call(client: Caller, name: str, arguments: Json, seconds: float) -> Json:
    try:
        return client.call(name, arguments, timeout=seconds)
    except BackstayError as error:
        raise ToolError(error.message, code=error.code) from None


def _perform_built_in(client: Caller, operation: str, arguments: Json, seconds: float) -> Json:
    bench = client.host.workbench
    match operation:
        case "read_file":
            return {"content": bench.read_file(client.cwd, arguments["path"])}
        case "write_file":
            bench.write_file(client.cwd, arguments["path"], arguments["content"])
            return {"path": arguments["path"]}
        case "shell":
            output, exit_code = bench.shell(client.cwd, arguments["command"], seconds)
            if exit_code:
                checkpoint()
                raise ShellError(f"The command exited with {exit_code}.", exit_code=exit_code, output=output.rstrip())
            return {"output": output.rstrip("\r\n"), "exit_code": 0}
        case "validate":
            validation.validate(arguments["data"], arguments.get("schema_type", ""), arguments.get("schema", {}))
            return {"valid": True}
        case _:
            return {"summary": bench.delegate(arguments["goal"], arguments.get("context", ""))}


def require_usable(client: Caller, operation: str, arguments: Json) -> None:
    """Refuse what this host does not allow, and what is wrong in a way that no schema says."""
    if reason := client.host.workbench.why_not(operation):
        raise BackstayError(Code.PERMISSION_DENIED, reason)
    for name in ("path", "command", "goal"):
        if isinstance(text := arguments.get(name), str) and (not text.strip() or "\0" in text):
            raise BackstayError(Code.INVALID_ARGUMENT, f"`{name}` must not be empty or hold a NUL character.")
    if operation == "validate" and not arguments.keys() & {"schema_type", "schema"}:
        raise BackstayError(Code.INVALID_ARGUMENT, "validate needs `schema_type`, `schema` or both.")
