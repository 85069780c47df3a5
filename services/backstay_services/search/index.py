"""An immutable index. An edit makes a new one that shares the bulk of the old, so readers never wait."""

import bisect
import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from pathlib import PurePosixPath

import numpy as np
import numpy.typing as npt
from semble.index.sparse import enrich_for_bm25
from semble.tokens import tokenize
from semble.types import Chunk

from backstay.common.manifest import Hashes, Manifest, difference
from backstay.common.words import rarity

from .facts import Facts, language_of, term_id
from .kinds import SCRIPT, terms_in
from .model import Model, Vectors

Scores = npt.NDArray[np.float64]
Mask = npt.NDArray[np.bool_]
Rows = npt.NDArray[np.integer]
# BM25's usual constants, as in semble.
_SATURATION = 1.5
_LENGTH_WEIGHT = 0.75
# Past this many changed files, and a tenth of the tree, the two segments become one again.
_MOST_RECENT_FILES = 200
_BUCKETS = 2**16


def saturated(counts: Scores, lengths: Scores) -> Scores:
    """BM25's share for a word that stands so often in texts of so many times the usual length."""
    return counts / (counts + _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths))


class Segment:
    """The chunks of some files, in path order, with their postings in buckets by the last 16 bits of the term."""

    def __init__(self, files: Hashes, facts: Mapping[str, Facts]) -> None:
        self.files = files
        self.chunks: list[Chunk] = []
        self.unread = set(files) - facts.keys()
        self.rows = dict.fromkeys(self.unread, slice(0, 0))
        self.by_stem: defaultdict[str, list[str]] = defaultdict(list)
        nothing: Rows = np.empty(0, np.int32)
        rows, terms, counts = [nothing], [nothing], [nothing]
        for path in sorted(facts):
            first, language, known = len(self.chunks), language_of(path), facts[path]
            self.chunks += [Chunk(text, path, start, end, language) for start, end, text in known.chunks]
            self.rows[path] = slice(first, len(self.chunks))
            self.by_stem[PurePosixPath(path).stem.lower().replace("_", "").rstrip("s")].append(path)
            # The words of the path count as words of each chunk.
            words = Counter(map(term_id, tokenize(enrich_for_bm25(Chunk("", path, 0, 0)))))
            own_rows = np.arange(first, len(self.chunks), dtype=np.int32)
            rows += [known.postings[:, 0].astype(np.int32) + first, own_rows.repeat(len(words))]
            terms += [known.postings[:, 1], np.tile(np.array(list(words), np.int64), len(own_rows))]
            counts += [known.postings[:, 2], np.tile(np.array(list(words.values()), np.int32), len(own_rows))]
        all_terms = np.concatenate(terms)
        # numpy sorts 16-bit keys by radix, in linear time; sorting whole terms grows faster than the tree.
        buckets = all_terms.astype(np.uint16)
        self._bucket_starts = np.append(0, np.bincount(buckets, minlength=_BUCKETS).cumsum())
        order = np.argsort(buckets, kind="stable")
        self._terms, self._rows = all_terms[order], np.concatenate(rows)[order]
        self._counts = np.concatenate(counts, dtype=np.int32)[order]
        sizes = [self.rows[path].stop - self.rows[path].start for path in sorted(facts)]
        self.file_numbers: Rows = np.arange(len(facts)).repeat(sizes)
        self.lengths = np.bincount(self._rows, self._counts, len(self.chunks))
        self._vectors = np.concatenate([facts[path].vectors for path in sorted(facts)]) if facts else None

    def occurrences(self, term: int) -> tuple[Rows, Scores]:
        """The rows that hold a term, and how often each does."""
        start, end = self._bucket_starts[term % _BUCKETS :][:2]
        postings = start + np.flatnonzero(self._terms[start:end] == term)
        if not len(postings):
            return postings, np.empty(0)
        rows, places = np.unique(self._rows[postings], return_inverse=True)
        return rows, np.bincount(places, self._counts[postings]).astype(np.float64)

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
        cls, files: Manifest, model: Model | None, load: Callable[[Hashes], Mapping[str, Facts]], near: list["Index"]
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
        for path in itertools.chain(*difference(self.bulk.files, self.files)):
            live[self.bulk.rows.get(path, slice(0))] = False
        return live

    @property
    def unread(self) -> list[str]:
        """The files on which the chunker failed."""
        still = {path for path in self.bulk.unread if self.files.get(path) == self.bulk.files[path]}
        return sorted(still | self.recent.unread)

    @property
    def mode(self) -> str:
        return "hybrid" if self.model else "keyword"

    def chunks_by_language(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for path in self.files:
            counts[language_of(path)] += (rows := self.rows_of(path)).stop - rows.start
        return {language: count for language, count in counts.most_common() if count or language != SCRIPT}

    def count_files(self) -> int:
        """A file with no suffix is no script unless it starts like one."""
        return sum(language_of(path) != SCRIPT or bool(self.chunks[self.rows_of(path)]) for path in self.files)

    def rows_of(self, path: str) -> slice:
        if rows := self.recent.rows.get(path):
            return slice(rows.start + len(self.bulk.chunks), rows.stop + len(self.bulk.chunks))
        return self.bulk.rows[path]

    def row_of(self, chunk: Chunk) -> int:
        rows = self.rows_of(chunk.file_path)
        first = bisect.bisect_left(self.chunks, chunk.start_line, rows.start, rows.stop, key=attrgetter("start_line"))
        return self.chunks.index(chunk, first)

    def select(self, wanted: Callable[[str], bool]) -> Mask:
        mask = np.zeros(len(self.chunks), np.bool_)
        for path in filter(wanted, self.files):
            mask[self.rows_of(path)] = True
        return mask

    def named_in(self, text: str, allowed: Mask) -> list[Chunk]:
        """The chunks of the files whose name, less its plural and underscores, occurs in the text."""
        plain, stems = text.lower().replace("_", ""), [*self.bulk.by_stem.items(), *self.recent.by_stem.items()]
        paths = {path for stem, each in stems if stem in plain for path in each if path in self.files}
        spans = (self.rows_of(path) for path in sorted(paths))
        return [chunk for rows in spans for chunk in itertools.compress(self.chunks[rows], allowed[rows])]

    @functools.cached_property
    def lengths(self) -> Scores:
        """By row, in words. A dead row has none."""
        return np.concatenate([self.bulk.lengths, self.recent.lengths]) * self.live

    @functools.cached_property
    def file_numbers(self) -> Rows:
        """By row, a number that only the rows of its file have."""
        return np.concatenate([self.bulk.file_numbers, self.recent.file_numbers + len(self.bulk.files)])

    def occurrences(self, word: str) -> tuple[Rows, Scores]:
        """The live rows that hold a word, and how often each does."""
        term = term_id(word)
        (old_rows, old_counts), (new_rows, new_counts) = self.bulk.occurrences(term), self.recent.occurrences(term)
        rows = np.concatenate([old_rows, new_rows + len(self.bulk.chunks)])
        return rows[self.live[rows]], np.concatenate([old_counts, new_counts])[self.live[rows]]

    def keyword_scores(self, text: str) -> Scores:
        """BM25 over the live chunks."""
        scores, total = np.zeros(len(self.chunks)), int(self.live.sum())
        if not (total_length := self.lengths.sum()):
            return scores
        for word, repeats in Counter(terms_in(text)).items():
            rows, counts = self.occurrences(word)
            scores[rows] += (
                repeats * rarity(len(rows), total) * saturated(counts, self.lengths[rows] * total / total_length)
            )
        return scores

    def similarities(self, vector: Vectors) -> Scores:
        return np.concatenate([self.bulk.similarities(vector), self.recent.similarities(vector)])
