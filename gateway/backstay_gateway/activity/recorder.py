"""Takes notes of calls in memory and writes them in batches, so that no call waits for the database."""

import asyncio
import collections
import functools
import logging
from typing import TYPE_CHECKING

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError
from backstay_proto.v1 import workspace_pb2

from ..settings import GatewaySettings
from .notes import VERDICTS, Checkout, Judgement

if TYPE_CHECKING:
    from .store import Store

log = logging.getLogger(__name__)
_BATCH_SECONDS = 2
_JUDGES = ("check_change", "new_problems", "lsp_verify")
# Of each kind of note, while the database is away.
_MOST_WAITING = 1000


class Recorder:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self._checkouts: dict[tuple[str, str], Checkout] = {}
        self._judgements: collections.deque[Judgement] = collections.deque(maxlen=_MOST_WAITING)
        self._writing = asyncio.Lock()
        self._has_news = asyncio.Event()

    @functools.cached_property
    def _store(self) -> "Store":
        # It brings SQLAlchemy, which an idle gateway does without.
        from .store import Store

        return Store(self._settings)

    def note_sync(self, user: str, tree: workspace_pb2.Tree) -> None:
        """`tree` is as the client sent it."""
        if tree.is_not_current:
            return
        checkout = Checkout.of(user, tree)
        if len(self._checkouts) < _MOST_WAITING or (user, checkout.workspace) in self._checkouts:
            self._checkouts[user, checkout.workspace] = checkout
        self._has_news.set()

    def note_reply(self, user: str, tree: workspace_pb2.Tree, tool: str, reply: Json) -> None:
        if tool not in _JUDGES or reply["verdict"] not in VERDICTS:
            return
        is_about_nothing = tree.snapshot == tree.baseline and tool != "lsp_verify"
        is_unfinished = reply.get("is_partial") and reply["verdict"] != "failed"
        if not is_about_nothing and not is_unfinished:
            self.note_verdict(Judgement(Checkout.of(user, tree), tool, reply))

    def note_verdict(self, judgement: Judgement) -> None:
        self._judgements.append(judgement)
        self._has_news.set()

    async def current(self) -> "Store":
        """The store, with all that this gateway has noted."""
        async with self._writing:
            checkouts, judgements = list(self._checkouts.values()), list(self._judgements)
            self._checkouts.clear()
            self._judgements.clear()
            try:
                await asyncio.to_thread(lambda: self._store.write(checkouts, judgements))
            except BackstayError as error:
                if error.is_outage:
                    self._checkouts = {(each.user, each.workspace): each for each in checkouts} | self._checkouts
                    self._judgements = collections.deque([*judgements, *self._judgements], _MOST_WAITING)
                raise
        return self._store

    async def keep_writing(self) -> None:
        while True:
            await self._has_news.wait()
            await asyncio.sleep(_BATCH_SECONDS)
            await self.write_the_rest()

    async def write_the_rest(self) -> None:
        self._has_news.clear()
        try:
            if self._checkouts or self._judgements:
                await self.current()
        except Exception as error:  # The history is not worth the gateway, nor the next batch.
            # Not its traceback, in which SQLAlchemy quotes the rows.
            cause = error.message if isinstance(error, BackstayError) else type(error).__name__
            log.warning("the history could not be written", extra={"fields": {"cause": cause}})
