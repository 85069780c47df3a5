"""The embedding model, loaded in the background. Search works without it, by keyword."""

import functools
import hashlib
import logging
import math
import os
import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt

from ..runtime import calls
from ..runtime.caches import Recent

if TYPE_CHECKING:
    from model2vec import StaticModel

log = logging.getLogger(__name__)
Vectors = npt.NDArray[np.float32]
_RETRY_SECONDS = 300
# An agent edits the same few files again and again, and each edit leaves most of their chunks as they were.
RECENT_CHUNKS = 1024
_recent: Recent[tuple["Model", str], Vectors] = Recent(RECENT_CHUNKS)


@functools.cache
def _load(name: str) -> "StaticModel":
    from semble.index.dense import load_model

    return load_model(name)[0]


@dataclass(frozen=True)
class Model:
    """Small enough to send to a worker, which loads the weights itself."""

    name: str
    # Of the weights, so that cached vectors never outlive the model that made them.
    fingerprint: str

    def embed(self, texts: list[str]) -> Vectors:
        """Return a unit vector for each text."""
        model = _load(self.name)
        if not texts:
            return np.empty((0, model.dim), np.float32)
        known = {text: _recent.get((self, text)) for text in texts}
        if new := [text for text, vector in known.items() if vector is None]:
            for text, vector in zip(new, model.encode(new, use_multiprocessing=False, max_length=None), strict=True):
                known[text] = _recent.put((self, text), vector.copy())
        vectors = np.asarray([known[text] for text in texts], np.float32)
        unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return unit


class ModelLoader:
    def __init__(self, name: str, patience: float) -> None:
        self.name = name
        self.problem = "it is still loading"
        self._patience = patience
        self._model: Model | None = None
        self._lock = threading.Lock()
        self._attempt: threading.Thread | None = None
        self._first_asked = self._last_tried = 0.0

    def get(self) -> Model | None:
        """Only the first callers wait, and not for long: a download may take minutes or never end."""
        with self._lock:
            now = time.monotonic()
            due = self._attempt is None or (not self._attempt.is_alive() and now - self._last_tried > _RETRY_SECONDS)
            if self._attempt is None or (due and self._model is None):
                self._first_asked, self._last_tried = self._first_asked or now, now
                self._attempt = threading.Thread(target=self._try, daemon=True)
                self._attempt.start()
            attempt = self._attempt
        # A folder loads or fails by itself, so it is worth the wait however busy the machine is.
        patience = math.inf if os.path.isdir(self.name) else self._first_asked + self._patience - now
        attempt.join(max(0, min(patience, calls.current().remaining() / 2)))
        return self._model

    def _try(self) -> None:
        try:
            self._model = Model(self.name, hashlib.sha256(_load(self.name).embedding.tobytes()).hexdigest()[:16])
        except Exception as error:  # The hub's client and the model's loader share no error type.
            self.problem = f"loading it failed with {type(error).__name__}"
            log.warning("searching by keyword: the model did not load", exc_info=error)
