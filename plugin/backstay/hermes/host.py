"""Hermes as a host. Steps go through its own tools, so that its approvals, its sandbox and other plugins apply."""

import contextlib
import functools
import json
import math
import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..common import api
from ..common.catalog import Json
from ..core.host import Host
from ..effect import NotFoundError, checkpoint, embedded, on_interrupt
from ..features.chains.errors import DelegationError, FileError, Refused
from . import models
from .support import why_off

if TYPE_CHECKING:
    from ..client import Client

_OWN_TOOLS = {"shell": "terminal", "read_file": "read_file", "write_file": "write_file", "delegate": "delegate_task"}
# The most that Hermes's tools accept.
_MOST_LINES = 2000
_LONGEST_COMMAND_SECONDS = 600
_LINE_NUMBER = re.compile(r"^ *\d+\|", re.MULTILINE)
_CUT_LINE = re.compile(r"^.{500,}\.\.\. \[truncated\]$", re.MULTILINE)


def interactive_cli() -> Any:
    """Hermes's classic CLI, if that is what runs."""
    try:
        from hermes_cli.plugins import get_plugin_manager
    except ImportError:
        return None
    return getattr(get_plugin_manager(), "_cli_ref", None)


def veto(tool: str, arguments: Json, **ids: str) -> str | None:
    """Why another plugin forbids a call. Hermes's `dispatch_tool` does not ask them."""
    from hermes_cli.plugins import resolve_pre_tool_block

    reason: str | None = resolve_pre_tool_block(tool, arguments, **ids)
    return reason


def _acting_agent() -> Any:
    """Hermes does not tell a tool which agent calls it, but leaves that agent's callback on the thread."""
    try:
        from tools.environments.base import _get_activity_callback
    except ImportError:
        return None
    return getattr(_get_activity_callback(), "__self__", None)


def host_for(ctx: Any, client: "Client", task_id: str | None) -> Host:
    return Host(Tools(client, task_id), functools.partial(models.ask, ctx), models.for_recall, Steering(client))


class Tools:
    """The workbench of a chain."""

    def __init__(self, client: "Client", task_id: str | None) -> None:
        self._ids = {"task_id": task_id or "", "session_id": client.conversation}
        self._agent: Any = _acting_agent() or getattr(interactive_cli(), "agent", None)

    def running(self) -> contextlib.AbstractContextManager[None]:
        try:
            from tools.interrupt import is_interrupted
            from tools.thread_context import propagate_context_to_thread
        except ImportError:  # Then nothing that needs them is allowed.
            return contextlib.nullcontext()
        # On a thread without this context, Hermes would not ask the user before a dangerous command.
        return embedded(propagate_context_to_thread, is_interrupted)

    def why_not(self, operation: str) -> str:
        if not (tool := _OWN_TOOLS.get(operation)):
            return ""
        if reason := why_off("delegate step" if operation == "delegate" else "shell and file steps"):
            return reason
        if tool not in getattr(self._agent, "valid_tool_names", ()):
            return f"{operation} uses Hermes's tool `{tool}`, which this conversation has not been given."
        return ""

    def _call(self, tool: str, arguments: Json) -> Json:
        """As the model's own call: `dispatch_tool` would skip other plugins' hooks."""
        from model_tools import handle_function_call

        with _interruptible():
            text = handle_function_call(tool, arguments, **self._ids)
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
        from tools.file_tools import reset_file_dedup

        # Hermes answers a second read with "unchanged", but the step needs the text and the model may not see it.
        reset_file_dedup(task := self._ids["task_id"] or "default")
        reply = self._call("read_file", {"path": path, "limit": _MOST_LINES})
        reset_file_dedup(task)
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
        from tools.delegate_tool import delegate_task

        arguments = {"goal": goal, "context": context}
        if reason := veto("delegate_task", arguments, **self._ids):
            raise Refused(reason)
        others = list(self._agent._active_children)
        with on_interrupt(lambda: [child.interrupt() for child in self._agent._active_children if child not in others]):
            reply = json.loads(delegate_task(**arguments, parent_agent=self._agent))
        result = (reply.get("results") or [reply])[0]
        if result.get("status") != "completed":
            checkpoint()
            raise DelegationError(str(result.get("error") or f"The subagent ended as {result.get('status')}."))
        return str(result["summary"])


class Steering:
    def __init__(self, client: "Client") -> None:
        self._client = client

    def anchoring(self) -> api.AnchoringResponse:
        from .extras import anchor

        return anchor.status(self._client.conversation)

    def advise(self, focus: str, preset: str, most_seconds: float) -> api.AdviceResponse:
        from .extras import advisor

        return advisor.advise(self._client, focus, preset, most_seconds=most_seconds)


def _file_failure(reply: Json) -> type[Refused | FileError]:
    """A guard or a veto answers with nothing but its reason."""
    return Refused if reply.keys() == {"error"} or "denied" in reply["error"].lower() else FileError


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    from tools.interrupt import set_interrupt

    thread = threading.get_ident()
    try:
        with on_interrupt(lambda: set_interrupt(True, thread)):
            yield
    finally:
        # A later thread may get the same id.
        set_interrupt(False, thread)
