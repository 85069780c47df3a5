"""Runs a tool for a caller. HTTP and MCP both come through here, so scopes and limits hold for both."""

import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import Message

from backstay.common import catalog
from backstay.common.arguments import validate
from backstay.common.catalog import Json, Tool
from backstay.common.errors import BackstayError, Code
from backstay.common.snapshots import content_hash
from backstay_proto.v1 import workspace_pb2
from backstay_services.runtime import metrics, wire
from backstay_services.runtime.failures import explain

from . import messages, reply_size
from .activity.recorder import Recorder
from .backends import Backends
from .callers import Caller
from .settings import GatewaySettings

log = logging.getLogger(__name__)
CALLS = metrics.timer("backstay_tool_seconds", "Time to answer a tool call.", ["tool", "code"])
VERDICTS = metrics.counter("backstay_verdicts", "Verdicts on code.", ["tool", "verdict"])
# A test that is dropped from the list would not be run, and the rest would pass.
_NEVER_CUT = ("choose_tests",)
# A tool that runs in the gateway. It takes its own kind of request.
Joined = Callable[["Dispatcher", Any], Awaitable[Json | Message]]


def needs_client(tool: Tool) -> bool:
    return bool(tool.needs) or tool.runs_on in ("client", "cli")


def own_workspace(user: str, workspace: str) -> str:
    """What the services call it. No caller can name another user's workspace, or a path on a service's disk."""
    return content_hash(f"{user}\0{workspace}".encode())[:24]


@dataclass(frozen=True)
class Dispatcher:
    settings: GatewaySettings
    backends: Backends
    caller: Caller
    # By the name of the tool. They are handed in, as they call back into this class.
    joined: Mapping[str, Joined]
    recorder: Recorder

    async def call(self, name: str, body: Json) -> Json:
        """`body` holds the arguments and, from a client that syncs files, `_tree` and `_sync`."""
        tool = catalog.find(name)
        started, code = time.monotonic(), "ok"
        try:
            reply = await self._run(tool, dict(body))
            if tool.needs and "verdict" in reply:
                VERDICTS().labels(tool.name, reply["verdict"]).inc()
            return reply if tool.name in _NEVER_CUT else reply_size.fit(reply, self.settings.reply_chars)
        except Exception as failure:
            error = explain("The gateway", failure)
            code = error.code
            raise error from None
        finally:
            seconds = time.monotonic() - started
            CALLS().labels(tool.name, code).observe(seconds)
            fields = {"tool": tool.name, "user": self.caller.user, "code": code, "ms": round(seconds * 1000, 1)}
            log.info("call", extra={"fields": fields})

    async def sync(self, body: object) -> None:
        request = messages.from_json(workspace_pb2.PutRequest, body)
        await self.backends.call("workspace", "Put", request, repeatable=True)

    async def _run(self, tool: Tool, body: Json) -> Json:
        self.caller.require(tool.scope)
        tree, sync = body.pop("_tree", None), body.pop("_sync", None)
        arguments = validate(tool, body)
        if needs_client(tool) and not (tool.needs and tree):
            advice = "Call it through the Backstay client: `backstay call`, `backstay mcp` or the Hermes plugin."
            raise BackstayError(Code.FAILED_PRECONDITION, f"{tool.name} works on files on your machine. {advice}")
        request = messages.from_json(wire.request_class(tool.service, tool.method), arguments)
        if not tool.needs:
            return await self._answer(tool, request)
        given = _tree_from(tree)
        request.tree.CopyFrom(given)
        request.tree.workspace = own_workspace(self.caller.user, given.workspace)
        if sync:
            await self.sync(sync)
        # A vault of notes and an installed package are synced like a checkout, but the console must not list them.
        if tool.scope != "code" or arguments.get("dependency", "").strip():
            return await self._answer(tool, request)
        self.recorder.note_sync(self.caller.user, given)
        reply = await self._answer(tool, request)
        self.recorder.note_reply(self.caller.user, given, tool.name, reply)
        return reply

    async def _answer(self, tool: Tool, request: Any) -> Json:
        if tool.runs_on == "service":
            return messages.to_json(
                await self.backends.call(tool.service, tool.method, request, repeatable=tool.read_only)
            )
        reply = await self.joined[tool.name](self, request)
        return reply if isinstance(reply, dict) else messages.to_json(reply)


def _tree_from(given: object) -> workspace_pb2.Tree:
    tree: workspace_pb2.Tree = messages.from_json(workspace_pb2.Tree, given)
    if not tree.workspace or not tree.snapshot:
        raise BackstayError(Code.INVALID_ARGUMENT, "`_tree` needs a `workspace` and a `snapshot`.")
    return tree
