"""Distils the output of Claude Code's Bash tool.

Claude Code ignores a replacement when the command failed. Codex drops the exit code with one, so it gets none.
"""

from ...common.distilled import SHORT_CHARS
from ..event import Event, Reply

# Claude Code moves longer output to a file, and shows only its start.
_INLINE_CHARS = 29_000


def post_tool_use(event: Event) -> Reply | None:
    if event.host != "claude" or event.payload.get("tool_name") != "Bash":
        return None
    response = event.payload["tool_response"]
    if len(output := response.get("stdout", "")) < SHORT_CHARS or response.get("isImage"):
        return None
    from ...omni import capture, options, transparent

    if not (chosen := options.load()).enable_transform_terminal_output:
        return None
    if path := response.get("persistedOutputPath"):
        with open(path, "rb") as file:
            output = capture.read_output(file, chosen.max_input_chars)
    command = event.payload["tool_input"]["command"]
    text = transparent.distilled(output, command, 0, event.session_id, budget=_INLINE_CHARS)
    rest = {name: value for name, value in response.items() if not name.startswith("persistedOutput")}
    return Reply(tool_output=rest | {"stdout": text}) if text else None
