"""Walks over the graph: one step, many steps, and the shortest way."""

from collections.abc import Callable, Iterable, Iterator
from posixpath import dirname
from typing import NamedTuple

from .facts import FUNCTIONS, VALUES, container, inside, last_name
from .files import family_of
from .graph import Graph
from .linker import CERTAIN, CONFIDENCES, INFERRED, Edge
from .resolver import Symbol

# The edges at a symbol, each with its far end.
Steps = Callable[[Symbol], Iterable[tuple[Symbol, Edge]]]


class Reached(NamedTuple):
    depth: int
    previous: Symbol
    edge: Edge


def targets(graph: Graph, symbol: Symbol, relation: str) -> list[Symbol]:
    return list(dict.fromkeys(edge.target for edge in graph.outgoing[symbol] if edge.relation == relation))


def ancestors(graph: Graph, symbol: Symbol, relation: str) -> list[Symbol]:
    """What a class inherits from, or a method overrides, at any distance."""
    return list(spread([symbol], forward(graph, relation)))


def uses_of(graph: Graph, symbol: Symbol) -> tuple[Edge, ...]:
    """The edges to a symbol. Those of a method include calls of one that it overrides, if they can end up here."""
    edges = graph.incoming[symbol]
    if "." in symbol.name and graph[symbol].kind in ("method", "property") and targets(graph, symbol, "overrides"):
        classes = set(ancestors(graph, Symbol(symbol.path, container(symbol.name)), "inherits"))
        edges += tuple(
            edge._replace(confidence=INFERRED)
            for base in ancestors(graph, symbol, "overrides")
            for edge in graph.incoming[base]
            if edge.receiver in classes
        )
    if "." in symbol.name and family_of(symbol.path) == "go":
        edges += tuple(edge for method in _interface_methods(graph, symbol) for edge in graph.incoming[method])
    return edges


def _interface_methods(graph: Graph, method: Symbol) -> Iterator[Symbol]:
    """A Go type implements, without saying so, each interface all of whose methods it has. Names alone are compared."""
    owner, package = container(method.name), dirname(method.path)

    def has(name: str) -> bool:
        return any(s.name == inside(owner, name) and dirname(s.path) == package for s in graph.named.get(name, ()))

    def is_required(symbol: Symbol) -> bool:
        interface = Symbol(symbol.path, container(symbol.name))
        return family_of(symbol.path) == "go" and interface in graph and graph[interface].kind == "interface"

    if graph[method].kind == "method" and not is_required(method):
        embeds = any(graph[s].bases for s in graph.named.get(owner, ()) if dirname(s.path) == package)
        for other in filter(is_required, graph.named[last_name(method.name)]):
            required = graph.members(Symbol(other.path, container(other.name)))
            if embeds or all(has(last_name(each.name)) for each in required):
                yield other


def forward(graph: Graph, *relations: str) -> Steps:
    return lambda at: [(e.target, e) for e in graph.outgoing[at] if not relations or e.relation in relations]


def backward(graph: Graph, *relations: str) -> Steps:
    return lambda at: [(e.source, e) for e in uses_of(graph, at) if not relations or e.relation in relations]


def dependents(graph: Graph) -> Steps:
    """Like `backward`, but an import alone passes nothing on, and a variable stands for what it is made of."""

    def steps(at: Symbol) -> Iterator[tuple[Symbol, Edge]]:
        if at.name:
            for edge in uses_of(graph, at):
                if edge.relation != "imports":
                    carrier = Symbol(edge.source.path, edge.carrier) if edge.carrier else edge.source
                    yield carrier if not edge.source.name and carrier in graph else edge.source, edge

    return steps


def any_way(graph: Graph) -> Steps:
    """Both directions, and from a definition to what contains it and back."""

    def steps(at: Symbol) -> Iterator[tuple[Symbol, Edge]]:
        yield from forward(graph)(at)
        yield from backward(graph)(at)
        if at.name and (owner := Symbol(at.path, container(at.name))) in graph:
            yield owner, Edge(owner, graph[at].line, at, "contains", CERTAIN)
        for member in graph.members(at) if graph[at].kind not in (*FUNCTIONS, *VALUES) else ():
            if container(member.name) == at.name:
                yield member, Edge(at, graph[member].line, member, "contains", CERTAIN)

    return steps


def spread(starts: Iterable[Symbol], steps: Steps, depth: int = 100, most: int = 1_000_000) -> dict[Symbol, Reached]:
    """All that lies within `depth` steps, nearest first, without the starts. It stops at `most`."""
    frontier = list(starts)
    seen, reached = set(frontier), {}
    for distance in range(1, depth + 1):
        current, frontier = frontier, []
        for previous in current:
            for symbol, edge in steps(previous):
                if symbol not in seen:
                    seen.add(symbol)
                    frontier.append(symbol)
                    reached[symbol] = Reached(distance, previous, edge)
                    if len(reached) >= most:
                        return reached
        if not frontier:
            break
    return reached


def shortest(source: Symbol, target: Symbol, out: Steps, back: Steps, hops: int) -> list[tuple[Symbol, Edge]] | None:
    """Each symbol after the source, with the edge that leads to it. It searches from both ends."""
    trails: list[dict[Symbol, tuple[Symbol, Edge] | None]] = [{source: None}, {target: None}]
    frontiers, meeting = [[source], [target]], source if source == target else None
    while meeting is None and hops and all(frontiers):
        side, steps = (1, back) if len(frontiers[1]) < len(frontiers[0]) else (0, out)
        hops -= 1
        current, frontiers[side] = frontiers[side], []
        for previous, (symbol, edge) in ((at, step) for at in current for step in steps(at)):
            if symbol not in trails[side]:
                trails[side][symbol] = previous, edge
                frontiers[side].append(symbol)
                if symbol in trails[1 - side]:
                    meeting = symbol
                    break
    if meeting is None:
        return None
    way, at = [], meeting
    while step := trails[0][at]:
        way.append((at, step[1]))
        at = step[0]
    way.reverse()
    while step := trails[1][meeting]:
        way.append(step)
        meeting = step[0]
    return way


def surest(edges: Iterable[Edge], key: Callable[[Edge], object]) -> list[Edge]:
    """One edge for each key, the surest edges first."""
    chosen: dict[object, Edge] = {}
    for edge in sorted(edges, key=lambda edge: CONFIDENCES.index(edge.confidence)):
        chosen.setdefault(key(edge), edge)
    return list(chosen.values())
