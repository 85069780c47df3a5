"""Turns one file's uses into edges."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from . import calls, mentions
from .facts import (
    CHOOSING,
    DECLARED,
    FUNCTIONS,
    GIVEN,
    INSTANCE,
    MEMBER,
    SCOPE,
    SEPARATOR,
    TYPES,
    UNKNOWN,
    Chain,
    Facts,
    container,
    last_name,
    without_overload,
)
from .languages import language_for
from .modules import Modules, clue
from .namesakes import BUILT_IN, Namesakes
from .resolver import Resolver
from .tree import Paths
from .values import FOREIGN, ITSELF, LOST, Symbol, Value, Values, definitions, joined

# By scope and imports; through the type of a receiver or variable; by name alone.
CONFIDENCES = CERTAIN, INFERRED, GUESSED = "certain", "inferred", "guessed"


class Edge(NamedTuple):
    source: Symbol
    line: int
    target: Symbol
    # `calls`, `references`, `imports`, `inherits`, `overrides` or `declares`.
    relation: str
    confidence: str
    # The definition in the source's file whose own type depends on the target, if any.
    carrier: str = ""
    # For a method called on an instance, that instance's class: its subclasses may override the method.
    # For an override, the class that has it.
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
_NOT_YET: list[_Target] = []
# A name with more definitions than this is not sifted for a guess.
_MOST_OVERLOADS = 30


class Linker:
    def __init__(self, path: str, facts: Mapping[str, Facts], modules: Modules, namesakes: Namesakes) -> None:
        self._path = path
        self._facts = facts[path]
        self._namesakes = namesakes
        self._resolver = Resolver(path, facts, modules, namesakes)
        self._language = self._resolver.language

    def link(self) -> Links:
        resolver, sources = self._resolver, {name: Symbol(self._path, name) for name in self._facts.definitions}
        known: dict[tuple[str, Chain], list[_Target] | None] = {}
        unresolved: dict[str, list[int]] = {}
        functions = (name for name, each in self._facts.definitions.items() if each.kind in FUNCTIONS)
        edges = [edge for name in functions for edge in self._kinship(sources[name])]
        for owner, line, relation, chain, carrier in self._facts.uses:
            if (targets := known.get((relation, chain), _NOT_YET)) is _NOT_YET:
                targets = known[relation, chain] = self._targets(relation, chain)
            if targets:
                source = sources.get(owner) or sources[""]
                edges += [Edge(source, line, t[0], t[1], t[2], carrier, t[3]) for t in targets]
            elif targets is None:
                unresolved.setdefault(last_name(_split(chain)[0]), []).append(line)
        return Links(
            tuple(dict.fromkeys(edges)),
            unresolved,
            frozenset(resolver.files),
            tuple(map(sys.intern, resolver.names)),
            frozenset(resolver.sought),
            tuple(resolver.imports.items()),
            tuple({sys.intern(clue(*key)) for key in resolver.imports}),
            mentions.keys_in(self._path, self._facts, resolver.imports),
            mentions.lost_imports(self._path, resolver.imports),
        )

    def _kinship(self, source: Symbol) -> Iterator[Edge]:
        """From a function to what it overrides, and from a declaration to its body."""
        resolver, known = self._resolver, self._facts.definitions[source.name]
        beside = self._facts.definitions.get(container(source.name))
        owners = [each.symbol for each in resolver.types(self._path, known.of) if each.symbol.path] if known.of else []
        if known.of or (beside and beside.bases):
            owner = owners[0] if owners else Symbol(self._path, container(source.name))
            for base in self._language.overridden(resolver, source, owner):
                for body in self._bodies(base):
                    yield Edge(source, known.line, body.symbol, "overrides", CERTAIN, receiver=owner)
        for body in self._bodies(Value(ITSELF, source)) if DECLARED in known.flags else ():
            if body.symbol != source:
                yield Edge(source, known.line, body.symbol, "declares", CERTAIN)

    def _bodies(self, value: Value) -> Values:
        """A declaration stands for its definitions, if the repository has any."""
        resolver = self._resolver
        if not self._language.has_overloads or not resolver.has_flag(value, DECLARED):
            return (value,)
        bodies = language_for(value.symbol.path).bodies(resolver, value.symbol)
        return tuple(value._replace(symbol=body) for body in bodies) or (value,)

    def _targets(self, relation: str, chain: Chain) -> list[_Target] | None:
        """None for a call that could go to several places."""
        resolver, language, (chain, key) = self._resolver, self._language, _split(chain)
        before, _, step = chain.rpartition(SEPARATOR)
        if before and not step.startswith(MEMBER):
            return []
        found = resolver.resolve(self._path, chain)
        if found == FOREIGN:
            # A value of a library's interface can be one of ours, without a word to say so.
            return None if language.has_implicit_interfaces and relation == "calls" and SEPARATOR in before else []
        receivers = resolver.settle(resolver.resolve(self._path, before)) if before else ()
        if found != LOST and (targets := self._defined(found, key, relation, receivers)):
            return targets
        if (
            (found and LOST[0] not in found)
            or relation == "imports"
            or (language.has_overloads and relation != "calls")
        ):
            return []
        if relation == "references" and (language.is_typed or before):
            return []
        if any(value.form == SCOPE for value in receivers):
            return self._guess(last_name(step), "", key, relation) if key else []
        return self._guess(last_name(step), before, key, relation)

    def _defined(self, found: Values, key: str, relation: str, receivers: Values) -> list[_Target]:
        if self._language.has_generics:
            receivers = joined(map(self._resolver.bounded, receivers))
        instance = _first_instance(receivers)
        confidence = INFERRED if instance.path else CERTAIN
        targets = self._among(found, key, relation, confidence, instance)
        if relation in ("calls", "inherits"):
            targets += self._behind(found, key, relation, confidence)
        return targets

    def _among(self, found: Values, key: str, relation: str, confidence: str, instance: Symbol) -> list[_Target]:
        """The definitions that were found; of overloads, those that the arguments choose."""
        resolver = self._resolver
        found = tuple([value for value in found if resolver.kind(value)])
        if not self._language.has_overloads:
            return [(value.symbol, relation, confidence, instance) for value in found]
        if key and len(found) > 1:
            found = calls.chosen(resolver, found, resolver.listed(self._path, key))
        bodies = joined(map(self._bodies, found))
        overloads = {(v.symbol.path, without_overload(v.symbol.name)) for v in bodies}
        if relation == "calls" and len(overloads) < len({v.symbol for v in bodies}):
            confidence = GUESSED
        return [
            (v.symbol, relation, confidence, instance if instance.path else _first_instance(v.receiver)) for v in bodies
        ]

    def _behind(self, found: Values, key: str, relation: str, confidence: str) -> list[_Target]:
        """What else runs: the function that a variable holds, and the constructor of a class."""
        resolver, targets = self._resolver, []
        for value in resolver.settle(found):
            kind = resolver.kind(value)
            if kind in (*FUNCTIONS, *TYPES) and value not in found:
                targets += self._among((value,), "", relation, INFERRED, _NO_RECEIVER)
            if kind in ("class", "enum") and relation == "calls":
                given = resolver.listed(self._path, key) if key else ()
                constructors = language_for(value.symbol.path).constructors(resolver, value, given)
                targets += self._among(constructors, key, relation, confidence, _NO_RECEIVER)
        return targets

    def _guess(self, name: str, receiver: Chain, key: str, relation: str) -> list[_Target] | None:
        """Link by name alone, when just one definition could be meant."""
        resolver = self._resolver
        resolver.sought.add(name)
        # Some languages define a type's methods in any file.
        has_owner = not self._language.is_typed and bool(receiver) and not receiver.startswith(UNKNOWN)
        owner = receiver.partition(SEPARATOR)[0].lstrip("#") if has_owner else None
        candidates = self._namesakes.guesses(self._path, name, is_method=bool(receiver), owner=owner)
        is_common = bool(receiver) and not has_owner and (name in BUILT_IN or name in self._language.library)
        if key and not is_common and len(candidates) <= _MOST_OVERLOADS:
            count = len(self._facts.lists[key])
            candidates = [each for each in candidates if self._namesakes.definition(each).takes(count)]
        if candidates and not is_common and self._are_one(candidates):
            return self._among(definitions(candidates), key, relation, INFERRED if has_owner else GUESSED, _NO_RECEIVER)
        return None if candidates else []

    def _are_one(self, symbols: list[Symbol]) -> bool:
        if not self._language.has_overloads or len(symbols) > _MOST_OVERLOADS:
            return len(symbols) == 1
        # A declaration and its definition lie in two files.
        bodies = [each for each in symbols if DECLARED not in self._namesakes.definition(each).flags]
        return len({without_overload(each.name) for each in symbols}) == 1 and len({each.path for each in bodies}) < 2


def _split(chain: Chain) -> tuple[Chain, str]:
    """The chain of what a use names, and the key of a call's arguments if they were noted."""
    named, _, key = chain.partition(SEPARATOR + CHOOSING)
    if not key:
        return chain, ""
    before, _, step = named.rpartition(SEPARATOR)
    return before if before and step.startswith(GIVEN) else named, key


def _first_instance(values: Values) -> Symbol:
    for value in values:
        if value.form == INSTANCE:
            return value.symbol
    return _NO_RECEIVER
