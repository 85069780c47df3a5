"""Claude Code. A failed command fires another hook, which cannot replace its output, so only successes come here."""

from ...core.events import CommandFinished, Event, FilesEdited, Reply
from .. import claude_format
from ..dialect import Heard, Hook, Payload

# The editing tools fire no hook while no feature listens for edits, as each hook costs a process.
HOOKS = claude_format.SHARED_HOOKS | {"PostToolUse": Hook(claude_format.AFTER_TOOL_SECONDS, tools="Bash")}
# Each editing tool, and its argument that names the file.
_EDITORS = {"Edit": "file_path", "MultiEdit": "file_path", "Write": "file_path", "NotebookEdit": "notebook_path"}
# Claude Code moves longer output to a file, and shows only its start.
_INLINE_CHARS = 29_000


def read(payload: Payload) -> Heard:
    return claude_format.read(payload, HOOKS, _after_tool)


def _after_tool(payload: Payload) -> list[Event]:
    tool, given, response = payload["tool_name"], payload["tool_input"], payload["tool_response"]
    if tool in _EDITORS:
        return [FilesEdited([given[_EDITORS[tool]]])]
    if tool != "Bash" or response.get("isImage"):
        return []
    output, file = response.get("stdout") or "", response.get("persistedOutputPath") or ""
    return [CommandFinished(given["command"], 0, output, file=file, room=_INLINE_CHARS)]


def write(payload: Payload, reply: Reply) -> Payload:
    if not reply.output:
        return claude_format.write(payload, reply)
    # A replacement counts only if it has the shape of the original.
    rest = {name: value for name, value in payload["tool_response"].items() if not name.startswith("persistedOutput")}
    return claude_format.write(payload, reply, rest | {"stdout": reply.output})
