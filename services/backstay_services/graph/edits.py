"""What became of each definition between two graphs."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .facts import FUNCTIONS, WORD, Definition, container, last_name, plain_name
from .graph import Graph
from .languages import language_for
from .values import Symbol

ADDED, REMOVED, RESHAPED, BODY_CHANGED = "added", "removed", "signature or type changed", "body changed"
# The share of its words that a definition must keep to count as the same one under another name.
_ALIKE = 0.8
# Past this many pairs in one place, only a text that is the same but for the name counts.
_MOST_PAIRS = 400
Lines = Callable[[Graph, str], list[str]]


class Edit(NamedTuple):
    reason: str
    # What it was renamed or moved to.
    successor: Symbol | None = None
    # What it was called, if it is an overload whose name has changed with it.
    predecessor: Symbol | None = None

    @property
    def is_gone(self) -> bool:
        return self.reason == REMOVED or self.successor is not None


def edits_between(old: Graph, new: Graph, paths: list[str], lines: Lines) -> dict[Symbol, Edit]:
    edits = {}
    for symbol in dict.fromkeys(s for graph in (old, new) for s in graph.symbols(p for p in paths if p in graph.facts)):
        if symbol not in old or symbol not in new:
            edits[symbol] = Edit(ADDED if symbol in new else REMOVED)
        elif reason := _difference(old[symbol], new[symbol]):
            edits[symbol] = Edit(reason)
    for before, after in _same_overloads(old, new, edits):
        del edits[before], edits[after]
        if reason := _difference(old[before], new[after]):
            edits[after] = Edit(reason, predecessor=before)
    went = outermost(old, [symbol for symbol, edit in edits.items() if edit.reason == REMOVED])
    came = outermost(new, [symbol for symbol, edit in edits.items() if edit.reason == ADDED])
    moved = _moves(old, new, went, came)
    edits |= {symbol: Edit(f"moved to {successor.path}", successor) for symbol, successor in moved.items()}
    taken = {*moved, *moved.values()}
    went, came = ([symbol for symbol in each if symbol not in taken] for each in (went, came))
    renamed = _renames(old, new, went, came, lines)
    return edits | {s: Edit(f"renamed to {last_name(successor.name)}", successor) for s, successor in renamed.items()}


def _difference(old: Definition, new: Definition) -> str:
    if (old.shape, old.result) != (new.shape, new.result):
        return RESHAPED
    return BODY_CHANGED if old.body != new.body else ""


def _same_overloads(old: Graph, new: Graph, edits: dict[Symbol, Edit]) -> list[tuple[Symbol, Symbol]]:
    """An overload's name changes with its parameters, and when the first other one comes or the last goes."""
    groups: defaultdict[tuple[str, ...], tuple[list[Symbol], list[Symbol]]] = defaultdict(lambda: ([], []))
    for symbol, edit in edits.items():
        if edit.reason in (ADDED, REMOVED):
            kind = (new if symbol in new else old)[symbol].kind
            groups[symbol.path, plain_name(symbol.name), kind][edit.reason == ADDED].append(symbol)
    pairs = []
    for went, came in groups.values():
        for before in list(went):
            if after := next((each for each in came if new[each].signature == old[before].signature), None):
                pairs.append((before, after))
                went.remove(before)
                came.remove(after)
        pairs += zip(went, came, strict=False)
    return pairs


def telling(new: Graph, edits: dict[Symbol, Edit]) -> dict[Symbol, Edit]:
    """A class's text changes with any of its methods, which say more."""
    return {s: edit for s, edit in edits.items() if edit.reason != BODY_CHANGED or new[s].kind in FUNCTIONS}


def outermost(graph: Graph, symbols: Iterable[Symbol]) -> list[Symbol]:
    """Without the members of others among them."""
    by_place = {symbol: (language_for(symbol.path).home(symbol, graph), symbol.name) for symbol in symbols}
    places = set(by_place.values())
    return [symbol for symbol, (scope, name) in by_place.items() if (scope, container(name)) not in places]


def _moves(old: Graph, new: Graph, went: list[Symbol], came: list[Symbol]) -> dict[Symbol, Symbol]:
    arrivals = defaultdict(list)
    for symbol in came:
        arrivals[symbol.name, new[symbol].kind, new[symbol].signature].append(symbol)
    keys = ((symbol, (symbol.name, old[symbol].kind, old[symbol].signature)) for symbol in went)
    return {symbol: arrivals[key].pop(0) for symbol, key in keys if arrivals[key]}


def _renames(old: Graph, new: Graph, went: list[Symbol], came: list[Symbol], lines: Lines) -> dict[Symbol, Symbol]:
    places: defaultdict[tuple[str, ...], tuple[list[Symbol], list[Symbol]]] = defaultdict(lambda: ([], []))
    for side, (graph, symbols) in enumerate(((old, went), (new, came))):
        for symbol in symbols:
            places[symbol.path, container(symbol.name), graph[symbol].kind][side].append(symbol)
    found = {}
    for before, after in (place for place in places.values() if all(place)):
        # One renamed definition may use another, so all their names are blanked.
        names = {last_name(symbol.name) for symbol in (*before, *after)}
        words = {symbol: _words(old, symbol, names, lines) for symbol in before}
        words |= {symbol: _words(new, symbol, names, lines) for symbol in after}
        is_few = len(before) * len(after) <= _MOST_PAIRS
        for symbol in before:
            same = [other for other in after if words[other] == words[symbol]]
            if not same and is_few:
                likeness = {o: difflib.SequenceMatcher(None, words[symbol], words[o]).ratio() for o in after}
                same = sorted((o for o in after if likeness[o] >= _ALIKE), key=lambda o: -likeness[o])
            if same:
                found[symbol] = same[0]
                after.remove(same[0])
    return found


def _words(graph: Graph, symbol: Symbol, blanked: set[str], lines: Lines) -> list[str]:
    text = "\n".join(lines(graph, symbol.path)[graph[symbol].line - 1 : graph[symbol].end_line])
    return WORD.sub(lambda word: "_" if word[0] in blanked else word[0], text).split()
