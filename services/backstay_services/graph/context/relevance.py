"""Ranks definitions for a task, by search hits and by the words of their names."""

import functools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Protocol

from ..facts import FUNCTIONS, VALUES, container, last_name
from ..files import is_test_code
from ..graph import Graph
from ..resolver import Symbol

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_FILLER = re.compile(
    "a|an|and|are|do|doe|for|from|how|in|is|it|of|on|or|that|the|thi|to|what|when|where|which|why|with"
)
_IDENTIFIER = re.compile(r".*([a-z][A-Z]|_|\w\.\w).*|[A-Z]\w*")
_MOST_NAMESAKES = 3


class Hit(Protocol):
    file_path: str
    start_line: int
    end_line: int


@functools.lru_cache(maxsize=2**17)
def _terms(text: str) -> frozenset[str]:
    """Words, cut so that `signing`, `signed` and `sign` meet."""
    words = (part.lower() for part in _PART.findall(text))
    stems = (re.sub(r"(?<=...)(ations?|ing|ed|ers?|e?s|e)$", "", word) for word in words if not _FILLER.fullmatch(word))
    return frozenset(stems)


def ranked(graph: Graph, task: str, hits: Sequence[Hit], paths: Sequence[str]) -> dict[Symbol, float]:
    """Best first. A file stands for a hit outside all of its definitions."""
    scores: defaultdict[Symbol, float] = defaultdict(float)
    for rank, hit in enumerate(hit for hit in hits if hit.file_path in graph.facts):
        for symbol, share in _shares(graph, hit).items():
            scores[symbol] = max(scores[symbol], share / (1 + rank / 3)) + scores[symbol] / 4
    allowed = set(paths)
    for symbol, score in _by_words(graph, task).items():
        if symbol.path in allowed:
            scores[symbol] += score * (0.6 if symbol in scores else 0.4)
    for symbol in _named_in(graph, task):
        if symbol.path in allowed:
            scores[symbol] += 2
    wants_tests = "test" in _terms(task)
    for symbol in scores:
        scores[symbol] *= 0.3 if is_test_code(symbol.path) and not wants_tests else 1
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))


def varied(scores: dict[Symbol, float]) -> list[Symbol]:
    """Each further definition of a file counts for less, so that one file does not take the whole budget."""
    seen: Counter[str] = Counter()
    weighed = {}
    for symbol, score in sorted(scores.items(), key=lambda item: -item[1]):
        weighed[symbol] = score * 0.8 ** seen[symbol.path]
        seen[symbol.path] += 1
    return sorted(weighed, key=lambda symbol: -weighed[symbol])


def _shares(graph: Graph, hit: Hit) -> dict[Symbol, float]:
    """The definitions under a hit, by how much of it each has. A method takes its lines from its class."""
    owners = dict.fromkeys(range(hit.start_line, hit.end_line + 1), Symbol(hit.file_path))
    for symbol in sorted(graph.symbols([hit.file_path]), key=lambda symbol: graph[symbol].line):
        known, owner = graph[symbol], Symbol(symbol.path, container(symbol.name))
        if known.kind != "field" and not (owner in graph and graph[owner].kind in FUNCTIONS):
            owners |= dict.fromkeys(
                range(max(known.line, hit.start_line), min(known.end_line, hit.end_line) + 1), symbol
            )
    lines: defaultdict[Symbol, float] = defaultdict(float)
    for symbol in owners.values():
        lines[symbol] += 1 if symbol.name else 0.05
    return {symbol: (n / max(lines.values())) ** 0.5 * (1 if symbol.name else 0.3) for symbol, n in lines.items()}


def _by_words(graph: Graph, task: str) -> dict[Symbol, float]:
    """From 0 to 1: how much of the task a name covers, rare words counting more, and how little else it has."""
    wanted = _terms(task)
    matches = {name: shared for name in graph.named if (shared := wanted & _terms(name))}
    weights = {
        term: math.log(1 + len(graph.named) / (1 + sum(term in shared for shared in matches.values())))
        for term in wanted
    }
    scores = {}
    for name, shared in matches.items():
        for symbol in graph.named[name]:
            if graph[symbol].kind not in VALUES:
                around = wanted & (_terms(container(symbol.name)) | _terms(symbol.path)) - shared
                covered = math.fsum(weights[term] for term in shared) + math.fsum(weights[term] for term in around) / 2
                use = 1 + math.log(1 + len(graph.incoming[symbol])) / 10
                scores[symbol] = covered * (len(shared) / len(_terms(name))) ** 0.5 * use
    best = max(scores.values(), default=1)
    return {symbol: (score / best) ** 2 for symbol, score in scores.items() if score > best / 3}


def _named_in(graph: Graph, task: str) -> list[Symbol]:
    """The definitions that the task spells out, as identifiers rather than as words."""
    words, found = [word.strip(".") for word in re.findall(r"[\w$.]+", task)], []
    for position, word in enumerate(words):
        starts_sentence = position == 0 and word.istitle() and len(words) > 1
        if (
            len(words) == 1
            or f"`{word}" in task
            or f"{word}(" in task
            or (_IDENTIFIER.fullmatch(word) and not starts_sentence)
        ):
            same = [s for s in graph.named.get(last_name(word), ()) if f".{s.name}".endswith(f".{word}")]
            same.sort(key=lambda s: (is_test_code(s.path), graph[s].kind == "field", -len(graph.incoming[s])))
            found += same[:_MOST_NAMESAKES]
    return found
