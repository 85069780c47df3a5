"""Fuses keyword and embedding ranks, then lets semble rerank. Ties break by place, so answers are repeatable."""

import numpy as np
from semble.ranking import apply_query_boost, boost_multi_chunk_files, rerank_topk, resolve_alpha
from semble.types import Chunk

from .index import Index, Mask, Scores
from .kinds import terms_in

Ranked = list[tuple[Chunk, float]]
_CANDIDATES_PER_RESULT = 5
_FEWEST_CANDIDATES = 50
_RANK_OFFSET = 60


def _place(chunk: Chunk) -> tuple[str, int, str]:
    return chunk.file_path, chunk.start_line, chunk.content


def _best(index: Index, scores: Scores, allowed: Mask, count: int) -> Ranked:
    rows = np.flatnonzero(allowed & (scores > 0))
    if len(rows) > count:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    ranked = [(index.chunks[row], float(scores[row])) for row in rows]
    return sorted(ranked, key=lambda hit: (-hit[1], _place(hit[0])))[:count]


def search(index: Index, query: str, allowed: Mask, top_k: int, *, is_code: bool) -> Ranked:
    meaning = resolve_alpha(query, None) if index.model else 0.0
    signals = [(1 - meaning, index.keyword_scores(query))]
    if index.model:
        signals.append((meaning, index.similarities(index.model.embed([query])[0])))
    fused: dict[Chunk, float] = {}
    for weight, scores in signals:
        candidates = _best(index, scores, allowed, max(top_k * _CANDIDATES_PER_RESULT, _FEWEST_CANDIDATES))
        for rank, (chunk, _) in enumerate(candidates, 1):
            fused[chunk] = fused.get(chunk, 0.0) + weight / (_RANK_OFFSET + rank)
    if not is_code:
        return sorted(fused.items(), key=lambda hit: -hit[1])[:top_k]
    boost_multi_chunk_files(fused)
    # semble also promotes definitions that neither signal found, in files that are named like the query.
    boosted = apply_query_boost(fused, query, index.named_in(query, allowed))
    return rerank_topk(dict(sorted(boosted.items(), key=lambda hit: _place(hit[0]))), top_k, penalise_paths=True)


def related(index: Index, chunk: Chunk, allowed: Mask, top_k: int) -> Ranked:
    model = index.model
    scores = index.similarities(model.embed([chunk.content])[0]) if model else index.keyword_scores(chunk.content)
    return [hit for hit in _best(index, scores, allowed, top_k + 1) if hit[0] != chunk][:top_k]


def excerpt(chunk: Chunk, query: str, most_lines: int) -> tuple[int, str]:
    """The first line's number and the text to show: the chunk's start, unless the match lies beyond it."""
    lines = chunk.content.rstrip("\n").split("\n")
    words = set(terms_in(query))
    matches = [len(words.intersection(terms_in(line))) for line in lines]
    best = matches.index(max(matches))
    start = best if best >= most_lines > 0 else next((n for n, line in enumerate(lines) if line.strip()), 0)
    return chunk.start_line + start, "\n".join(lines[start : start + most_lines])
