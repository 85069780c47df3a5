"""Hermes as a host. Steps go through its own tools, so that its approvals, its sandbox and other plugins apply."""

import contextlib
import json
import math
import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..common.catalog import Json
from ..effect import NotFoundError, checkpoint, embedded, on_interrupt
from ..features.chains.errors import DelegationError, FileError, Refused
from . import internals
from .support import why_off

if TYPE_CHECKING:
    from ..client import Client

# For each built-in operation, Hermes's tool and the pieces of `support` that it needs.
_OPERATIONS = {
    "shell": ("terminal", ["shell and file steps"]),
    "read_file": ("read_file", ["shell and file steps", "read_file step"]),
    "write_file": ("write_file", ["shell and file steps"]),
    "delegate": ("delegate_task", ["delegate step"]),
}
# The most that Hermes's tools accept.
_MOST_LINES = 2000
_LONGEST_COMMAND_SECONDS = 600
_LINE_NUMBER = re.compile(r"^ *\d+\|", re.MULTILINE)
_CUT_LINE = re.compile(r"^.{500,}\.\.\. \[truncated\]$", re.MULTILINE)


class Tools:
    """The workbench of a chain."""

    def __init__(self, client: "Client", task_id: str | None) -> None:
        self._ids = {"task_id": task_id or "", "session_id": client.conversation}
        self._agent = internals.acting_agent()

    def running(self) -> contextlib.AbstractContextManager[None]:
        carry, is_interrupted = internals.CARRY_CONTEXT.find(), internals.IS_INTERRUPTED.find()
        if not (carry and is_interrupted):  # Then nothing that needs them is allowed.
            return contextlib.nullcontext()
        # On a thread without this context, Hermes would not ask the user before a dangerous command.
        return embedded(carry, is_interrupted)

    def why_not(self, operation: str) -> str:
        if operation not in _OPERATIONS:
            return ""
        tool, pieces = _OPERATIONS[operation]
        for piece in pieces:
            if reason := why_off(piece):
                return reason
        if tool not in (internals.GRANTED_TOOLS.of(self._agent) or ()):
            return f"{operation} uses Hermes's tool `{tool}`, which this conversation has not been given."
        return ""

    def why_not_edit(self, content: bytes) -> str:
        if content.decode(errors="ignore").encode() != content:
            return "Hermes writes only UTF-8, and the file is saved in another encoding."
        return self.why_not("write_file")

    def _call(self, tool: str, arguments: Json) -> Json:
        """As the model's own call: `dispatch_tool` would skip other plugins' hooks."""
        with _interruptible():
            text = internals.CALL_TOOL(tool, arguments, **self._ids)
        # Another plugin may have added words of its own.
        return dict(json.JSONDecoder().raw_decode(text)[0])

    def shell(self, folder: Path, command: str, seconds: float) -> tuple[str, int]:
        reply = self._call(
            "terminal", {"command": command, "timeout": min(math.ceil(seconds), _LONGEST_COMMAND_SECONDS)}
        )
        if reply.get("exit_code", -1) == -1 and reply.get("error"):
            raise Refused(reply["error"])
        if reply.get("status") == "pending_approval":
            raise Refused("The command waits for the user's approval; run it with `terminal`.")
        return reply["output"] or reply.get("error") or "", reply["exit_code"]

    def read_file(self, folder: Path, path: str) -> str:
        with _unseen_by_model(self._ids["task_id"] or "default"):
            reply = self._call("read_file", {"path": path, "limit": _MOST_LINES})
        if error := reply.get("error"):
            raise (NotFoundError if "not found" in error.lower() else _file_failure(reply))(error)
        if reply.get("truncated") or reply.get("is_binary") or _CUT_LINE.search(reply["content"]):
            raise FileError(f"Hermes cannot read all of {path} at once; use its own `read_file` for a part.")
        return _LINE_NUMBER.sub("", reply["content"])

    def write_file(self, folder: Path, path: str, content: str) -> None:
        reply = self._call("write_file", {"path": path, "content": content})
        if error := reply.get("error"):
            raise _file_failure(reply)(error)

    def delegate(self, goal: str, context: str) -> str:
        """Hermes's loop makes this call itself, and in the background; a step needs the answer."""
        arguments = {"goal": goal, "context": context}
        if reason := internals.VETO("delegate_task", arguments, **self._ids):
            raise Refused(reason)
        others = list(internals.SUBAGENTS.of(self._agent))

        def interrupt_ours() -> None:
            for child in list(internals.SUBAGENTS.of(self._agent)):
                if child not in others:
                    internals.INTERRUPT_AGENT.of(child)()

        with on_interrupt(interrupt_ours):
            reply = json.loads(internals.DELEGATE(**arguments, parent_agent=self._agent))
        result = (reply.get("results") or [reply])[0]
        if result.get("status") != "completed":
            checkpoint()
            raise DelegationError(str(result.get("error") or f"The subagent ended as {result.get('status')}."))
        return str(result["summary"])


@contextlib.contextmanager
def _unseen_by_model(task_id: str) -> Iterator[None]:
    """Hermes answers a second read with "unchanged", but a step needs the text and the model may not see it."""
    if programmatic := internals.PROGRAMMATIC_READ.find():
        with programmatic():
            yield
        return
    internals.FORGET_READS(task_id)
    try:
        yield
    finally:
        internals.FORGET_READS(task_id)


def _file_failure(reply: Json) -> type[Refused | FileError]:
    """A guard or a veto answers with nothing but its reason."""
    return Refused if reply.keys() == {"error"} or "denied" in reply["error"].lower() else FileError


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    thread = threading.get_ident()
    try:
        with on_interrupt(lambda: internals.SET_INTERRUPT(True, thread)):
            yield
    finally:
        # A later thread may get the same id.
        internals.SET_INTERRUPT(False, thread)
