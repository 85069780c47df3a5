"""Services by name, each built once from those that it depends on."""

import graphlib
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .errors import CycleError, NotFoundError


def _order(graph: Mapping[str, Sequence[str]], name: str) -> list[str]:
    """All that `name` needs, each after its own needs, and then itself."""
    needed: dict[str, Sequence[str]] = {}
    waiting = [name]
    while waiting:
        if (current := waiting.pop()) not in needed:
            needed[current] = graph.get(current, ())
            waiting += needed[current]
    try:
        return list(graphlib.TopologicalSorter(needed).static_order())
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        raise CycleError(f"{' -> '.join(cycle)} is a cycle; remove one of its dependencies.", cycle=cycle) from None


class Container:
    def __init__(self) -> None:
        self.dependencies: dict[str, list[str]] = {}
        self._factories: dict[str, Callable[..., Any]] = {}
        self._built: dict[str, Any] = {}
        self._lock = threading.RLock()

    def register(self, name: str, factory: Callable[..., Any], deps: Sequence[str] = ()) -> None:
        """`factory` is given the services of `deps`, which may be registered later. A cycle changes nothing."""
        with self._lock:
            graph = self.dependencies | {name: list(deps)}
            _order(graph, name)
            if name in self._built:
                self._built = {other: built for other, built in self._built.items() if name not in _order(graph, other)}
            self.dependencies, self._factories[name] = graph, factory

    def order(self, name: str) -> list[str]:
        with self._lock:
            names = _order(self.dependencies, name)
            if missing := [other for other in names if other not in self._factories]:
                raise NotFoundError(f"Not registered: {', '.join(missing)}. Register that first.", missing=missing)
            return names

    def resolve(self, name: str) -> Any:
        with self._lock:
            if name in self._built:
                return self._built[name]
            for needed in self.order(name):
                if needed not in self._built:
                    self._built[needed] = self._factories[needed](*(self._built[d] for d in self.dependencies[needed]))
            return self._built[name]
