"""An immutable index. An edit makes a new one that shares the bulk of the old, so readers never wait."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
from semble.index.sparse import enrich_for_bm25
from semble.tokens import tokenize
from semble.types import Chunk

from backstay.common.snapshots import Manifest, difference

from .facts import Facts, language_of, term_id
from .model import Model, Vectors

Scores = npt.NDArray[np.float64]
Mask = npt.NDArray[np.bool_]
# BM25's usual constants, as in semble.
_SATURATION = 1.5
_LENGTH_WEIGHT = 0.75
# Past this many changed files, and a tenth of the tree, the two segments become one again.
_MOST_RECENT_FILES = 200


class Segment:
    """The chunks of some files, in path order, with their postings sorted by term."""

    def __init__(self, files: Manifest, facts: Mapping[str, Facts]) -> None:
        self.files = files
        self.chunks: list[Chunk] = []
        self.rows: dict[str, slice] = {}
        nothing: npt.NDArray[np.integer] = np.empty(0, np.int32)
        rows, terms, counts = [nothing], [nothing], [nothing]
        for path in sorted(files):
            first, language, known = len(self.chunks), language_of(path), facts[path]
            self.chunks += [Chunk(text, path, start, end, language) for start, end, text in known.chunks]
            self.rows[path] = slice(first, len(self.chunks))
            # The words of the path count as words of each chunk.
            words = Counter(map(term_id, tokenize(enrich_for_bm25(Chunk("", path, 0, 0)))))
            own_rows = np.arange(first, len(self.chunks), dtype=np.int32)
            rows += [known.postings[:, 0].astype(np.int32) + first, own_rows.repeat(len(words))]
            terms += [known.postings[:, 1], np.tile(np.array(list(words), np.int64), len(own_rows))]
            counts += [known.postings[:, 2], np.tile(np.array(list(words.values()), np.int32), len(own_rows))]
        all_terms = np.concatenate(terms)
        order = np.argsort(all_terms)
        self._terms, self._rows = all_terms[order], np.concatenate(rows)[order]
        self._counts = np.concatenate(counts, dtype=np.int32)[order]
        self.lengths = np.bincount(self._rows, self._counts, len(self.chunks))
        self._vectors = np.concatenate([facts[path].vectors for path in self.rows]) if files else None

    def occurrences(self, term: int) -> Scores:
        start, end = np.searchsorted(self._terms, term, "left"), np.searchsorted(self._terms, term, "right")
        return np.bincount(self._rows[start:end], self._counts[start:end], len(self.chunks)).astype(np.float64)

    def similarities(self, vector: Vectors) -> Scores:
        if self._vectors is None:
            return np.empty(0)
        # Unlike BLAS, einsum gives a row the same result wherever the row lies, so updates equal a clean build.
        return np.asarray(np.einsum("ij,j->i", self._vectors, vector), np.float64)


@dataclass(frozen=True)
class Index:
    files: Manifest
    model: Model | None
    # Rows of `bulk` whose file has changed or gone are dead; `recent` has the files that changed or came.
    bulk: Segment
    recent: Segment

    @classmethod
    def build(
        cls, files: Manifest, model: Model | None, load: Callable[[Manifest], Mapping[str, Facts]], near: list["Index"]
    ) -> "Index":
        """`near` are indexes with the same model whose bulk may be reused."""
        for bulk in dict.fromkeys(index.bulk for index in near):
            changed, removed = difference(bulk.files, files)
            if len(changed) + len(removed) <= min(_MOST_RECENT_FILES, max(len(files) // 10, 4)):
                return cls(files, model, bulk, Segment(changed, load(changed)))
        return cls(files, model, Segment(files, load(files)), Segment({}, {}))

    @functools.cached_property
    def chunks(self) -> list[Chunk]:
        """By row, dead ones included."""
        return self.bulk.chunks + self.recent.chunks

    @functools.cached_property
    def live(self) -> Mask:
        live = np.ones(len(self.chunks), np.bool_)
        for path in [*self.recent.files, *(self.bulk.files.keys() - self.files.keys())]:
            live[self.bulk.rows.get(path, slice(0))] = False
        return live

    @property
    def mode(self) -> str:
        return "hybrid" if self.model else "keyword"

    def chunks_by_language(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for path in self.files:
            counts[language_of(path)] += (rows := self.rows_of(path)).stop - rows.start
        return dict(counts.most_common())

    def rows_of(self, path: str) -> slice:
        if rows := self.recent.rows.get(path):
            return slice(rows.start + len(self.bulk.chunks), rows.stop + len(self.bulk.chunks))
        return self.bulk.rows[path]

    def select(self, wanted: Callable[[str], bool]) -> Mask:
        mask = np.zeros(len(self.chunks), np.bool_)
        for path in filter(wanted, self.files):
            mask[self.rows_of(path)] = True
        return mask

    def keyword_scores(self, text: str) -> Scores:
        """BM25 over the live chunks."""
        scores, total = np.zeros(len(self.chunks)), int(self.live.sum())
        lengths = np.concatenate([self.bulk.lengths, self.recent.lengths])
        if not (total_length := lengths[self.live].sum()):
            return scores
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths * total / total_length)
        for term, repeats in Counter(map(term_id, tokenize(text))).items():
            counts = np.concatenate([self.bulk.occurrences(term), self.recent.occurrences(term)]) * self.live
            holders = np.count_nonzero(counts)
            scores += repeats * math.log(1 + (total - holders + 0.5) / (holders + 0.5)) * counts / (counts + damping)
        return scores

    def similarities(self, vector: Vectors) -> Scores:
        return np.concatenate([self.bulk.similarities(vector), self.recent.similarities(vector)])
