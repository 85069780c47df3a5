"""The definitions and files that a bug report names, or that its traceback passes through."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping

from ..facts import FUNCTIONS, TYPES, VALUES, last_name
from ..graph import Graph
from ..values import Symbol
from .clues import Clues
from .places import defined_as

_MOST_IDENTIFIERS = 200
_MOST_NAMESAKES = 12


class Pointers:
    def __init__(self, graph: Graph, clues: Clues, paths: Collection[str]) -> None:
        self._graph, self._clues, self._paths = graph, clues, paths
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[posixpath.basename(path)].append(path)
        words = [*clues.identifiers[:_MOST_IDENTIFIERS], *clues.capitalised[:_MOST_IDENTIFIERS]]
        self.in_title = self._named([word for word in words if word in clues.title])
        self.in_text = self._named([w for w in words if w not in clues.title and last_name(w) not in clues.own])
        self.frames = self._frames()
        self.files = self._files()

    def _named(self, words: list[str]) -> dict[Symbol, float]:
        found: dict[Symbol, float] = {}
        for word in words:
            same = [symbol for symbol in defined_as(self._graph, word, loosely=True) if symbol.path in self._paths]
            for symbol in same if len(same) <= _MOST_NAMESAKES else ():
                weight = (1 if word in self._clues.identifiers else 0.6) / len(same) ** 0.7
                found[symbol] = max(found.get(symbol, 0), weight * (0.4 if self._graph[symbol].kind in VALUES else 1))
        return found

    def _files(self) -> set[str]:
        """Those named by a path, or as a Python module."""
        dotted = [word.split(".") for word in self._clues.identifiers[:_MOST_IDENTIFIERS]]
        modules = ["/".join(parts[:count]) + ".py" for parts in dotted for count in range(2, len(parts) + 1)]
        return {path for written in [*self._clues.paths, *modules] for path in self._files_meant(written)}

    def _frames(self) -> dict[Symbol, float]:
        graph, found = self._graph, defaultdict[Symbol, float](float)
        ours = [(path, frame) for frame in self._clues.frames for path in self._files_meant(frame.path)]
        for depth, (path, frame) in enumerate(ours):
            # The report may be of another version, so the name counts for more than the line.
            members = graph.symbols([path])
            named = [s for s in members if last_name(s.name) == frame.name and graph[s].kind in (*FUNCTIONS, *TYPES)]
            around = [s for s in members if graph[s].line <= frame.line <= graph[s].end_line]
            symbol = min(named or around, key=lambda s: abs(graph[s].line - frame.line), default=Symbol(path))
            found[symbol] += 1 / (1 + depth / 2)
        return found

    def _files_meant(self, written: str) -> list[str]:
        """A path from another machine ends like ours, and a bare name must be one file's."""
        same = self._by_name.get(posixpath.basename(written), [])
        tails = {path: "/" + path.removeprefix("src/").removeprefix("lib/") for path in same}
        found = [path for path in same if f"/{written}".endswith(tails[path]) or f"/{path}".endswith(f"/{written}")]
        return found if len(found) == 1 else []


def used_by(graph: Graph, users: Mapping[Symbol, float]) -> dict[Symbol, float]:
    """A fault often lies one call below the name that a user knows. Each user's weight is shared among what it uses."""
    found: defaultdict[Symbol, float] = defaultdict(float)
    for user, weight in users.items():
        used = {e.target for e in graph.outgoing[user] if e.relation != "imports" and e.target in graph} - {user}
        for symbol in used:
            found[symbol] += weight / len(used) ** 0.5 / len(graph.incoming[symbol]) ** 0.25
    return found


def by_file(weights: Mapping[Symbol, float]) -> dict[str, float]:
    """A file's further definitions add less than its best."""
    files: defaultdict[str, float] = defaultdict(float)
    for symbol, weight in sorted(weights.items(), key=lambda item: -item[1]):
        files[symbol.path] += weight / (3 if symbol.path in files else 1)
    return files
