"""OpenCode, whose hooks are JavaScript. `backstay_cli/hosts/opencode.js` passes them on under these names."""

from ...core import edits_by_name
from ...core.events import (
    AgentAnswered,
    CommandFinished,
    CommandRan,
    ConversationStarted,
    Event,
    FilesEdited,
    FilesRead,
    Reply,
    TurnEnding,
)
from ...core.messages import paths_in_patch
from .. import claude_format
from ..dialect import Heard, Hook, Payload, as_prompt, known_event, prompt_events

HOOKS = {"prompt": Hook(5), "tool": Hook(claude_format.AFTER_TOOL_SECONDS), "idle": Hook(claude_format.STOP_SECONDS)}


def read(payload: Payload) -> Heard:
    name = known_event(payload, "event", HOOKS)
    return Heard(_events(name, payload), HOOKS[name].seconds, payload["session"], payload["cwd"], payload["agent"])


def _events(name: str, payload: Payload) -> list[Event]:
    if name == "idle":
        return [TurnEnding(), AgentAnswered([{"role": "assistant", "content": payload["text"]}])]
    if name == "prompt":
        # It takes no context as a conversation starts, so the start is told with its first prompt.
        start = ConversationStarted(was_reset=payload["was_compacted"], prompt=payload["text"])
        starts = payload["is_first"] or payload["was_compacted"]
        return [
            *([start] if starts else []),
            *prompt_events(payload["text"], came_with_start=starts, turn=payload["turn"]),
        ]
    given, output = payload["arguments"], payload["output"]
    if payload["tool"].endswith(edits_by_name.TOOL):
        return edits_by_name.edited_by_name(output)
    if payload["tool"] == "read":
        return [FilesRead([given["filePath"]])]
    if payload["tool"] != "bash":
        paths = [given["filePath"]] if "filePath" in given else paths_in_patch(given.get("patchText", ""))
        return [FilesEdited(paths, shown=output)]
    if (exit_code := payload.get("exit_code")) is None:  # It was stopped.
        return [FilesEdited(shown=output)]
    return [
        CommandFinished(given["command"], exit_code, output, file=payload.get("file", "")),
        CommandRan(given["command"], exit_code, output),
        FilesEdited(shown=output),
    ]


def write(payload: Payload, reply: Reply) -> Payload:
    fields = vars(reply) | {"objection": as_prompt(reply.objection)}
    # OpenCode itself shows the model no exit code.
    if reply.output and payload["exit_code"]:
        fields["output"] += f"\nThe command exited with code {payload['exit_code']}."
    return {name: text for name, text in fields.items() if text}
