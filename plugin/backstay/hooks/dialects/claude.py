"""Claude Code. A failed command fires another hook, which can add to its output but not replace it."""

from ...common.clipping import keep_ends
from ...core.events import CommandFinished, CommandRan, Event, FilesEdited, FilesRead, Reply
from .. import claude_format
from ..dialect import Heard, Hook, Payload

# Each editing tool, and its argument that names the file.
_EDITORS = {"Edit": "file_path", "MultiEdit": "file_path", "Write": "file_path", "NotebookEdit": "notebook_path"}
_OUR_EDITORS = ("mcp__backstay__edit_symbol", "mcp__plugin_backstay_backstay__edit_symbol")
_SHELLS = ("Bash", "PowerShell")
HOOKS = claude_format.SHARED_HOOKS | {
    "PostToolUse": Hook(claude_format.AFTER_TOOL_SECONDS, tools="|".join([*_SHELLS, *_EDITORS, "Read", *_OUR_EDITORS])),
    "PostToolUseFailure": Hook(claude_format.AFTER_TOOL_SECONDS, tools="|".join(_SHELLS)),
}
# Claude Code moves longer output, and longer context, to a file, and shows only its start.
_INLINE_CHARS, _CONTEXT_CHARS = 29_000, 9_900


def read(payload: Payload) -> Heard:
    # Cursor runs these hooks too, with events of its own. It gets Backstay through `backstay connect cursor`.
    if "cursor_version" in payload:
        return Heard([], 0, "", "")
    return claude_format.read(payload, HOOKS, _after_tool)


def _after_tool(payload: Payload) -> list[Event]:
    tool, given = payload["tool_name"], payload["tool_input"]
    if tool in _EDITORS:
        return [FilesEdited([given[_EDITORS[tool]]])]
    if tool == "Read":
        return [FilesRead([given["file_path"]])]
    if tool not in _SHELLS:
        return []
    if payload["hook_event_name"] == "PostToolUseFailure":
        error = str(payload.get("error"))
        # Any other error, such as a refusal or a timeout, is not the command's own.
        first, _, output = error.partition("\n")
        code = first.removeprefix("Exit code ")
        ran = [CommandRan(given["command"], int(code), output)] if code.isdecimal() else []
        return [*ran, FilesEdited(shown=error)]
    if (response := payload["tool_response"]).get("isImage"):
        return [FilesEdited()]
    output, file = response.get("stdout") or "", response.get("persistedOutputPath") or ""
    has_ended = not (response.get("interrupted") or response.get("backgroundTaskId"))
    ran = [CommandRan(given["command"], 0, f"{output}\n{response.get('stderr') or ''}")] if has_ended else []
    return [
        CommandFinished(given["command"], 0, output, file=file, room=_INLINE_CHARS),
        *ran,
        FilesEdited(shown=output),
    ]


def write(payload: Payload, reply: Reply) -> Payload:
    # It would show a blocked Stop as a hook's error. Context keeps the turn going as well.
    reply = Reply(
        context=keep_ends(reply.objection or reply.context, _CONTEXT_CHARS), output=reply.output, notice=reply.notice
    )
    if not reply.output:
        return claude_format.write(payload, reply)
    # A replacement counts only if it has the shape of the original.
    rest = {name: value for name, value in payload["tool_response"].items() if not name.startswith("persistedOutput")}
    return claude_format.write(payload, reply, rest | {"stdout": reply.output})
