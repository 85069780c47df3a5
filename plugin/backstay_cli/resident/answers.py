"""What the resident does for a call and for a hook. It runs no command and starts no stack: those it hands back."""

import functools
import json
import os
from collections.abc import Callable

from backstay import BackstayError
from backstay.common.catalog import Json, Tool, find
from backstay.common.settings import ClientSettings
from backstay.core.endpoint import Endpoint, Locator
from backstay.core.events import ConversationStarted, TurnEnding
from backstay.core.forwarding import can_forward
from backstay.core.transport import Transport
from backstay.features.code.turns import may_run_tests
from backstay.hooks.answering import Hearing
from backstay.quiet import QuietClient

from .ahead import Ahead
from .replies import TakingFetched

_KEPT_TRANSPORTS = 8


@functools.lru_cache(_KEPT_TRANSPORTS)
def _transport(endpoint: Endpoint, settings: ClientSettings) -> Transport:
    return Transport(Locator(endpoint.url, endpoint.token, settings))


class Answers:
    """Each method gives None for what the caller must do itself."""

    def __init__(self, ahead: Ahead) -> None:
        self._ahead = ahead

    def call(self, body: bytes, report: Callable[[bytes], None]) -> bytes | None:
        request = json.loads(body)
        if not can_forward(tool := find(request["tool"])):
            return None
        settings = ClientSettings(**request["settings"])
        folder = os.fsdecode(bytes.fromhex(request["folder"]))
        client = TakingFetched(cwd=folder, transport=_transport(Endpoint(*request["endpoint"]), settings))
        client.settings, client.conversation = settings, request["conversation"]
        client.on_progress = lambda *step: report(json.dumps(step).encode())
        try:
            outcome = {"reply": client.call(tool.name, request["arguments"], timeout=request["seconds"])}
        except BackstayError as error:
            return json.dumps(error.to_json()).encode()
        self._ahead.note(client, tool, request["arguments"])
        return json.dumps(outcome).encode()

    def hook(self, body: bytes) -> bytes | None:
        host, own_folder, payload = body.split(b"\0", 2)
        settings = ClientSettings.load()
        locator = Locator(None, None, settings)
        if not (endpoint := locator.current()) or (locator.embedded and not locator.is_running()):
            return None
        transport = _transport(endpoint, settings.but(allow_http=locator.allows_http))

        def connect(folder: str) -> QuietClient:
            return _NotingClient(self._ahead, os.path.join(os.fsdecode(own_folder), folder), transport)

        hearing = Hearing(host.decode(), payload, connect)
        kinds = set(map(type, hearing.events))
        # These may start programs, which need the whole of the agent's environment, and its sandbox.
        if ConversationStarted in kinds or (TurnEnding in kinds and may_run_tests(hearing.conversation)):
            return None
        return b"\0".join(hearing.answer())


class _NotingClient(QuietClient, TakingFetched):
    def __init__(self, ahead: Ahead, folder: str, transport: Transport) -> None:
        super().__init__(folder, transport=transport)
        self._ahead = ahead

    def _send(self, tool: Tool, arguments: Json, deadline: float) -> Json:
        reply = super()._send(tool, arguments, deadline)
        self._ahead.note(self, tool, arguments)
        return reply
