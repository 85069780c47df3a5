"""Cline. A hook can only add context, so nothing holds the agent back at the end of a task."""

from ...core.events import ConversationStarted, Event, FilesEdited, Reply
from .. import claude_format
from ..dialect import Heard, Hook, Payload, prompt_events

HOOKS = {"TaskStart": Hook(5), "UserPromptSubmit": Hook(5), "PostToolUse": Hook(claude_format.AFTER_TOOL_SECONDS)}
# The editor's extension and the command line have different tools.
_MAY_EDIT = ("write_to_file", "replace_in_file", "apply_patch", "execute_command", "editor", "run_commands")


def read(payload: Payload) -> Heard:
    """`hookName` differs between the two as well, but each has the event's details under the same key."""
    events: list[Event]
    if used := payload.get("postToolUse"):
        name, path = "PostToolUse", used["parameters"].get("path")
        edit = FilesEdited([path] if path else [], shown=str(used.get("result")))
        events = [edit] if used["toolName"] in _MAY_EDIT else []
    elif said := payload.get("userPromptSubmit"):
        name, events = "UserPromptSubmit", prompt_events(said["prompt"])
    elif "taskStart" in payload:
        name, events = "TaskStart", [ConversationStarted()]
    else:
        raise ValueError(f"the hook must be one of {', '.join(HOOKS)}")
    return Heard(events, HOOKS[name].seconds, str(payload["taskId"]), next(iter(payload["workspaceRoots"]), ""))


def write(payload: Payload, reply: Reply) -> Payload:
    return {"cancel": False, "contextModification": reply.context}
