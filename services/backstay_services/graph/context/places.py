"""From a search hit or a name to the definitions that it bears on."""

import functools
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Protocol

from ..facts import FUNCTIONS, IMPLEMENTATION, container, last_name, plain_name
from ..files import is_test_code
from ..graph import Graph
from ..values import Symbol

_ASIDE = re.compile(r"(^|/)(_?vendor(ed)?|third_?party|node_modules|docs?|examples?|benchmarks?|dist)/|[.-]min\.js$")


class Hit(Protocol):
    file_path: str
    start_line: int
    end_line: int


def extents_in(graph: Graph, path: str) -> dict[Symbol, tuple[int, int]]:
    """The first and last line of each, its comment included. A class ends where its methods begin."""
    extents: dict[Symbol, tuple[int, int]] = {}
    for symbol in sorted(graph.symbols([path]), key=lambda symbol: graph[symbol].line):
        known, owner = graph[symbol], Symbol(path, container(symbol.name))
        if known.kind not in ("field", IMPLEMENTATION) and not (owner in graph and graph[owner].kind in FUNCTIONS):
            extents[symbol] = top, _ = known.line - known.lines_above, known.end_line
            if owner in extents and extents[owner][1] >= top:
                extents[owner] = extents[owner][0], max(top - 1, extents[owner][0])
    return extents


def overlap(hit: Hit, first: int, last: int) -> float:
    shared = min(last, hit.end_line) - max(first, hit.start_line) + 1
    return math.sqrt(max(shared, 0) / (min(hit.end_line - hit.start_line, last - first) + 1))


def defined_as(graph: Graph, word: str, *, loosely: bool = False) -> list[Symbol]:
    """Likeliest first. Loosely, what stands before a dot may be a variable or a module."""
    every = graph.named.get(last_name(word), ())
    same = [symbol for symbol in every if f".{plain_name(symbol.name)}".endswith(f".{word}")]
    if loosely and not same:
        owner = last_name(container(word))
        same = [s for s in every if last_name(container(s.name)) == owner or f"/{owner}" in f"/{s.path}"] or [*every]
    return sorted(same, key=lambda s: (is_test_code(s.path), graph[s].kind == "field", -len(graph.incoming[s])))


def by_hits(spans: Mapping[Symbol, tuple[int, int]], hits: Sequence[Hit]) -> dict[Symbol, float]:
    """By the rank of the best hit on each, and how much of it that covers."""
    by_file = defaultdict(list)
    for rank, hit in enumerate(hits):
        by_file[hit.file_path].append((1 / (1 + rank / 4), hit))
    return {
        symbol: max(weight * overlap(hit, *lines) for weight, hit in by_file[symbol.path])
        for symbol, lines in spans.items()
        if symbol.path in by_file
    }


@functools.lru_cache(maxsize=2**16)
def is_aside(path: str) -> bool:
    """Whether it is no part of the product, so that a task seldom lies there."""
    return bool(_ASIDE.search(path))
