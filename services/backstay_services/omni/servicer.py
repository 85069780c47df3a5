"""OmniService: converts requests for the engine and the store, and their answers back."""

import importlib
import threading
import time
from typing import TYPE_CHECKING

from backstay.common.errors import BackstayError, Code
from backstay.common.redaction import redact
from backstay_proto.v1 import omni_pb2 as pb

from ..runtime.caches import once
from ..runtime.wire import message_from
from .engine.distiller import DEFAULT_BUDGET, Distilled, distil, hash_of
from .rewind import checked_hash, read_part
from .settings import OmniSettings

if TYPE_CHECKING:
    from .store import Store

# Importing the store would slow the stack's start, but left to the first call it would make a hook give up.
_IMPORT_AFTER_SECONDS = 2.0
_SESSION_CHARS = 200


@once
def _store(settings: OmniSettings) -> "Store":
    from .store import Store

    return Store(settings)


class OmniServicer:
    def __init__(self) -> None:
        self._settings = OmniSettings.load()
        threading.Timer(_IMPORT_AFTER_SECONDS, importlib.import_module, [f"{__package__}.store"]).start()

    def compress(self, request: pb.CompressRequest) -> pb.CompressResponse:
        started, output, limit = time.monotonic(), request.text, self._settings.omni_max_text_chars
        if len(output) > limit:
            advice = "Send less, or raise BACKSTAY_OMNI_MAX_TEXT_CHARS on the stack."
            raise BackstayError(Code.TOO_LARGE, f"The text is over {limit:,} characters. {advice}")
        budget = request.max_output_chars or DEFAULT_BUDGET
        # Our client has done this already, but a call may come straight over HTTP or MCP.
        output = redact(output)
        if request.keep:
            distilled = Distilled(output, hash_of(output))
        else:
            distilled = distil(
                output, request.command, request.exit_code if request.HasField("exit_code") else None, budget
            )
        session = request.session[:_SESSION_CHARS].replace("\0", "")
        _store(self._settings).save(output, distilled, session, time.monotonic() - started)
        return pb.CompressResponse(text="" if request.keep else distilled.text, hash=distilled.hash)

    def rewind(self, request: pb.RewindRequest) -> pb.RewindResponse:
        store, budget = _store(self._settings), None if request.full else self._settings.omni_rewind_chars
        output, session = store.load(checked_hash(request.hash))
        part = read_part(output, request.start_line, request.end_line, request.pattern, budget)
        store.count_rewind(session, part.text)
        return message_from(pb.RewindResponse, part)

    def stats(self, request: pb.SavingsRequest) -> pb.Savings:
        store = _store(self._settings)
        by_day = store.daily_savings(request.period) if request.daily else {}
        days = [message_from(pb.Savings.Day, savings, day=day) for day, savings in by_day.items()]
        return message_from(pb.Savings, store.savings(request.period), period=request.period, days=days)
