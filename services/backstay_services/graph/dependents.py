"""The files that a change can break.

It errs towards too many: checking one for nothing costs little, and missing one would pass a broken change.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum

from . import walks
from .facts import CONSTRUCTORS, EXPORT, FUNCTIONS, REEXPORTED, VALUES, WHOLE_EXPORT, Facts, container, last_name
from .files import family_of, is_test_code
from .graph import Graph
from .linker import Edge
from .resolver import Symbol

ADDED, REMOVED, RESHAPED, BODY_CHANGED = "added", "removed", "signature or type changed", "body changed"


class Tie(IntEnum):
    """How a file depends on the change. The first is the most likely to break."""

    USES = 0
    LOOKS_UP = 1
    THROUGH_TYPES = 2
    MENTIONS = 3


class Dependents:
    def __init__(self, old: Graph, new: Graph, edits: dict[Symbol, str], paths: list[str]) -> None:
        self._old, self._new = old, new
        self._ties: dict[str, Tie] = {}
        # By file, the names that mean something else now.
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self._members: set[Symbol] = set()
        self._retyped: set[Symbol] = set()
        for symbol, edit in edits.items():
            if edit != BODY_CHANGED:
                self._note_definition(symbol, edit)
        for path in paths:
            self._note_file(path)

    def ranked(self) -> list[str]:
        for graph in (self._old, self._new):
            self._add(graph.readers_of(self._names), Tie.LOOKS_UP)
        if self._old.modules is not self._new.modules:
            self._add(self._old.misled_by(self._new.modules), Tie.USES)
        self._follow_types()
        self._add_mentions()
        return sorted(self._ties, key=lambda path: (self._ties[path], is_test_code(path), path))

    def _add(self, paths: Iterable[str], tie: Tie) -> None:
        for path in paths:
            self._ties[path] = min(tie, self._ties.get(path, tie))

    def _uses(self, symbol: Symbol) -> list[Edge]:
        return [edge for graph in (self._old, self._new) for edge in graph.incoming[symbol]]

    def _note_definition(self, symbol: Symbol, edit: str) -> None:
        old, new = self._old, self._new
        graph, owner = old if edit == REMOVED else new, Symbol(symbol.path, container(symbol.name))
        self._add((edge.source.path for edge in self._uses(symbol)), Tie.USES)
        if symbol.name == "__all__":
            self._add(old.readers.of([symbol.path]), Tie.MENTIONS)
        if symbol.path.endswith(".d.ts"):
            # It may declare globals, which no import leads to.
            scripts = (path for path in new.facts if family_of(path) == "javascript")
            self._add((path for path in scripts if new.facts[path].mentions(last_name(symbol.name))), Tie.MENTIONS)
        if edit == ADDED and not owner.name:
            return
        self._names[symbol.path].add(last_name(symbol.name))
        if edit == RESHAPED and new[symbol].kind in FUNCTIONS and old[symbol].result == new[symbol].result:
            # Only its parameters changed, which matters where it is handed on, not where its result is.
            edges = [edge for edge in self._uses(symbol) if edge.carrier and edge.relation != "calls"]
            self._retyped.update(Symbol(edge.source.path, edge.carrier) for edge in edges)
        else:
            self._retyped.add(symbol)
        if owner.name and owner in graph and graph[owner].kind not in FUNCTIONS:
            self._note_member(graph, symbol, owner, edit)

    def _note_member(self, graph: Graph, member: Symbol, owner: Symbol, edit: str) -> None:
        name, known = last_name(member.name), graph[member]
        is_abstract = any("abstract" in text for text in (*known.decorators, known.signature))
        heirs = [heir.path for heir in walks.spread([owner], walks.backward(graph, "inherits"))]
        self._add((path for path in heirs if is_abstract or graph.facts[path].mentions(name)), Tie.LOOKS_UP)
        self._members.add(member)
        # Code can depend on some members without naming them.
        if family_of(member.path) == "python":
            is_record_field = known.kind == "field" and bool(re.match(r"\w+:", known.signature))
            is_implicit = is_record_field or name.startswith("__") or "Protocol" in graph[owner].signature
        else:
            is_implicit = edit != ADDED or known.kind in VALUES or graph[owner].kind != "class"
        if is_abstract or (is_implicit and name not in CONSTRUCTORS):
            self._retyped.add(owner)

    def _note_file(self, path: str) -> None:
        old, new = (graph.facts.get(path) or Facts() for graph in (self._old, self._new))
        keys = {key for key in {*old.aliases, *new.aliases} if old.aliases.get(key) != new.aliases.get(key)}
        self._names[path] |= {key for key in keys if key in old.aliases or key.startswith((EXPORT, REEXPORTED))}
        # When it is unclear what the file now holds, all that look into it are checked.
        if old.problem != new.problem or "not read" in new.problem or WHOLE_EXPORT in keys:
            self._add(self._old.readers.of([path]), Tie.THROUGH_TYPES)
        # graphify leaves out constants, macros and prototypes, so any edit outside functions counts as one of them.
        if len({facts.definitions[""].shape if facts.definitions else 0 for facts in (old, new)}) > 1:
            self._add(self._importers(path), Tie.MENTIONS)

    def _importers(self, path: str) -> set[str]:
        """With the rest of its package and, for a header, whatever includes it at any distance."""
        graph = self._old
        if family_of(path) == "c":
            return {file.path for file in walks.spread([Symbol(path)], self._included_by)}
        return {*graph.modules.find(path, "."), *(edge.source.path for edge in graph.incoming[Symbol(path)])}

    def _included_by(self, file: Symbol) -> list[tuple[Symbol, Edge]]:
        return [(Symbol(edge.source.path), edge) for edge in self._old.incoming[file]]

    def _follow_types(self) -> None:
        """Add the users of whatever takes its type from a changed definition, at any distance."""
        pending = list(self._retyped)
        while pending:
            for edge in self._uses(pending.pop()):
                self._add([edge.source.path], Tie.THROUGH_TYPES)
                # Outside Python, types are compared by structure, so a member's type is part of its owner's.
                owner = container(edge.carrier) if family_of(edge.source.path) != "python" else ""
                fresh = {Symbol(edge.source.path, name) for name in (edge.carrier, owner) if name} - self._retyped
                self._retyped |= fresh
                pending += fresh

    def _add_mentions(self) -> None:
        """A type checker follows receivers that the graph cannot, so a member's bare name counts in any importer."""
        members = [each for each in self._members | self._retyped if "." in each.name and each in self._old]
        if not (names := {last_name(member.name) for member in members} - set(CONSTRUCTORS)):
            return
        fresh = {member.path for member in members}
        reached = set(fresh)
        while fresh := self._new.readers.of(fresh) - reached:
            self._add((path for path in fresh if not names.isdisjoint(self._new.links[path].loose)), Tie.MENTIONS)
            reached |= fresh
