"""Ranks definitions for a task: by what search found, and by the words of their names, comments and code."""

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from .. import walks
from ..facts import DECLARED, FUNCTIONS, TYPES, VALUES, container, last_name
from ..files import is_test_code
from ..graph import Graph
from ..values import Symbol
from .clues import clues_in
from .places import Hit, defined_as, extents_in, overlap
from .terms import Wanted, terms_in

# What each sign counts for, beside how much of the task a definition's name and summary cover.
_HIT, _FILE, _NAME, _BODY = 0.6, 0.2, 0.4, 0.5
# An identifier in a task is what it asks about; a word with a capital, such as `URL`, may be just a word.
_SPELLED_OUT, _CAPITALISED = 2.0, 0.3
_VALUE, _TEST = 0.7, 0.3
_MOST_BY_NAME = 600
_MOST_RANKED = 600
_MOST_BODIES = 20
_BODY_LINES = 80
_MOST_NAMESAKES = 3


def ranked(
    graph: Graph,
    task: str,
    hits: Sequence[Hit],
    paths: Sequence[str],
    lines_of: Callable[[str], list[str]] | None = None,
) -> dict[Symbol, float]:
    """Best first. A file stands for itself when search found it and it defines nothing."""
    wanted, allowed = Wanted(task, graph.named), set(paths)
    found = _found(graph, [hit for hit in hits if hit.file_path in allowed])
    names = sorted(wanted.names, key=lambda name: (-wanted.fit(name), name))
    alike = (s for name in names for s in graph.named[name] if s.path in allowed and graph[s].kind not in VALUES)
    spelled = dict(_spelled_out(graph, task))
    candidates = (*found, *itertools.islice(alike, _MOST_BY_NAME), *spelled)
    worded = {symbol: _by_words(graph, wanted, symbol) for symbol in candidates if symbol.path in allowed}
    # Like search's ranks, words count against the best that there is: most of a task's may be nowhere in the code.
    best = max(worded.values(), default=0) or 1
    scores, wants_tests = {}, "test" in wanted.terms
    for symbol, words in worded.items():
        score = (found.get(symbol, 0) + words / best) * _standing(graph, symbol) + spelled.get(symbol, 0)
        scores[symbol] = score * (1 if wants_tests or not is_test_code(symbol.path) else _TEST)
    # A header has the comment that matches, and the body is what has to change.
    for declaration in [symbol for symbol in scores if DECLARED in graph[symbol].flags]:
        for definition in (each for each in walks.targets(graph, declaration, "declares") if each.path in allowed):
            scores[definition] = max(scores.get(definition, 0), scores.pop(declaration, 0))
    scores = _best_first(scores)
    # Reading code is slow, so it only decides among the best.
    for symbol in list(scores)[:_MOST_BODIES]:
        if wants_tests or not is_test_code(symbol.path):
            known = graph[symbol]
            lines = lines_of(symbol.path) if lines_of and not _has_methods(graph, symbol) else []
            body = " ".join([symbol.name, known.summary, *lines[known.line - 1 : known.end_line][:_BODY_LINES]])
            scores[symbol] += _BODY * wanted.share(wanted.terms & terms_in(body)) * _standing(graph, symbol)
    return _best_first(scores)


def _best_first(scores: dict[Symbol, float]) -> dict[Symbol, float]:
    return dict(heapq.nsmallest(_MOST_RANKED, scores.items(), key=lambda item: (-item[1], item[0])))


def varied(scores: dict[Symbol, float], fading: float = 0.8) -> list[Symbol]:
    """Each further definition of a file counts for less, so that one file does not take the whole budget."""
    seen: Counter[str] = Counter()
    weighed = {}
    for symbol, score in sorted(scores.items(), key=lambda item: -item[1]):
        weighed[symbol] = score * fading ** seen[symbol.path]
        seen[symbol.path] += 1
    return sorted(weighed, key=lambda symbol: -weighed[symbol])


def _found(graph: Graph, hits: Sequence[Hit]) -> dict[Symbol, float]:
    """Each definition in a file that search found, by the rank of that file and of the best hit on the definition."""
    by_file: defaultdict[str, list[tuple[float, Hit]]] = defaultdict(list)
    for rank, hit in enumerate(hits):
        by_file[hit.file_path].append((1 / (1 + rank / 3), hit))
    return {
        symbol: _FILE * own[0][0] + _HIT * max(weight * overlap(hit, *lines) for weight, hit in own)
        for path, own in by_file.items()
        for symbol, lines in (extents_in(graph, path) or {Symbol(path): (0, 0)}).items()
    }


def _has_methods(graph: Graph, symbol: Symbol) -> bool:
    return graph[symbol].kind in TYPES and any(graph[each].kind in FUNCTIONS for each in graph.members(symbol))


def _by_words(graph: Graph, wanted: Wanted, symbol: Symbol) -> float:
    known, name = graph[symbol], last_name(symbol.name)
    own = wanted.shared(name) | wanted.shared(known.summary)
    around = wanted.shared(container(symbol.name)) | wanted.shared(symbol.path) | wanted.shared(known.signature)
    return wanted.share(own) + wanted.share(around - own) / 2 + _NAME * wanted.fit(name)


def _standing(graph: Graph, symbol: Symbol) -> float:
    """Whatever the task, code that is much used is likelier to be meant, and a constant less so."""
    return (_VALUE if graph[symbol].kind in VALUES else 1) + math.log(1 + len(graph.incoming[symbol])) / 20


def _spelled_out(graph: Graph, task: str) -> Iterator[tuple[Symbol, float]]:
    """The definitions that the task names as identifiers, rather than in words."""
    clues = clues_in(task)
    for words, weight in ((clues.capitalised, _CAPITALISED), (clues.identifiers, _SPELLED_OUT)):
        yield from ((symbol, weight) for word in words for symbol in defined_as(graph, word)[:_MOST_NAMESAKES])
