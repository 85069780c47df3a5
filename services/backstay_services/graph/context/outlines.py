"""Signatures and edges without source: the graph around a question, and a map of the repository."""

import posixpath
from collections import Counter

from backstay.common.units import counted

from ...runtime.signs import odds
from .. import walks
from ..analysis.overview import users
from ..answers import label
from ..files import is_test_code, language_of
from ..graph import Graph
from ..linker import GUESSED
from ..values import Symbol
from . import relevance
from .clues import clues_in
from .evidence import Evidence
from .page import Page, one_line

_SEEDS = 4
_MOST_REACHED = 2000


def around_question(graph: Graph, question: str, paths: list[str], depth: int, chars: int) -> Page:
    page = Page(chars)
    scores = odds(
        relevance.best_first(relevance.Task(graph, clues_in(question), Evidence(), paths, lambda _: []).ranked())
    )
    if not (seeds := list(scores)[:_SEEDS]):
        return Page(chars, note="No definition's name matches the question. code_context searches by meaning.")
    for seed in seeds:
        page.add(one_line(graph, seed), [seed.path])
    out, back = (way(graph, "calls", "inherits", "overrides") for way in (walks.forward, walks.backward))
    reached = walks.spread(seeds, lambda at: [*out(at), *back(at)], depth, _MOST_REACHED)
    order = sorted(reached, key=lambda each: (is_test_code(each.path), reached[each].depth, -scores.get(each, 0)))
    for shown, edge in enumerate(reached[each].edge for each in order):
        line = f"{edge.source.path}:{edge.line} {label(edge.source)} {edge.relation} {label(edge.target)}"
        if edge.confidence == GUESSED:
            line += " (guessed)"
        if not page.add(line, [edge.source.path]):
            page.note = f"Showing {shown} of {len(reached)} edges. Raise `token_budget`, or lower `depth`."
            break
    return page


def repository_map(graph: Graph, paths: list[str], chars: int) -> Page:
    """The largest folders, then the most used definitions, grouped by file."""
    page, sources = Page(chars), [path for path in paths if not is_test_code(path)]
    languages = ", ".join(f"{n} {name}" for name, n in Counter(map(language_of, paths)).most_common(5))
    page.add(f"{counted(len(paths), 'source file')} ({languages}), {len(paths) - len(sources)} of them for tests.")
    depth = posixpath.commonpath([posixpath.dirname(path) for path in paths] or [""]).count("/") + 2
    folders = Counter("/".join(path.split("/")[:-1][:depth]) or "." for path in sources)
    page.add("Folders: " + ", ".join(f"{name} ({n})" for name, n in folders.most_common(max(chars // 400, 3))))

    symbols = [symbol for symbol in graph.symbols(sources) if graph[symbol].kind not in ("field", "property")]
    # Among equals, what lies at the top of a file comes first.
    weights = {symbol: users(graph, symbol) + 0.5 / (1 + symbol.name.count(".")) for symbol in symbols}
    chosen: dict[str, dict[Symbol, str]] = {}
    room = page.room
    for symbol in relevance.varied(weights):
        line = "\n  " + one_line(graph, symbol).removeprefix(f"{symbol.path}:")
        if (room := room - len(line) - (0 if symbol.path in chosen else len(symbol.path) + 2)) < 0:
            break
        chosen.setdefault(symbol.path, {})[symbol] = line
    for path, lines in chosen.items():
        page.add(f"\n{path}" + "".join(lines[each] for each in sorted(lines, key=lambda s: graph[s].line)), [path])
    return page
