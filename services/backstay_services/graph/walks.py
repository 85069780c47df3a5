"""Walks over the graph: one step, many steps, and the shortest way."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .facts import DECLARED, FUNCTIONS, VALUES, container
from .graph import Graph
from .languages import language_for
from .linker import CERTAIN, CONFIDENCES, INFERRED, Edge
from .values import Symbol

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
    if DECLARED in graph[symbol].flags:
        edges += tuple(
            e for body in targets(graph, symbol, "declares") for e in graph.incoming[body] if e.source != symbol
        )
    if "." not in symbol.name or graph[symbol].kind not in ("method", "property"):
        return edges
    if overriding := [edge for edge in graph.outgoing[symbol] if edge.relation == "overrides"]:
        bases = ancestors(graph, symbol, "overrides")
        # The types of the receivers that may turn out to be of this class.
        classes = {Symbol(base.path, container(base.name)) for base in bases}
        if (owner := overriding[0].receiver) in graph:
            classes.update(ancestors(graph, owner, "inherits"))
        inherited = (edge for base in bases for edge in graph.incoming[base] if edge.relation != "overrides")
        edges += tuple(edge._replace(confidence=INFERRED) for edge in inherited if edge.receiver in classes)
    implicit = language_for(symbol.path).implicit_bases(symbol, graph)
    return edges + tuple(edge for method in implicit for edge in graph.incoming[method])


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
