"""How near a query is in meaning to each entry. The vectors are a cache, which `upkeep` fills."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import cachetools
import numpy as np
import numpy.typing as npt
import sqlalchemy as sa

from ..runtime.models import Embedder, Loader, Vectors
from .entry import TURN, Entry
from .reader import Reader
from .settings import ENGLISH_MODEL, MemorySettings
from .tables import vectors

Slots = npt.NDArray[np.int64]

_QUERY_TOKENS, _TURN_TOKENS, _LASTING_TOKENS = 128, 128, 256
# A vector is stored as one signed byte for each dimension.
_LARGEST_BYTE = 127
# New rows gather in a block of their own, so that adding one does not copy them all.
_TAIL_ROWS = 2000
_LAST_LATIN = "\u024f"


@dataclass(frozen=True)
class Nearness:
    """For each entry that has a vector, in the order of their slots."""

    slots: Slots
    cosines: Vectors

    def of(self, slots: Slots) -> Vectors:
        """NaN for a slot that has no vector."""
        places = np.searchsorted(self.slots, slots).clip(max=len(self.slots) - 1)
        return np.where(self.slots[places] == slots, self.cosines[places], np.nan)


@dataclass(frozen=True)
class _Loaded:
    """One space's vectors. It may still have those of deleted entries, whose slots then lead nowhere."""

    blocks: tuple[tuple[Slots, Vectors], ...] = ()
    last_row: int = 0

    def __len__(self) -> int:
        return sum(len(slots) for slots, _ in self.blocks)


class Meaning:
    def __init__(self, settings: MemorySettings) -> None:
        self.loader = Loader(Embedder, settings.memory_embedder, "BACKSTAY_MEMORY_EMBEDDER", patience=2)
        self._most = max(1, settings.memory_max_vectors)
        self._loaded: cachetools.LRUCache[int, _Loaded] = cachetools.LRUCache(self._most, len)
        self._lock = threading.Lock()

    def understands(self, text: str) -> bool:
        """To a model of English, all texts in another script look alike."""
        letters = [letter for letter in text[:1000] if letter.isalpha()]
        return self.loader.name != ENGLISH_MODEL or 2 * sum(letter <= _LAST_LATIN for letter in letters) > len(letters)

    def nearness(self, reader: Reader, spaces: Sequence[int], query: str) -> Nearness | None:
        """None without the model, or with no vectors yet. It never waits for the model."""
        if not (model := self.loader.get(wait=False)) or not self.understands(query):
            return None
        blocks = [block for space in spaces for block in self._vectors(reader, space, model).blocks]
        if not blocks:
            return None
        asked = model.embed([query], _QUERY_TOKENS)[0]
        slots = np.concatenate([slots for slots, _ in blocks])
        # Unlike `@`, this starts no threads, which would go on spinning after the call.
        cosines = np.concatenate([np.einsum("ij,j->i", matrix, asked) for _, matrix in blocks])
        order = np.argsort(slots, kind="stable")
        return Nearness(slots[order], cosines[order])

    def _vectors(self, reader: Reader, space: int, model: Embedder) -> _Loaded:
        with self._lock:
            known = self._loaded.get(space, _Loaded())
            query = sa.select(vectors.c.id, vectors.c.slot, vectors.c.vector).filter_by(
                space=space, model=model.fingerprint
            )
            newest = query.order_by(vectors.c.id.desc()).limit(self._most)
            rows = list(reader.connection.execute(newest.where(vectors.c.id >= known.last_row)))
            if rows and rows[-1].id == known.last_row:
                rows.pop()
            elif known.last_row:
                # The last row that was read is gone: perhaps all are, as after a restore.
                known, rows = _Loaded(), list(reader.connection.execute(newest))
            self._loaded[space] = known = self._grown(known, rows[::-1])
            return known

    def _grown(self, known: _Loaded, rows: Sequence[sa.Row[int, int, bytes]]) -> _Loaded:
        if not rows:
            return known
        matrix = np.frombuffer(b"".join(row.vector for row in rows), np.int8).reshape(len(rows), -1).astype(np.float32)
        matrix /= np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1)[:, None]
        blocks = [*known.blocks, (np.array([row.slot for row in rows], np.int64), matrix)]
        if len(blocks) > 1 and len(blocks[-2][0]) < _TAIL_ROWS:
            slots, matrices = zip(*blocks[-2:], strict=True)
            blocks[-2:] = [(np.concatenate(slots), np.concatenate(matrices))]
        while (excess := sum(len(slots) for slots, _ in blocks) - self._most) > 0:
            oldest, its_matrix = blocks.pop(0)
            if len(oldest) > excess:
                blocks.insert(0, (oldest[excess:], its_matrix[excess:]))
        return _Loaded(tuple(blocks), rows[-1].id)


def vector_of(model: Embedder, entry: Entry) -> bytes:
    vector = model.embed([entry.content], _TURN_TOKENS if entry.kind == TURN else _LASTING_TOKENS)[0]
    rounded = np.rint(vector * _LARGEST_BYTE / max(float(np.abs(vector).max()), 1e-12))
    return bytes(rounded.astype(np.int8).tobytes())
