"""Turns one file's uses into edges."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from . import mentions
from .facts import (
    CONSTRUCTORS,
    FUNCTIONS,
    INSTANCE,
    MEMBER,
    SEPARATOR,
    SUPER,
    TYPES,
    UNKNOWN,
    Chain,
    Facts,
    container,
    last_name,
)
from .files import family_of
from .guesser import BUILT_IN, Guesser
from .modules import Modules, Paths, clue
from .resolver import FOREIGN, ITSELF, LOST, Resolver, Symbol, Value

# By scope and imports; through the type of a receiver or variable; by name alone.
CONFIDENCES = CERTAIN, INFERRED, GUESSED = "certain", "inferred", "guessed"


class Edge(NamedTuple):
    source: Symbol
    line: int
    target: Symbol
    # `calls`, `references`, `imports`, `inherits` or `overrides`.
    relation: str
    confidence: str
    # The definition in the source's file whose own type depends on the target, if any.
    carrier: str = ""
    # For a method called on an instance, that instance's class: its subclasses may override the method.
    receiver: Symbol = Symbol("")


@dataclass(frozen=True)
class Links:
    edges: tuple[Edge, ...]
    # By name, the lines that call a method which could be any of several.
    unresolved: Mapping[str, list[int]]
    # The links hold until one of `names` changes in one of `files`, one of `guessed` changes anywhere,
    # or an import finds other files.
    files: frozenset[str]
    names: tuple[str, ...]
    guessed: frozenset[str]
    imports: tuple[tuple[tuple[str, str], Paths], ...]
    # Those of `imports`.
    clues: tuple[str, ...]
    # See `mentions`.
    mentions: tuple[str, ...]
    lost_imports: tuple[str, ...]


_Target = tuple[Symbol, str, str, Symbol]
_NO_RECEIVER = Symbol("")


class Linker:
    def __init__(self, path: str, facts: Mapping[str, Facts], modules: Modules, guesser: Guesser) -> None:
        self._path = path
        self._facts = facts[path]
        self._guesser = guesser
        self._resolver = Resolver(facts, modules)
        self._is_typed = family_of(path) in ("python", "javascript", "go")
        self._guessed: set[str] = set()

    def link(self) -> Links:
        resolver, sources = self._resolver, {name: Symbol(self._path, name) for name in self._facts.definitions}
        known: dict[tuple[str, Chain], list[_Target] | None] = {}
        unresolved: dict[str, list[int]] = {}
        edges = self._overrides(sources)
        for owner, line, relation, chain, carrier in self._facts.uses:
            if (relation, chain) not in known:
                known[relation, chain] = self._targets(relation, chain)
            if (targets := known[relation, chain]) is None:
                unresolved.setdefault(last_name(chain), []).append(line)
            source = sources.get(owner) or sources[""]
            edges += [Edge(source, line, t[0], t[1], t[2], carrier, t[3]) for t in targets or ()]
        return Links(
            tuple(dict.fromkeys(edges)),
            unresolved,
            frozenset(resolver.files),
            tuple(map(sys.intern, resolver.names)),
            frozenset(self._guessed),
            tuple(resolver.imports.items()),
            tuple({sys.intern(clue(*key)) for key in resolver.imports}),
            mentions.keys_in(self._path, self._facts, resolver.imports),
            mentions.lost_imports(self._path, resolver.imports),
        )

    def _overrides(self, sources: Mapping[str, Symbol]) -> list[Edge]:
        edges = []
        for name, definition in self._facts.definitions.items():
            owner = self._facts.definitions.get(container(name))
            if definition.kind in FUNCTIONS and owner and owner.bases and last_name(name) not in CONSTRUCTORS:
                for found in self._resolver.member(Value(SUPER, sources[container(name)]), last_name(name)):
                    if not found.form:
                        edges.append(Edge(sources[name], definition.line, found.symbol, "overrides", CERTAIN))
        return edges

    def _targets(self, relation: str, chain: Chain) -> list[_Target] | None:
        """None for a call that could go to several places."""
        resolver = self._resolver
        found = resolver.resolve(self._path, chain)
        before, _, step = chain.rpartition(SEPARATOR)
        if before and not step.startswith(MEMBER):
            return []
        receivers = resolver.settle(resolver.resolve(self._path, before)) if before else ()
        instance = next((value.symbol for value in receivers if value.form == INSTANCE), _NO_RECEIVER)
        confidence = INFERRED if instance.path else CERTAIN
        targets = [(v.symbol, relation, confidence, instance) for v in found if self._is_defined(v)]
        if relation in ("calls", "inherits"):
            targets += self._behind(found, relation, confidence)
        # In Go, a value of a library's interface type can be one of ours, without a word to say so.
        if found == FOREIGN and relation == "calls" and SEPARATOR in before and family_of(self._path) == "go":
            return None
        if targets or not (LOST[0] in found or not found) or relation == "imports":
            return targets
        if relation == "references" and (self._is_typed or before):
            return []
        return self._guess(step.removeprefix(MEMBER), before, relation)

    def _is_defined(self, value: Value) -> bool:
        return value.form == ITSELF and self._resolver.definition(value.symbol) is not None

    def _behind(self, found: tuple[Value, ...], relation: str, confidence: str) -> list[_Target]:
        """What else runs: the function that a variable holds, and the constructor of a class."""
        targets = []
        for value in self._resolver.settle(found):
            definition = None if value.form else self._resolver.definition(value.symbol)
            if definition and definition.kind in (*FUNCTIONS, *TYPES) and value not in found:
                targets.append((value.symbol, relation, INFERRED, _NO_RECEIVER))
            if definition and definition.kind == "class" and relation == "calls":
                constructors = CONSTRUCTORS if self._is_typed else (*CONSTRUCTORS, last_name(value.symbol.name))
                for name in constructors:
                    made = filter(self._is_defined, self._resolver.member(value, name))
                    targets += [(each.symbol, relation, confidence, _NO_RECEIVER) for each in made]
        return targets

    def _guess(self, name: str, receiver: Chain, relation: str) -> list[_Target] | None:
        """Link by name alone, when just one definition could be meant."""
        self._guessed.add(name)
        # Rust and C++ define a type's methods in any file.
        has_owner = not self._is_typed and bool(receiver) and not receiver.startswith(UNKNOWN)
        owner = receiver.partition(SEPARATOR)[0].lstrip("#") if has_owner else None
        candidates = self._guesser.candidates(self._path, name, is_method=bool(receiver), owner=owner)
        if len(candidates) == 1 and (has_owner or not (receiver and name in BUILT_IN)):
            return [(candidates[0], relation, INFERRED if has_owner else GUESSED, _NO_RECEIVER)]
        return None if candidates else []
