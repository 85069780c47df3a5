"""Nodes and links for a diagram. The command line draws them."""

from collections import Counter
from dataclasses import dataclass

from .. import walks
from ..answers import Row, address, defined
from ..facts import VALUES
from ..files import is_test_code
from ..graph import Graph
from ..values import Symbol
from .communities import Partition, summary

_MOST_NODES = 30
_MOST_PER_SIDE = 18


@dataclass(frozen=True)
class Link:
    source: int
    target: int
    weight: int


@dataclass(frozen=True)
class Diagram:
    title: str
    nodes: list[Row]
    links: list[Link]
    note: str | None


def subsystems(partition: Partition, lag: str | None) -> Diagram:
    shown = partition.communities[:_MOST_NODES]
    places = {path: place for place, community in enumerate(shown) for path in community.files}
    weights: Counter[tuple[int, int]] = Counter()
    for (source, target), weight in partition.weights.items():
        if source in places and target in places and places[source] != places[target]:
            weights[places[source], places[target]] += weight
    cut = f"The largest {len(shown)} of {len(partition.communities)}." if partition.communities != shown else None
    links = [Link(*pair, weight) for pair, weight in weights.most_common()]
    return Diagram("Subsystems", list(map(summary, shown)), links, lag or cut)


def surroundings(graph: Graph, symbol: Symbol, depth: int) -> Diagram:
    """A node's `depth` is negative for what uses the symbol, and positive for what it uses."""
    own, depths, is_cut = [symbol, *graph.members(symbol)], {symbol: 0}, False
    weights: Counter[tuple[Symbol, Symbol]] = Counter()
    for sign, steps in ((-1, walks.dependents(graph)), (1, walks.forward(graph, "calls", "inherits"))):
        reached = walks.spread(own, steps, depth, 50 * _MOST_PER_SIDE)
        ranked = [s for s in reached if s not in depths and graph[s].kind not in VALUES]
        ranked.sort(key=lambda each: (is_test_code(each.path), reached[each].depth))
        is_cut |= len(ranked) > _MOST_PER_SIDE
        for each in ranked[:_MOST_PER_SIDE]:
            previous = symbol if reached[each].depth == 1 else reached[each].previous
            if previous in depths:
                depths[each] = sign * reached[each].depth
                weights[(previous, each) if sign > 0 else (each, previous)] += 1
    places = {each: place for place, each in enumerate(depths)}
    return Diagram(
        address(symbol),
        [defined(graph, each, depth=level, signature=graph[each].signature) for each, level in depths.items()],
        [Link(places[source], places[target], weight) for (source, target), weight in weights.items()],
        f"The nearest {_MOST_PER_SIDE} on each side." if is_cut else None,
    )
