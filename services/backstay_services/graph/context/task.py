"""The code for a task: the best definitions' source, then their neighbours, then a line for each of the rest."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from ...runtime.signs import odds
from .. import walks
from ..answers import label
from ..facts import TYPES, last_name
from ..files import is_test_code, is_test_file
from ..graph import Graph
from ..linker import GUESSED
from ..values import Symbol
from . import excerpts, ranking, relevance
from .clues import Clues
from .evidence import Evidence
from .named import Named, named_in
from .page import Page, Shown, one_line
from .places import Hit

# Shares of the budget: what each stage leaves to the next, and the source of any one definition but the best.
_KEPT_AFTER_SOURCES = 0.33
_KEPT_AFTER_NEIGHBOURS = 0.12
_DEFINITION_SHARE = 0.11
_NAMED_SHARE = 0.4
# Source is shown only for a definition that scores this share of the best one.
_LEAST_SCORE, _LEAST_SCORE_FOR_REPORT = 0.2, 0.35
_LEAST_FOR_A_LINE = 0.08
# Scores are a root of the odds. The weights were fitted where an answer is known, and so are too sure.
_EVENNESS = 4
# For a short task, each further definition of a file counts for so much of the one before.
_FADING = 0.7
_MOST_TRIED = 6
_MOST_SYMBOLS = 10
_LEAST_DEFINITION_CHARS = 300
_NEIGHBOURS = 3


def _best_by_merit(scores: dict[Symbol, float], clues: Clues) -> float:
    """What a short task names comes first by right. That must not make all that its other words ask for look weak."""
    if clues.is_report or len(clues.text.split()) <= len(clues.identifiers):
        return 1
    names = set(map(last_name, clues.identifiers))
    return max((score for symbol, score in scores.items() if last_name(symbol.name) not in names), default=1)


class TaskContext:
    def __init__(self, graph: Graph, lines_of: Callable[[str], list[str]], chars: int) -> None:
        self._graph = graph
        self._lines_of = lines_of
        self._chars = chars
        self._page = Page(chars)
        # Those that have a line to themselves; and those, with all whose source is shown.
        self._mentioned: set[Symbol] = set()
        self._presented: set[Symbol] = set()
        # The room that the task's identifiers will need.
        self._reserved = 0
        self._shown_lines: defaultdict[str, set[int]] = defaultdict(set)

    def write(self, clues: Clues, evidence: Evidence, paths: list[str]) -> Page:
        graph, page = self._graph, self._page
        sums = ranking.ranked(graph, clues, evidence, paths, self._lines_of)
        scores = odds(sums, _EVENNESS)
        order = list(scores) if clues.is_report else relevance.varied(scores, _FADING)
        least = _LEAST_SCORE_FOR_REPORT if clues.is_report else _LEAST_SCORE
        named = named_in(graph, clues, paths, order)
        self._reserved = min(
            sum(len(line) + 1 for _, line, _ in self._lines_for(named)), int(self._chars * _NAMED_SHARE)
        )
        best = _best_by_merit(scores, clues)
        strong = [symbol for symbol in order if symbol.name and scores[symbol] >= least * best]
        for place, symbol in enumerate(self._add_sources(strong, evidence.hits, clues.text)):
            self._add_neighbours(place, symbol, scores)
        unshown = self._add_named(named)
        self._add_rest([s for s in order if self._is_new(s) and scores[s] >= _LEAST_FOR_A_LINE * best])

        shown = [symbol for symbol in order if symbol.name and symbol in self._presented][:_MOST_SYMBOLS]
        page.symbols = [Shown(label(s), s.path, graph[s].line, graph[s].end_line) for s in shown]
        page.named = dict.fromkeys([*(path for path in ranking.files(sums) if path in page.named), *page.named])
        notes = []
        if not page.pieces:
            notes.append("Nothing fits in this budget." if order else "Nothing matches. Try other words.")
        if named.absent:
            notes.append(f"Not found in this repository: {', '.join(named.absent)}.")
        if unshown:
            notes.append(f"No room for {', '.join(unshown)}; read_symbol has them.")
        if named.passed_over:
            notes.append(f"{named.passed_over} later identifiers were not looked up one by one.")
        page.note = " ".join(notes) or None
        return page

    def _lines_for(self, named: Named) -> Iterator[tuple[str, str, Symbol]]:
        """For each identifier that is not on the page yet: itself, its line, and its place."""
        text = self._page.text
        for word, symbol in named.defined.items():
            if self._is_new(symbol):
                yield word, one_line(self._graph, symbol), symbol
        for word, path in named.used.items():
            if not re.search(rf"\b{re.escape(last_name(word))}\b", text):
                yield word, f"{path} has {word}, and nothing here defines it", Symbol(path)

    def _add_named(self, named: Named) -> list[str]:
        """Returns the identifiers for which there is no room."""
        heading, unshown = "\n## Also named in the task\n", []
        for word, line, symbol in self._lines_for(named):
            if self._page.add(heading + line, [symbol.path]):
                heading = ""
                self._mentioned.add(symbol)
                self._presented.add(symbol)
            else:
                unshown.append(word)
        return unshown

    def _is_new(self, symbol: Symbol) -> bool:
        return symbol not in self._mentioned and self._graph[symbol].line not in self._shown_lines[symbol.path]

    def _add_sources(self, symbols: list[Symbol], hits: Sequence[Hit], task: str) -> list[Symbol]:
        graph, chars = self._graph, self._chars
        shown: list[Symbol] = []
        for symbol in filter(self._is_new, symbols[: _MOST_TRIED + chars // 1000]):
            known, lines, seen = graph[symbol], self._lines_of(symbol.path), self._shown_lines[symbol.path]
            room = max(int(chars * _DEFINITION_SHARE * (1 if shown else 2)), min(_LEAST_DEFINITION_CHARS, chars // 2))
            numbers = [n for n in excerpts.choose(graph, symbol, lines, hits, task, room) if n not in seen] or [
                known.line
            ]
            piece = f"\n## {symbol.path}:{known.line} {symbol.name}\n{excerpts.render(lines, numbers, known.end_line)}"
            kept = max(int(chars * _KEPT_AFTER_SOURCES), self._reserved) if shown else 0
            if self._page.add(piece, [symbol.path], keeping=kept):
                shown.append(symbol)
                self._presented.add(symbol)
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
            self._presented.add(symbol)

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
                kept = max(int(self._chars * _KEPT_AFTER_NEIGHBOURS), self._reserved)
                if each not in self._mentioned and self._page.add(
                    f"- {title} {line}", [each.path], keeping=kept, to=place
                ):
                    self._mentioned.add(each)
                    self._presented.add(each)
