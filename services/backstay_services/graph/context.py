"""Text for a model, within a budget: the code for a task, the graph around a question, or a map of the repository."""

import posixpath
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from . import relevance, walks
from .analysis.overview import users
from .answers import count, label
from .facts import FUNCTIONS, TYPES, container
from .files import is_test_code, is_test_file, language_of
from .graph import Graph
from .linker import GUESSED
from .resolver import Symbol

# Shares of the budget: what each stage leaves to the next, and the source of any one definition but the best.
_KEPT_AFTER_SOURCES = 0.33
_KEPT_AFTER_NEIGHBOURS = 0.12
_DEFINITION_SHARE = 0.11
# Source is shown only for a definition that scores this share of the best one.
_LEAST_SCORE = 0.12
_MOST_TRIED = 6
_LEAST_DEFINITION_CHARS = 300
_NEIGHBOURS = 3
_LONGEST_LINE = 160


@dataclass
class Page:
    """Takes pieces for as long as they fit."""

    room: int
    pieces: list[str] = field(default_factory=list)
    named: dict[str, None] = field(default_factory=dict)
    note: str | None = None

    def add(self, piece: str, paths: Iterable[str] = (), *, keeping: int = 0, to: int | None = None) -> bool:
        """Add it at the end, or `to` an earlier piece, if that leaves the room that the caller is `keeping`."""
        if fits := len(piece) + 1 <= self.room - keeping:
            self.room -= len(piece) + 1
            if to is None:
                self.pieces.append(piece)
            else:
                self.pieces[to] += f"\n{piece}"
            self.named |= dict.fromkeys(paths)
        return fits

    @property
    def text(self) -> str:
        return "\n".join(self.pieces).strip()

    @property
    def files(self) -> list[str]:
        return list(self.named)


def _one_line(graph: Graph, symbol: Symbol) -> str:
    known, owner = graph[symbol], container(symbol.name)
    signature = known.signature if len(known.signature) <= 110 else known.signature[:109] + "…"
    return f"{symbol.path}:{known.line} {f'[{owner}] ' * bool(owner)}{signature}".rstrip()


class TaskContext:
    def __init__(self, graph: Graph, lines_of: Callable[[str], list[str]], chars: int) -> None:
        self._graph = graph
        self._lines_of = lines_of
        self._chars = chars
        self._page = Page(chars)
        self._mentioned: set[Symbol] = set()
        self._shown_lines: defaultdict[str, set[int]] = defaultdict(set)

    def write(self, task: str, hits: Sequence[relevance.Hit], paths: list[str]) -> Page:
        scores = relevance.ranked(self._graph, task, hits, paths)
        order = _varied(scores)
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
        shown: list[Symbol] = []
        for symbol in filter(self._is_new, symbols[: _MOST_TRIED + self._chars // 1000]):
            source, numbers = self._source(symbol, hits)
            piece = f"\n## {symbol.path}:{self._graph[symbol].line} {symbol.name}\n{source}"
            if self._page.add(piece, [symbol.path], keeping=int(self._chars * _KEPT_AFTER_SOURCES) if shown else 0):
                shown.append(symbol)
                self._shown_lines[symbol.path] |= numbers
        return shown

    def _add_rest(self, symbols: list[Symbol]) -> None:
        """A line each, those of files that are not yet named first."""
        firsts = {symbol.path: symbol for symbol in reversed(symbols) if symbol.path not in self._page.named}
        heading = "\n## Also relevant\n"
        for symbol in sorted(symbols[: self._chars // 100], key=lambda symbol: firsts.get(symbol.path) != symbol):
            if not self._page.add(heading + _one_line(self._graph, symbol), [symbol.path]):
                break
            heading = ""

    def _source(self, symbol: Symbol, hits: Sequence[relevance.Hit]) -> tuple[str, set[int]]:
        """Whole if it fits. Else a class gives its members' signatures, and a function the part that search found."""
        graph, lines = self._graph, self._lines_of(symbol.path)
        known = graph[symbol]
        room = min(max(int(self._chars * _DEFINITION_SHARE), _LEAST_DEFINITION_CHARS), self._chars // 2)
        room *= 1 if self._page.pieces or self._chars < 2000 else 2
        numbers = [
            n
            for n in _without_long_comments(lines, known.line, known.end_line)
            if n not in self._shown_lines[symbol.path]
        ]
        if sum(len(lines[n - 1]) + 1 for n in numbers) > room:
            members = sorted(
                {
                    graph[m].line
                    for m in graph.members(symbol)
                    if container(m.name) == symbol.name and graph[m].kind in FUNCTIONS
                }
            )
            found = [
                hit.start_line
                for hit in hits
                if hit.file_path == symbol.path and known.line <= hit.start_line <= known.end_line
            ]
            if known.kind in TYPES and members:
                numbers = [n for n in numbers if n in members or n < min(members[0], known.line + 8)]
            elif found:
                numbers = [n for n in numbers if n < known.line + 2 or n >= found[0]]
        shown: list[str] = []
        previous = known.line - 1
        for number in numbers:
            if (room := room - len(line := lines[number - 1][:_LONGEST_LINE]) - 1) < 0 and shown:
                break
            gap = any(skipped.strip() for skipped in lines[previous : number - 1])
            shown.append(f"{line}  … line {number}" if gap else line)
            previous = number
        rest = f"\n… to line {known.end_line}" * (previous < known.end_line)
        is_outline = known.kind in TYPES and bool(rest or len(numbers) <= known.end_line - known.line)
        return textwrap.dedent("\n".join(shown)) + rest, {known.line} if is_outline else {
            n for n in numbers if n <= previous
        }

    def _add_neighbours(self, place: int, symbol: Symbol, scores: dict[Symbol, float]) -> None:
        graph = self._graph
        using = walks.spread([symbol], walks.dependents(graph), 2, 500)
        edges = [edge for edge in graph.outgoing.get(symbol, ()) if edge.confidence != GUESSED]
        groups = {
            "used by": [s for s, step in using.items() if step.depth == 1 and s.name and not is_test_code(s.path)],
            "uses": [e.target for e in edges if e.relation in ("calls", "inherits") and e.target.name],
            "tested by": [each for each in using if is_test_file(each.path)],
        }
        for title, found in groups.items():
            fresh = [each for each in dict.fromkeys(found) if self._is_new(each) or not each.name]
            fresh.sort(key=lambda each: (-scores.get(each, 0), each.path == symbol.path))
            for each in fresh[: _NEIGHBOURS if place < _NEIGHBOURS and title != "tested by" else 1]:
                line = _one_line(graph, each) if each.name else f"{each.path}:{using[each].edge.line}"
                kept = int(self._chars * _KEPT_AFTER_NEIGHBOURS)
                if each not in self._mentioned and self._page.add(
                    f"- {title} {line}", [each.path], keeping=kept, to=place
                ):
                    self._mentioned.add(each)


def _varied(scores: dict[Symbol, float]) -> list[Symbol]:
    """Each further definition of a file counts for less, so that one file does not take the whole budget."""
    seen: Counter[str] = Counter()
    weighed = {}
    for symbol, score in scores.items():
        weighed[symbol] = score * 0.8 ** seen[symbol.path]
        seen[symbol.path] += 1
    return sorted(weighed, key=lambda symbol: -weighed[symbol])


def _without_long_comments(lines: list[str], first: int, last: int) -> list[int]:
    """The numbers of these lines, less blank ones and all but the first paragraph of a docstring."""
    numbers, in_docstring, skipping = [], False, False
    for number in range(first, min(last, len(lines)) + 1):
        line = lines[number - 1].strip()
        if line.count('"""') == 1:
            in_docstring, skipping = not in_docstring and line.lstrip("r").startswith('"""'), False
        skipping |= in_docstring and not line
        numbers += [number] * bool(line and not skipping)
    return numbers


def around_question(graph: Graph, question: str, paths: list[str], depth: int, chars: int) -> Page:
    page, scores = Page(chars), relevance.ranked(graph, question, (), paths)
    seeds = list(scores)[:4]
    for seed in seeds:
        page.add(_one_line(graph, seed), [seed.path])
    relations = ("calls", "inherits", "overrides")
    out, back = walks.forward(graph, *relations), walks.backward(graph, *relations)
    reached = walks.spread(seeds, lambda at: [*out(at), *back(at)], depth, 2000)
    for shown, symbol in enumerate(
        sorted(reached, key=lambda s: (is_test_code(s.path), reached[s].depth, -scores.get(s, 0)))
    ):
        edge = reached[symbol].edge
        line = f"{edge.source.path}:{edge.line} {label(edge.source)} {edge.relation} {label(edge.target)}"
        line += " (guessed)" * (edge.confidence == GUESSED)
        if not page.add(line, [edge.source.path]):
            page.note = f"Showing {shown} of {len(reached)} edges. Raise `token_budget`, or lower `depth`."
            break
    page.note = page.note if seeds else "No definition's name matches the question. code_context searches by meaning."
    return page


def repository_map(graph: Graph, paths: list[str], chars: int) -> Page:
    """The largest folders, then the most used definitions, grouped by file."""
    page, sources = Page(chars), [path for path in paths if not is_test_code(path)]
    languages = ", ".join(f"{n} {name}" for name, n in Counter(map(language_of, paths)).most_common(5))
    page.add(f"{count(len(paths), 'source file')} ({languages}), {len(paths) - len(sources)} of them for tests.")
    root = posixpath.commonpath([posixpath.dirname(path) for path in paths] or [""]).count("/")
    folders = Counter("/".join(path.split("/")[:-1][: root + 2]) or "." for path in sources)
    page.add("Folders: " + ", ".join(f"{name} ({n})" for name, n in folders.most_common(max(chars // 400, 3))))
    weights = {s: users(graph, s) for s in graph.symbols(sources) if graph[s].kind not in ("field", "property")}
    chosen: dict[str, list[Symbol]] = {}
    room = page.room
    for symbol in _varied(
        dict(sorted(((s, n + 0.5 / len(s.name.split("."))) for s, n in weights.items()), key=lambda i: -i[1]))
    ):
        room -= (
            len(_one_line(graph, symbol)) - len(symbol.path) + 2 + (len(symbol.path) + 2) * (symbol.path not in chosen)
        )
        if room < 0:
            break
        chosen.setdefault(symbol.path, []).append(symbol)
    for path, symbols in chosen.items():
        lines = (_one_line(graph, s).removeprefix(f"{path}:") for s in sorted(symbols, key=lambda s: graph[s].line))
        page.add("\n  ".join([f"\n{path}", *lines]), [path])
    return page
