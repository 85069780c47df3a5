"""Work in the background that needs no chat model: it fills in vectors, and ends the captures that are too old."""

import logging
import threading
import time
from datetime import timedelta
from typing import TYPE_CHECKING

import sqlalchemy as sa

from ..runtime import calls
from .entry import DIGESTS, TURN, Entry, Viewer, now
from .reader import IS_WORK, Reader
from .settings import MemorySettings
from .store import Store
from .tables import entries, vectors

if TYPE_CHECKING:
    from ..runtime.models import Embedder
    from .meaning import Meaning

log = logging.getLogger(__name__)
_BATCH = 32
_DELETED_AT_ONCE = 500
_LOOK_AGAIN_SECONDS = 60
_LOADING_SECONDS = 0.5
_SWEEP_SECONDS = 3600
# A search waits this long for the vectors of what was just stored.
_CATCH_UP_SECONDS = 0.5
_LONGEST_RETENTION_DAYS = 100_000


def _lacking(fingerprint: str) -> list[sa.ColumnElement[bool]]:
    has_vector = sa.exists().where(vectors.c.entry == entries.c.id, vectors.c.model == fingerprint)
    return [~entries.c.superseded, entries.c.kind.not_in(DIGESTS), ~IS_WORK, ~has_vector]


class Upkeep:
    def __init__(self, store: Store, settings: MemorySettings) -> None:
        self._store, self._settings = store, settings
        self._meaning: Meaning | None = None
        self._lock = threading.Lock()
        self._wake = store.listener()
        self._progress = threading.Condition()
        # Every entry up to this id has its vector.
        self._filled = 0
        self._first_filled: int | None = None
        self._next_sweep = self._next_full_look = 0.0
        threading.Thread(target=self._run, daemon=True).start()

    def meaning_for(self, viewer: Viewer, *, wait: bool) -> "Meaning | None":
        """None if they have nothing stored. Ask before a transaction, so that it sees the vectors waited for."""
        if self.is_empty_for(viewer):
            return None
        if (meaning := self._started()).loader.get(wait=wait):
            self._catch_up()
        return meaning

    def is_empty_for(self, viewer: Viewer) -> bool:
        with self._store.reading() as reader:
            return not any(space.size for space in reader.spaces(viewer, all_projects=True))

    def _started(self) -> "Meaning":
        """The first search or new entry loads numpy and the model, which an idle service does without."""
        with self._lock:
            if self._meaning is None:
                from .meaning import Meaning

                self._meaning = Meaning(self._settings)
                self._wake.set()
            return self._meaning

    def pending(self, reader: Reader, spaces: list[int]) -> int:
        model = self._meaning.loader.get(wait=False) if self._meaning else None
        if model is None:
            return 0
        count = sa.select(sa.func.count()).where(entries.c.space.in_(spaces), *_lacking(model.fingerprint))
        return reader.connection.execute(count).scalar_one()

    @property
    def in_use(self) -> "Meaning | None":
        return self._meaning

    @property
    def is_behind(self) -> bool:
        return self._newest() > self._filled

    def _newest(self) -> int:
        with self._store.reading() as reader:
            return reader.connection.scalar(sa.select(sa.func.max(entries.c.id))) or 0

    def _first_vector(self) -> int | None:
        with self._store.reading() as reader:
            first: int | None = reader.connection.scalar(sa.select(sa.func.min(vectors.c.id)))
            return first

    def _has_lost_vectors(self) -> bool:
        """After an edit, one is gone. If the oldest is, perhaps all are, as after a restore."""
        return self._store.lost_vectors.is_set() or self._first_vector() != self._first_filled

    def _catch_up(self) -> None:
        """A long backlog, as after an import, is not waited for."""
        if self._has_lost_vectors():
            self._filled = 0
            self._wake.set()
        if self._filled < (newest := self._newest()) <= self._filled + 2 * _BATCH:
            self._wake.set()
            with self._progress:
                seconds = min(_CATCH_UP_SECONDS, calls.current().remaining() / 4)
                self._progress.wait_for(lambda: self._filled >= newest, seconds)

    def _run(self) -> None:
        while True:
            self._wake.clear()
            try:
                self._sweep()
                seconds = self._fill()
            except Exception as failure:  # Such as a full disk, which may pass.
                log.warning("upkeep failed", extra={"fields": {"cause": type(failure).__name__}})
                seconds = _LOOK_AGAIN_SECONDS
            self._wake.wait(seconds)

    def _sweep(self) -> None:
        """What was learned from a capture stays."""
        if (days := self._settings.memory_retention_days) <= 0 or time.monotonic() < self._next_sweep:
            return
        is_raw = sa.or_(entries.c.kind == TURN, IS_WORK)
        is_old = entries.c.time < now(-timedelta(days=min(days, _LONGEST_RETENTION_DAYS)))
        while True:
            with self._store.writing(erases=True) as writer:
                for entry in (old := writer.select(is_raw, is_old, limit=_DELETED_AT_ONCE)):
                    writer.discard(entry)
            if len(old) < _DELETED_AT_ONCE:
                break
        self._next_sweep = time.monotonic() + _SWEEP_SECONDS

    def _fill(self) -> float:
        """Returns the seconds until it should look again."""
        if self._store.has_grown:
            self._started()
        if self._meaning is None or self._meaning.loader.off:
            return _LOOK_AGAIN_SECONDS
        if not (model := self._meaning.loader.get()):
            return _LOADING_SECONDS if self._meaning.loader.is_loading else _LOOK_AGAIN_SECONDS
        # Another replica's edit can also leave an old entry without a vector.
        is_full = self._has_lost_vectors() or time.monotonic() > self._next_full_look
        self._store.lost_vectors.clear()
        newest = self._newest()
        lowest = 0 if is_full or newest < self._filled else self._filled
        cursor = seen = newest
        while batch := self._lacking_between(model, lowest, cursor):
            self._embed(model, batch)
            cursor = batch[-1].id - 1
            # What is stored meanwhile does not wait for a long backlog.
            if (latest := self._newest()) > seen:
                self._embed(model, self._lacking_between(model, seen, latest))
                seen = latest
        if is_full:
            self._next_full_look = time.monotonic() + _LOOK_AGAIN_SECONDS
        with self._progress:
            self._filled, self._first_filled = newest, self._first_vector()
            self._progress.notify_all()
        return _LOOK_AGAIN_SECONDS

    def _lacking_between(self, model: "Embedder", above: int, up_to: int) -> list[Entry]:
        with self._store.reading() as reader:
            between = entries.c.id.between(above + 1, up_to)
            return reader.select(between, *_lacking(model.fingerprint), limit=_BATCH, newest_first=True)

    def _embed(self, model: "Embedder", batch: list[Entry]) -> None:
        from .meaning import vector_of

        made = {(entry.id, entry.content): vector_of(model, entry) for entry in batch}
        with self._store.writing() as writer:
            # An entry may have gone or moved meanwhile, and another replica may have been quicker.
            still = writer.select(entries.c.id.in_([entry.id for entry in batch]), *_lacking(model.fingerprint))
            rows = [
                {
                    "entry": entry.id,
                    "space": entry.space,
                    "slot": entry.slot,
                    "model": model.fingerprint,
                    "vector": vector,
                }
                for entry in still
                if (vector := made.get((entry.id, entry.content)))
            ]
            if rows:
                writer.connection.execute(vectors.delete().where(vectors.c.entry.in_([row["entry"] for row in rows])))
                writer.connection.execute(vectors.insert(), rows)
