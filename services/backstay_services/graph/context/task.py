"""The code for a task: the best definitions' source, then their neighbours, then a line for each of the rest."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from .. import walks
from ..facts import TYPES
from ..files import is_test_code, is_test_file
from ..graph import Graph
from ..linker import GUESSED
from ..values import Symbol
from . import excerpts, relevance
from .page import Page, one_line

# Shares of the budget: what each stage leaves to the next, and the source of any one definition but the best.
_KEPT_AFTER_SOURCES = 0.33
_KEPT_AFTER_NEIGHBOURS = 0.12
_DEFINITION_SHARE = 0.11
# Source is shown only for a definition that scores this share of the best one.
_LEAST_SCORE = 0.12
_MOST_TRIED = 6
_LEAST_DEFINITION_CHARS = 300
_NEIGHBOURS = 3


class TaskContext:
    def __init__(self, graph: Graph, lines_of: Callable[[str], list[str]], chars: int) -> None:
        self._graph = graph
        self._lines_of = lines_of
        self._chars = chars
        self._page = Page(chars)
        self._mentioned: set[Symbol] = set()
        self._shown_lines: defaultdict[str, set[int]] = defaultdict(set)

    def write(self, task: str, hits: Sequence[relevance.Hit], paths: list[str]) -> Page:
        scores = relevance.ranked(self._graph, task, hits, paths, self._lines_of)
        order = relevance.varied(scores)
        shown = self._add_sources([s for s in order if s.name and scores[s] >= _LEAST_SCORE * scores[order[0]]], hits)
        for place, symbol in enumerate(shown):
            self._add_neighbours(place, symbol, scores)
        self._add_rest([symbol for symbol in order if self._is_new(symbol)])
        if not self._page.pieces:
            self._page.note = "Nothing fits in this budget." if order else "Nothing matches. Try other words."
        return self._page

    def _is_new(self, symbol: Symbol) -> bool:
        return symbol not in self._mentioned and self._graph[symbol].line not in self._shown_lines[symbol.path]

    def _add_sources(self, symbols: list[Symbol], hits: Sequence[relevance.Hit]) -> list[Symbol]:
        graph, chars = self._graph, self._chars
        shown: list[Symbol] = []
        for symbol in filter(self._is_new, symbols[: _MOST_TRIED + chars // 1000]):
            known, lines, seen = graph[symbol], self._lines_of(symbol.path), self._shown_lines[symbol.path]
            room = max(int(chars * _DEFINITION_SHARE * (1 if shown else 2)), min(_LEAST_DEFINITION_CHARS, chars // 2))
            numbers = [n for n in excerpts.choose(graph, symbol, lines, hits, room) if n not in seen] or [known.line]
            piece = f"\n## {symbol.path}:{known.line} {symbol.name}\n{excerpts.render(lines, numbers, known.end_line)}"
            if self._page.add(piece, [symbol.path], keeping=int(chars * _KEPT_AFTER_SOURCES) if shown else 0):
                shown.append(symbol)
                # A method whose signature stands in its class's outline may still be shown in full.
                bare = {n for n in numbers[1:] if known.kind in TYPES and not {n + 1, n + 2} & {*numbers}}
                seen.update(set(numbers) - bare)
        return shown

    def _add_rest(self, symbols: list[Symbol]) -> None:
        """A line each, those of files that are not yet named first."""
        firsts = {symbol.path: symbol for symbol in reversed(symbols) if symbol.path not in self._page.named}
        heading = "\n## Also relevant\n"
        for symbol in sorted(symbols[: self._chars // 100], key=lambda symbol: firsts.get(symbol.path) != symbol):
            if not self._page.add(heading + one_line(self._graph, symbol), [symbol.path]):
                break
            heading = ""

    def _add_neighbours(self, place: int, symbol: Symbol, scores: dict[Symbol, float]) -> None:
        graph = self._graph
        using = walks.spread([symbol], walks.dependents(graph), 2, 500)
        edges = [edge for edge in graph.outgoing[symbol] if edge.confidence != GUESSED]
        groups = {
            "used by": [
                s
                for s, step in using.items()
                if step.depth == 1 and step.edge.relation != "declares" and s.name and not is_test_code(s.path)
            ],
            "uses": [e.target for e in edges if e.relation in ("calls", "inherits") and e.target.name],
            "tested by": [each for each in using if is_test_file(each.path)],
        }
        for title, found in groups.items():
            fresh = [each for each in dict.fromkeys(found) if self._is_new(each) or not each.name]
            fresh.sort(key=lambda each: (-scores.get(each, 0), each.path == symbol.path))
            for each in fresh[: _NEIGHBOURS if place < _NEIGHBOURS and title != "tested by" else 1]:
                line = one_line(graph, each) if each.name else f"{each.path}:{using[each].edge.line}"
                kept = int(self._chars * _KEPT_AFTER_NEIGHBOURS)
                if each not in self._mentioned and self._page.add(
                    f"- {title} {line}", [each.path], keeping=kept, to=place
                ):
                    self._mentioned.add(each)
