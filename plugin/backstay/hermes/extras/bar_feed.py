"""Attaches our part of the status bar to Hermes's classic CLI, and keeps its readings fresh."""

import contextlib
import threading
import time
from collections import Counter
from typing import Any

from ...client import Client
from ...common import api, catalog
from ...common.catalog import Json
from ...common.errors import BackstayError, Code
from .. import internals
from ..guard import guarded
from ..support import why_off
from .bar import Fragment, Readings, extended

_POLL_SECONDS = 30
_LEAST_PAUSE_SECONDS = 2
_CALL_SECONDS = 5


class Feed:
    """Hermes has no interface for this, so two of its functions are wrapped, in memory."""

    def __init__(self) -> None:
        self.readings = Readings()
        self._news = threading.Event()
        self._wrap_drawing()
        if not why_off("MoA role in the status bar"):
            self._wrap_references()
        threading.Thread(target=self._poll, daemon=True).start()

    def _wrap_drawing(self) -> None:
        original = internals.BAR_FRAGMENTS.find()
        width, measure = internals.TERMINAL_WIDTH.find(), internals.TEXT_WIDTH.find()
        extend = guarded("status bar", lambda own: extended(own, self.readings, width(), measure))

        def fragments() -> list[Fragment]:
            own = original()
            return list(extend(own) or own)

        internals.BAR_FRAGMENTS.replace(fragments)

    def _wrap_references(self) -> None:
        original = internals.RUN_REFERENCE.find()

        def run_reference(*arguments: Any, **keywords: Any) -> Any:
            self.readings.references.append(None)
            try:
                return original(*arguments, **keywords)
            finally:
                self.readings.references.pop()

        internals.RUN_REFERENCE.replace(run_reference)

    def answered(self, provider: str, usage: Json, seconds: float) -> None:
        self.readings.is_moa = provider == "moa"
        if (tokens := usage.get("output_tokens")) and seconds > 0:
            self.readings.tokens_per_second = tokens / seconds
        self._news.set()

    def used(self, name: str, arguments: Json) -> None:
        inner = arguments.get("name") if name == "backstay_call" else name
        if tool := catalog.by_name().get(str(inner)):
            self.readings.count(tool.toolset)

    def reset(self) -> None:
        self.readings.uses, self.readings.tokens_per_second = Counter(), 0.0

    def _poll(self) -> None:
        refresh = guarded("status bar's poll", self._refresh)
        while True:
            self._news.clear()
            refresh()
            time.sleep(_LEAST_PAUSE_SECONDS)
            self._news.wait(_POLL_SECONDS)

    def _refresh(self) -> None:
        with Client().observing() as client:
            try:
                services = api.BACKSTAY_STATUS.call(client, timeout=_CALL_SECONDS)["services"]
                self.readings.down = sorted(name for name, state in services.items() if state != "up")
            except BackstayError as error:
                self.readings.down = self.readings.down if error.code == Code.RATE_LIMITED else ["stack"]
            # A token may lack the scope.
            with contextlib.suppress(BackstayError):
                saved = api.OMNI_STATS.call(client, {"period": "today"}, timeout=_CALL_SECONDS)
                self.readings.tokens_saved = saved["estimated_tokens_saved"]
        if repaint := internals.REPAINT.find():
            repaint()
