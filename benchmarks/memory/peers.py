"""The two plain ways to search that most memory plugins have, in this process."""

import re
import sqlite3

import numpy as np

from backstay_services.memory.settings import ENGLISH_MODEL
from backstay_services.runtime.models import Embedder
from tests.support.stack import eventually

EMBEDDING_SECONDS = 1800


class PlainFts:
    """BM25 over single texts, with Porter stemming."""

    def __init__(self):
        self.database = sqlite3.connect(":memory:")
        self.database.execute("CREATE VIRTUAL TABLE turns USING fts5(id UNINDEXED, text, tokenize=porter)")

    def add(self, rows):
        self.database.executemany("INSERT INTO turns VALUES (?, ?)", rows)

    def search(self, query):
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        found = self.database.execute("SELECT id FROM turns WHERE turns MATCH ? ORDER BY rank LIMIT 10", [match])
        return [turn for (turn,) in found]


class PlainDense:
    """The nearest texts by the model that Backstay uses."""

    def __init__(self, rows):
        self.model = Embedder(ENGLISH_MODEL)
        self.ids, texts = zip(*rows, strict=True)
        self.vectors = self.model.embed(texts)

    def nearest(self, query):
        """The ten best ids, with their cosines."""
        cosines = np.einsum("ij,j->i", self.vectors, self.model.embed([query])[0])
        return [(self.ids[at], cosines[at]) for at in np.argsort(-cosines)[:10]]

    def search(self, query):
        return [found for found, _ in self.nearest(query)]


def wait_for_vectors(client):
    def is_ready():
        status = client.call("tdai_status")
        assert "did not load" not in status.get("mode_note", ""), status["mode_note"]
        return status["mode"] == "hybrid" and not status["vectors_pending"]

    eventually(is_ready, EMBEDDING_SECONDS)
