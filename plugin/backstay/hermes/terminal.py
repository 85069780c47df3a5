"""`omni_cmd` in Hermes. Hermes's own terminal runs the command, so that its approvals and its sandbox apply."""

import json
import shlex
from typing import TYPE_CHECKING, Any

from ..common import catalog
from ..common.arguments import validate
from ..common.distilled import hash_in
from ..common.errors import BackstayError, Code
from ..common.render import for_model
from ..features.omni import options, shell, transparent
from ..quiet import QuietClient
from . import internals
from .support import why_off

if TYPE_CHECKING:
    from .context import Context


def run(ctx: "Context", given: Any, task_id: str | None, session_id: str) -> str:
    chosen = options.load()
    try:
        shell.require_enabled(chosen)
        arguments = validate(catalog.find("omni_cmd"), given)
    except BackstayError as error:
        return for_model(error.to_json())
    if reason := why_off("omni_cmd tool"):
        return for_model(BackstayError(Code.FAILED_PRECONDITION, f"{reason} Use `terminal`.").to_json())
    # `dispatch_tool` does not ask other plugins whether they forbid the call.
    ids = {"task_id": task_id or "", "session_id": session_id}
    if reason := internals.VETO("terminal", {"command": arguments["command"]}, **ids):
        return for_model(BackstayError(Code.PERMISSION_DENIED, reason).to_json())
    # In a subshell, the terminal keeps its own folder and variables.
    steps = []
    if names := shlex.join(sorted(shell.unwanted_variables(chosen))):
        # Bash will not unset SHELLOPTS, and says so; but it can keep that from its children.
        steps.append(f"export -n {names}; unset {names} 2>/dev/null")
    if folder := arguments.get("cwd"):
        steps.append(f"cd -- {shlex.quote(folder)} || exit")
    script = "\n".join(["(", *steps, arguments["command"], ")"])
    request = {"command": script, "timeout": arguments.get("timeout_seconds", chosen.timeout_seconds)}
    reply = json.loads(ctx.dispatch_tool("terminal", request, task_id=task_id, session_id=session_id))
    output = reply.pop("output", "")
    with QuietClient() as client:
        text = transparent.distilled(client, output, arguments["command"], reply.get("exit_code") or 0, session_id)
    text = text or output
    return for_model({"text": text, "hash": hash_in(text)} | {k: v for k, v in reply.items() if v is not None})
