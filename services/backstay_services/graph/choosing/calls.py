"""What the call graph says of tests: how near each comes to the changed definitions, and which none reaches."""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from .. import walks
from ..answers import Row
from ..facts import FUNCTIONS, container, last_name
from ..files import is_test_code
from ..graph import Graph
from ..languages import language_for
from ..values import Symbol

_DEPTH = 5
_MOST_REACHED = 5000
_MOST_ASKED_ABOUT = 50
# What is left of a definition's weight in its users, and in its class, whose users may never run it.
_TO_USERS = 0.5
_TO_OWNER = 0.25


@dataclass
class Nearness:
    # By test file: the weight that arrives there, and its nearest use.
    weights: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    rows: dict[str, Row] = field(default_factory=dict)


def nearness(old: Graph, new: Graph, symbols: list[Symbol], tests: Collection[str]) -> Nearness:
    """Weight flows from each changed definition to its users. The more of those it has, the less each one says."""
    found = Nearness()
    for graph, starts in ((new, [s for s in symbols if s in new]), (old, [s for s in symbols if s not in new])):
        steps, frontier, seen = walks.dependents(graph), dict.fromkeys(starts, 1.0), set(starts)
        for depth in range(_DEPTH):
            following: defaultdict[Symbol, float] = defaultdict(float)
            for symbol, weight in sorted(frontier.items(), key=lambda item: (-item[1], item[0])):
                if len(seen) + len(following) > _MOST_REACHED:
                    break
                users = dict(steps(symbol))
                for user, edge in users.items():
                    share = weight * _TO_USERS / len(users) ** 0.5
                    if user not in seen:
                        following[user] += share
                    if user.path in tests:
                        found.weights[user.path] += share
                        if user.path not in found.rows:
                            reason = f"uses {symbol.name}" + (", which depends on the change" if depth else "")
                            name = user.name or user.path.rpartition("/")[2]
                            found.rows[user.path] = Row(name, user.path, edge.line, reason=reason)
                if (owner := Symbol(symbol.path, container(symbol.name))).name and owner in graph and owner not in seen:
                    following[owner] += weight * _TO_OWNER
            seen.update(frontier := following)
    return found


def untested(graph: Graph, symbols: list[Symbol], tests: Collection[str]) -> list[Symbol]:
    """The functions to which no way leads from a test. Where the graph may lack a call, there is taken to be one."""

    @functools.cache
    def called_on_unknowns() -> set[str]:
        return {name for links in graph.links.values() for name in links.unresolved}

    def runs_with_its_owner(symbol: Symbol, owner: Symbol) -> bool:
        name = last_name(symbol.name)
        if graph[owner].kind in FUNCTIONS or graph[owner].bases or graph[symbol].decorators or name.startswith("__"):
            return True
        return name in called_on_unknowns()

    def users(symbol: Symbol) -> Iterator[Symbol]:
        yield from (user for user, _ in walks.dependents(graph)(symbol))
        owner = Symbol(symbol.path, container(symbol.name))
        if owner.name and owner in graph and runs_with_its_owner(symbol, owner):
            yield owner
        elif symbol.name and not owner.name and graph[symbol].decorators:
            yield owner  # The decorator may register it.
        elif not symbol.name:
            yield from map(Symbol, graph.readers.of([symbol.path]))

    def is_a_test(symbol: Symbol) -> bool:
        if is_test_code(symbol.path) or symbol.path not in tests:
            return is_test_code(symbol.path)
        # At the top of a file, a macro may write tests.
        is_marked = not symbol.name or any("test" in each for each in graph[symbol].decorators)
        return is_marked or not language_for(symbol.path).has_inline_tests

    def is_called_unseen(symbol: Symbol) -> bool:
        """A trait's method, an operator or a destructor; or a method that is defined away from its class."""
        known, name = graph[symbol], last_name(symbol.name)
        if known.kind != "method" or not tests:
            return False
        return (
            bool(known.bases) or name.startswith(("operator", "~")) or bool(known.of and name in called_on_unknowns())
        )

    def is_reached(start: Symbol) -> bool:
        waiting, seen = [start], {start}
        for symbol in waiting:
            if is_a_test(symbol) or is_called_unseen(symbol) or len(seen) > _MOST_REACHED:
                return True
            fresh = set(users(symbol)) - seen
            seen |= fresh
            waiting += fresh
        others = (test for test in tests if test != start.path)
        return any(graph.facts[test].mentions(last_name(start.name)) for test in others)

    functions = [symbol for symbol in symbols if symbol in graph and graph[symbol].kind in FUNCTIONS]
    return [symbol for symbol in functions[:_MOST_ASKED_ABOUT] if not is_reached(symbol)]
