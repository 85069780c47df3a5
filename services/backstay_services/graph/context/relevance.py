"""Ranks definitions for a short task: by what search found, and by the words of their names, comments and code."""

import functools
import heapq
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from backstay.common.words import without_contractions

from ...runtime.signs import Signs, scaled, weighed
from .. import walks
from ..facts import DECLARED, FUNCTIONS, TYPES, VALUES, container, last_name
from ..files import is_test_code
from ..graph import Graph
from ..values import Symbol
from .clues import Clues
from .evidence import Evidence
from .places import by_hits, defined_as, extents_in, is_aside
from .terms import Wanted, counts_in, saturated
from .weights import FOR_TASK

_MOST_BY_NAME = 600
_MOST_RANKED = 600
_MOST_BODIES = 30
_BODY_LINES = 80
_USUAL_BODY_TERMS = 120
_MOST_NAMESAKES = 3


class Task:
    """A file stands for itself when search found it and it defines nothing."""

    def __init__(
        self, graph: Graph, clues: Clues, evidence: Evidence, paths: Sequence[str], lines_of: Callable[[str], list[str]]
    ) -> None:
        self._graph, self._clues, self._evidence, self._lines_of = graph, clues, evidence, lines_of
        self._wanted, self._allowed = Wanted(without_contractions(clues.text), graph.named), set(paths)

    def ranked(self) -> dict[Symbol, float]:
        """The log of each definition's odds."""
        signs = self.signs()
        sums = weighed(signs["name"], signs, FOR_TASK)
        # A header has the comment that matches, and the body is what has to change.
        for declaration in [symbol for symbol in sums if DECLARED in self._graph[symbol].flags]:
            definitions = [s for s in walks.targets(self._graph, declaration, "declares") if s.path in self._allowed]
            for definition in definitions:
                sums[definition] = max(sums.get(definition, -math.inf), sums[declaration])
            if definitions:
                del sums[declaration]
        # Reading code is slow, so it only decides among the best.
        best = list(best_first(sums))[:_MOST_BODIES]
        for symbol, gain in weighed(best, self.signs_of_bodies(best), FOR_TASK).items():
            sums[symbol] += gain
        return sums

    def signs(self) -> Signs[Symbol]:
        """Each candidate has an entry under `name`."""
        graph, wanted, allowed = self._graph, self._wanted, self._allowed
        hits = [hit for hit in self._evidence.hits if hit.file_path in allowed]
        files = {hit.file_path: 1 / (1 + rank / 3) for rank, hit in reversed(list(enumerate(hits)))}
        spans = {s: lines for p in files for s, lines in (extents_in(graph, p) or {Symbol(p): (0, 0)}).items()}
        names = sorted(wanted.names, key=lambda name: (-wanted.fit(name), name))
        alike = (s for name in names for s in graph.named[name] if s.path in allowed and graph[s].kind not in VALUES)
        spelled, capitalised = self._defined(self._clues.identifiers), self._defined(self._clues.capitalised)
        found = {s: graph[s] for s in (*spans, *itertools.islice(alike, _MOST_BY_NAME), *spelled, *capitalised)}
        own = {s: wanted.shared(last_name(s.name)) | wanted.shared(known.summary) for s, known in found.items()}
        shared = functools.cache(wanted.shared)
        around = {s: shared(container(s.name)) | shared(s.path) | shared(known.signature) for s, known in found.items()}
        covered = {symbol: wanted.share(terms) for symbol, terms in own.items()}
        # Like search's ranks, words count against the best that there is: most of a task's may be nowhere in the code.
        best = max(covered.values(), default=0) or 1
        return {
            "hit": by_hits(spans, hits),
            "file hit": {symbol: files[symbol.path] for symbol in spans},
            "name and summary": scaled(covered),
            "name": {symbol: wanted.fit(last_name(symbol.name)) / best for symbol in found},
            "surroundings": {symbol: wanted.share(around[symbol] - own[symbol]) / best for symbol in found},
            "much used": {symbol: math.log1p(len(graph.incoming[symbol])) / 3 for symbol in found},
            "value": {symbol: known.kind in VALUES for symbol, known in found.items()},
            "type": {symbol: known.kind in TYPES for symbol, known in found.items()},
            "tested": scaled(self._evidence.tested(graph), 1),
            "spelled out": spelled,
            "capitalised": capitalised,
            "test": {} if "test" in wanted.terms else {symbol: is_test_code(symbol.path) for symbol in found},
            "aside": {symbol: is_aside(symbol.path) for symbol in found},
        }

    def signs_of_bodies(self, symbols: Iterable[Symbol]) -> Signs[Symbol]:
        wanted, covered, worded = self._wanted, {}, {}
        for symbol in symbols:
            known = self._graph[symbol]
            lines = [] if self._has_methods(symbol) else self._lines_of(symbol.path)[known.line - 1 : known.end_line]
            counts = counts_in(" ".join([symbol.name, known.summary, *lines[:_BODY_LINES]]))
            shared: Counter[str] = Counter()
            for form in counts.keys() & wanted.forms.keys():
                shared[wanted.forms[form]] += counts[form]
            length = counts.total() / _USUAL_BODY_TERMS
            covered[symbol] = wanted.share(shared)
            worded[symbol] = math.fsum(wanted.weights[t] * saturated(count, length) for t, count in shared.items())
        return {"body": covered, "body words": scaled(worded)}

    def _has_methods(self, symbol: Symbol) -> bool:
        graph = self._graph
        return graph[symbol].kind in TYPES and any(graph[each].kind in FUNCTIONS for each in graph.members(symbol))

    def _defined(self, words: Iterable[str]) -> dict[Symbol, float]:
        found = (symbol for word in words for symbol in defined_as(self._graph, word)[:_MOST_NAMESAKES])
        return {symbol: 1 for symbol in found if symbol.path in self._allowed}


def best_first(scores: Mapping[Symbol, float]) -> dict[Symbol, float]:
    return dict(heapq.nsmallest(_MOST_RANKED, scores.items(), key=lambda item: (-item[1], item[0])))


def varied(scores: dict[Symbol, float], fading: float = 0.8) -> list[Symbol]:
    """Each further definition of a file counts for less, so that one file does not take the whole budget."""
    seen: Counter[str] = Counter()
    faded = {}
    for symbol, score in sorted(scores.items(), key=lambda item: -item[1]):
        faded[symbol] = score * fading ** seen[symbol.path]
        seen[symbol.path] += 1
    return sorted(faded, key=lambda symbol: -faded[symbol])
