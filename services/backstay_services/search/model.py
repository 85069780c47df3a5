"""The embedding model. Search works without it, by keyword."""

import functools
import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt

from ..runtime.caches import Recent

if TYPE_CHECKING:
    from model2vec import StaticModel

Vectors = npt.NDArray[np.float32]
# An agent edits the same few files again and again, and each edit leaves most of their chunks as they were.
RECENT_CHUNKS = 1024
_recent: Recent[tuple["Model", str], Vectors] = Recent(RECENT_CHUNKS)


@functools.cache
def _weights(name: str) -> "StaticModel":
    from semble.index import dense

    return dense.load_model(name)[0]


@dataclass(frozen=True)
class Model:
    """Small enough to send to a worker, which loads the weights itself."""

    name: str
    # Of the weights, so that cached vectors never outlive the model that made them.
    fingerprint: str

    def embed(self, texts: list[str]) -> Vectors:
        """Return a unit vector for each text."""
        model = _weights(self.name)
        if not texts:
            return np.empty((0, model.dim), np.float32)
        known = {text: _recent.get((self, text)) for text in texts}
        if new := [text for text, vector in known.items() if vector is None]:
            for text, vector in zip(new, model.encode(new, use_multiprocessing=False, max_length=None), strict=True):
                known[text] = _recent.put((self, text), vector.copy())
        vectors = np.asarray([known[text] for text in texts], np.float32)
        unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return unit


def load_model(name: str) -> Model:
    return Model(name, hashlib.sha256(_weights(name).embedding.tobytes()).hexdigest()[:16])
