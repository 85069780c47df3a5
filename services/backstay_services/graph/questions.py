"""Questions about one symbol, or two."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from backstay.common.units import counted

from . import lookup, walks
from .answers import Answer, Row, address, defined, described, label, use_site
from .facts import IMPLEMENTATION, TYPES, VALUES, container, last_name, without_overload
from .files import is_test_code
from .graph import Graph
from .linker import GUESSED, Edge
from .values import Symbol

# Past this, a longer list helps no one, and counting it takes longer than the answer may.
_MOST_REACHED = 2000
_LONGEST_SNIPPET = 12_000
_CUT = "The snippet is cut; read the file for the rest."
_PASSIVE = {
    "calls": "called by",
    "references": "referenced by",
    "imports": "imported by",
    "inherits": "inherited by",
    "overrides": "overridden by",
    "declares": "declared by",
    "contains": "contained in",
}


@dataclass(frozen=True)
class Callers(Answer):
    indirect: list[Row] = field(default_factory=list)
    undecided: list[Row] = field(default_factory=list)

    def merged(self, other: Self) -> Self:
        """Whichever overload a call means, it is one of these."""
        both = super().merged(other)
        calls: dict[tuple[str, str, int], Row] = {}
        for row in both.results + [replace(row, via=None) for row in both.undecided]:
            calls.setdefault((row.name, row.file_path, row.line), row)
        return replace(both, results=sorted(calls.values(), key=lambda row: is_test_code(row.file_path)), undecided=[])


def callers(graph: Graph, symbol: Symbol) -> Callers:
    edges, wanted = walks.uses_of(graph, symbol), _what_counts_as_a_call(graph, symbol)
    own = {symbol, *walks.targets(graph, symbol, "declares")}
    calls = walks.surest(
        (edge for edge in edges if edge.relation in wanted), lambda edge: (*edge[:2], edge.target in own)
    )
    calls.sort(key=lambda edge: is_test_code(edge.source.path))
    overload = symbol.name if symbol.name.endswith(")") else None
    undecided = [edge for edge in calls if edge.target in own and _may_mean_another(graph, edge)]
    answer = Callers(
        [use_site(edge, via=overload) for edge in calls if edge.target in own and edge not in undecided],
        undecided=[use_site(edge) for edge in undecided],
        indirect=[use_site(edge, via=edge.target.name) for edge in calls if edge.target not in own],
    )
    if others := {edge[:2] for edge in edges if edge.relation in ("references", "inherits")} - {e[:2] for e in calls}:
        answer = answer.noting(f"It is also used, not called, in {counted(len(others), 'place')}; see codegraph_node.")
    name = last_name(symbol.name)
    if graph[symbol].kind == "method" and (unsure := graph.unresolved(name)):
        shown = ", ".join(f"{path}:{line}" for path, line in sorted(unsure, key=lambda at: is_test_code(at[0]))[:5])
        answer = answer.noting(
            f"Not listed: {counted(len(unsure), 'call')} of some `{name}` on an unknown type, as at {shown}."
        )
    return answer


def _what_counts_as_a_call(graph: Graph, symbol: Symbol) -> tuple[str, ...]:
    """Files and values are not called, so their callers are those that import or read them."""
    if not symbol.name:
        return ("imports",)
    return ("calls", "references") if graph[symbol].kind in (*VALUES, "property") else ("calls",)


def _may_mean_another(graph: Graph, call: Edge) -> bool:
    if call.confidence != GUESSED or not call.target.name.endswith(")"):
        return False
    rivals = {
        edge.target.name for edge in graph.outgoing[call.source] if (edge.line, edge.confidence) == (call.line, GUESSED)
    }
    return without_overload(call.target.name) in map(without_overload, rivals - {call.target.name})


def all_callers(graph: Graph, symbol: Symbol) -> Answer:
    """Direct and indirect ones in one list."""
    found = callers(graph, symbol)
    return Answer(found.results + found.undecided + found.indirect, found.note)


def callees(graph: Graph, symbol: Symbol) -> Answer:
    sources = [symbol, *(graph.members(symbol) if symbol.name else ())]
    calls = [edge for source in sources for edge in graph.outgoing[source] if edge.relation == "calls"]
    return Answer([defined(graph, e.target, confidence=e.confidence) for e in walks.surest(calls, lambda e: e.target)])


def _reached(reached: dict[Symbol, walks.Reached], row: Callable[[Symbol, walks.Reached], Row]) -> Answer:
    note = f"The walk stopped after {_MOST_REACHED} definitions." if len(reached) >= _MOST_REACHED else None
    return Answer([row(symbol, step) for symbol, step in reached.items()], note)


def impact(graph: Graph, symbol: Symbol, depth: int) -> Answer:
    def row(found: Symbol, step: walks.Reached) -> Row:
        edge, via = step.edge, step.previous.name
        return Row(label(found), found.path, edge.line, None, edge.relation, edge.confidence, step.depth, via)

    return _reached(walks.spread([symbol, *graph.members(symbol)], walks.dependents(graph), depth, _MOST_REACHED), row)


def _step_row(graph: Graph, symbol: Symbol, step: walks.Reached) -> Row:
    edge = step.edge
    relation = edge.relation if edge.source == step.previous else _PASSIVE[edge.relation]
    return defined(
        graph, symbol, relation=relation, confidence=edge.confidence, depth=step.depth, via=label(step.previous)
    )


def _walk(graph: Graph, symbol: Symbol, steps: walks.Steps, depth: int) -> Answer:
    return _reached(walks.spread([symbol], steps, depth, _MOST_REACHED), lambda *found: _step_row(graph, *found))


@dataclass(frozen=True)
class _Way(Answer):
    def merged(self, other: Self) -> Self:
        return min(self, other, key=lambda way: len(way.results) or math.inf)


def _way(graph: Graph, source: Symbol, way: list[tuple[Symbol, Edge]]) -> Answer:
    rows, previous = [defined(graph, source, depth=0)], source
    for depth, (symbol, edge) in enumerate(way, 1):
        rows.append(_step_row(graph, symbol, walks.Reached(depth, previous, edge)))
        previous = symbol
    return _Way(rows)


def path(graph: Graph, source: str, target: str, hops: int) -> Answer:
    return lookup.about(graph, source, lambda a: lookup.about(graph, target, lambda b: _path(graph, a, b, hops)))


def _path(graph: Graph, source: Symbol, target: Symbol, hops: int) -> Answer:
    """A way along the edges tells more than a shorter one that goes against some, so it comes first."""
    out, back, both = walks.forward(graph), walks.backward(graph), walks.any_way(graph)
    for steps in ((out, back), (back, out), (both, both)):
        if (way := walks.shortest(source, target, *steps, hops)) is not None:
            return _way(graph, source, way)
    return _Way(note=f"No path of at most {counted(hops, 'hop')} leads to {address(target)}.")


def call_chain(graph: Graph, source: Symbol, to: str, depth: int) -> Answer:
    def chain(target: Symbol) -> Answer:
        way = walks.shortest(source, target, walks.forward(graph, "calls"), walks.backward(graph, "calls"), 50)
        if way is None:
            return _Way(note=f"No chain of known calls leads to {address(target)}.")
        return _way(graph, source, way)

    return lookup.about(graph, to, chain) if to else _walk(graph, source, walks.forward(graph, "calls"), depth)


def hierarchy(graph: Graph, symbol: Symbol) -> Answer:
    relation = "inherits" if graph[symbol].kind in TYPES else "overrides"
    up, down = (_walk(graph, symbol, way(graph, relation), 50) for way in (walks.forward, walks.backward))
    # Rust says outside a type which traits it has.
    blocks = (edge.source for edge in graph.incoming[symbol] if edge.relation == "references")
    for block in dict.fromkeys(blocks):
        if graph[block].kind == IMPLEMENTATION and last_name(block.name) == last_name(symbol.name):
            up = up.merged(_walk(graph, block, walks.forward(graph, relation), 50))
    return replace(down, results=up.results + down.results)


def data_flow(graph: Graph, symbol: Symbol) -> Answer:
    """Where a result or value goes: who takes it, and who returns or stores it in turn."""

    def steps(at: Symbol) -> list[tuple[Symbol, Edge]]:
        edges = [edge for edge in walks.uses_of(graph, at) if edge.relation in ("calls", "references")]
        passed_on = at == symbol or at in carriers
        carriers.update(Symbol(edge.source.path, edge.carrier) for edge in edges if edge.carrier)
        ends = [(Symbol(edge.source.path, edge.carrier or edge.source.name), edge) for edge in edges]
        return [(end, edge) for end, edge in ends if passed_on and end in graph]

    carriers: set[Symbol] = set()
    note = "Flow is followed through returns, fields and module variables, not through arguments."
    return _walk(graph, symbol, steps, 5).noting(note)


def variable_scope(graph: Graph, name: str) -> Answer:
    rows = []
    for symbol in lookup.meanings(graph, name):
        rows.append(replace(described(graph, symbol), relation="defined in", via=container(symbol.name) or "<module>"))
        uses = walks.surest(graph.incoming[symbol], lambda edge: edge[:2])
        rows += [use_site(edge, relation=edge.relation, via=symbol.name) for edge in uses]
    return Answer(rows, "Local variables are not in the graph; lsp_references finds those.")


def decorated(graph: Graph, decorator: str) -> Answer:
    wanted = "." + decorator.strip().lstrip("@")
    return Answer(
        [
            defined(graph, symbol, reason=f"@{text}")
            for symbol in graph.symbols()
            for text in graph[symbol].decorators
            if wanted == "." or f".{text.partition('(')[0]}".endswith(wanted)
        ]
    )


@dataclass(frozen=True)
class Explanation(Answer):
    name: str | None = None
    kind: str | None = None
    file_path: str | None = None
    line: int | None = None
    end_line: int | None = None
    signature: str | None = None
    snippet: str | None = None
    members: list[Row] = field(default_factory=list)
    incoming: list[Row] = field(default_factory=list)
    outgoing: list[Row] = field(default_factory=list)
    overloads: list[Row] = field(default_factory=list)

    def merged(self, other: Self) -> Self:
        both, source = super().merged(other), f"{self.snippet}\n\n{other.snippet}"
        if len(source) <= _LONGEST_SNIPPET:
            return replace(both, snippet=source)
        return both.noting(None if _CUT in (both.note or "") else _CUT)


def explain(graph: Graph, symbol: Symbol, lines_of: Callable[[Graph, str], list[str]], limit: int) -> Answer:
    known = graph[symbol]
    source = "\n".join(lines_of(graph, symbol.path)[known.line - 1 : known.end_line])
    incoming = walks.surest(walks.uses_of(graph, symbol), lambda edge: (edge.source, edge.relation))
    outgoing = walks.surest(graph.outgoing[symbol], lambda edge: (edge.target, edge.relation))
    incoming.sort(key=lambda edge: (is_test_code(edge.source.path), edge.relation == "imports"))
    members = [member for member in graph.members(symbol) if container(member.name) == symbol.name]
    answer = Explanation(
        name=label(symbol),
        kind=known.kind,
        file_path=symbol.path,
        line=known.line,
        end_line=known.end_line,
        signature=known.signature,
        snippet=source[:_LONGEST_SNIPPET],
        overloads=[described(graph, symbol)] if symbol.name.endswith(")") else [],
        members=[defined(graph, member) for member in members[:limit]],
        incoming=[use_site(edge, relation=edge.relation) for edge in incoming[:limit]],
        outgoing=[defined(graph, e.target, relation=e.relation, confidence=e.confidence) for e in outgoing[:limit]],
    )
    sizes = f"{len(members)} members, {len(incoming)} incoming and {len(outgoing)} outgoing edges"
    if max(len(members), len(incoming), len(outgoing)) > limit:
        answer = answer.noting(f"There are {sizes}; raise `limit` for all.")
    if len(source) > _LONGEST_SNIPPET:
        answer = answer.noting(_CUT)
    return answer
