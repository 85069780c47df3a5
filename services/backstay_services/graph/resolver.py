"""Follows one file's chains to definitions, and notes all that it looked at on the way.

Nothing is shared between files, so a file's links never depend on the order in which files are linked. What differs
between languages is asked of `languages`.
"""

import functools
from collections.abc import Callable, Hashable, Mapping

from . import calls, generics
from .facts import (
    AS_TYPE,
    CALL,
    CALLBACK,
    DEFINED,
    EXPORT,
    GIVEN,
    IMPORT,
    INSTANCE,
    ITEM,
    MANY,
    MEMBER,
    OUTSIDE,
    PARAMETER,
    REEXPORTED,
    SCOPE,
    SELF,
    SEPARATOR,
    SUPER,
    TYPES,
    UNKNOWN,
    VISIBLE,
    WHOLE_EXPORT,
    Chain,
    Chains,
    Definition,
    Facts,
    inside,
    last_name,
)
from .languages import language_for
from .modules import Modules
from .namesakes import Namesakes
from .tree import Paths
from .values import FOREIGN, ITSELF, LOST, Symbol, Value, Values, argument, definitions, instance, joined, library

_DEEPEST = 60
_NO_FACTS = Facts()


class Resolver:
    def __init__(self, path: str, facts: Mapping[str, Facts], modules: Modules, namesakes: Namesakes) -> None:
        self.path = path
        self.language = language_for(path)
        self._facts = facts
        self._modules = modules
        self._namesakes = namesakes
        self._known: dict[Hashable, Values] = {}
        self._definitions: dict[Symbol, Definition | None] = {}
        self._included: dict[str, set[str]] = {}
        self._depth = 0
        # What was looked at: files, names in those, names in all files, and imports.
        self.files: set[str] = set()
        self.names: set[str] = set()
        self.sought: set[str] = set()
        self.imports: dict[tuple[str, str], Paths] = {}

    # Looking at facts. Nothing else may, or an update would miss what depends on them.

    def _look(self, path: str, name: str) -> Facts:
        self.files.add(path)
        self.names.add(name)
        return self._facts.get(path, _NO_FACTS)

    def definition(self, symbol: Symbol) -> Definition | None:
        if symbol not in self._definitions:
            self._definitions[symbol] = self._look(symbol.path, last_name(symbol.name)).definitions.get(symbol.name)
        return self._definitions[symbol]

    def kind(self, value: Value) -> str:
        known = None if value.form else self.definition(value.symbol)
        return known.kind if known else ""

    def has_flag(self, value: Value, flag: str) -> bool:
        known = None if value.form else self.definition(value.symbol)
        return known is not None and flag in known.flags

    def defined(self, path: str, name: str) -> Values:
        """A file's definitions of this name, which is given with its containers: one, or its overloads."""
        facts = self._look(path, last_name(name))
        found = (Value(ITSELF, Symbol(path, name)),) if name in facts.definitions else ()
        if name in facts.overloads:
            return found + definitions(Symbol(path, each) for each in facts.overloads[name])
        return found

    def alias(self, path: str, key: str) -> Chains:
        return self._look(path, key).aliases.get(key, ())

    def anywhere(self, owner: str, name: str) -> list[tuple[Symbol, Definition]]:
        """The definitions in any file of the language's family that lie directly in something named `owner`."""
        self.sought.add(f"{owner}.{name}")
        return self._namesakes.in_owner(self.path, owner, name)

    def imported(self, path: str, module: str) -> Values:
        found = self.imports[path, module] = self._modules.find(path, module)
        return definitions(map(Symbol, found))

    def once(self, key: Hashable, work: Callable[[], Values]) -> Values:
        """A cycle, or a path that is too long, leads nowhere."""
        if (known := self._known.get(key)) is None:
            if self._depth > _DEEPEST:
                return ()
            self._known[key] = ()
            self._depth += 1
            known = self._known[key] = work()
            self._depth -= 1
        return known

    # Chains

    def resolve(self, path: str, chain: Chain) -> Values:
        """What the chain names. A variable stays a variable; `settle` gives what it holds."""
        known = self._known.get((path, chain))
        return self.once((path, chain), lambda: self._resolve(path, chain)) if known is None else known

    def all(self, path: str, chains: Chains) -> Values:
        if len(chains) < 2:
            return self.resolve(path, chains[0]) if chains else ()
        return joined([self.resolve(path, chain) for chain in chains])

    def types(self, path: str, chains: Chains) -> Values:
        return self.settle(self.all(path, chains))

    def listed(self, path: str, key: str) -> tuple[Values, ...]:
        """A list of `Facts.lists`. Its key follows from its content, so no edit changes it."""
        lists = (self.types(path, chains) for chains in self._facts[path].lists[key])
        if language_for(path).has_overloads:
            lists = (tuple(value for value in each if self.kind(value) != "variable") for each in lists)
        return tuple(each or LOST for each in lists)

    def _resolve(self, path: str, chain: Chain) -> Values:
        before, _, step = chain.rpartition(SEPARATOR)
        if not before:
            return self._head(path, step)
        found = self.resolve(path, before)
        if found in (LOST, FOREIGN) and not self.language.has_overloads and step.startswith(MEMBER):
            return found
        if step.startswith(MEMBER):
            # A variable can have members of its own, as `app.use = function` gives it.
            own = joined([self._own_members(value, step[1:]) for value in found if self._is_object(value)])
            return own or joined([self.member(value, step[1:]) for value in self.settle(found)])
        if step.startswith(GIVEN):
            return self._given(found, self.listed(path, step[1:]))
        settled = self.settle(found)
        if step.endswith(CALL):
            return self._call(path, settled, step.removesuffix(CALL))
        if step.startswith(CALLBACK):
            position, parameter, *key = step[1:].split()
            known = self.listed(path, key[0]) if key and settled not in (LOST, FOREIGN) else ()
            return calls.passed_to_callback(self, settled, int(position), int(parameter), known)
        if step == MANY:
            return joined([library(MANY, (value,)) for value in settled])
        objects = tuple(value for value in found if step == INSTANCE and self._is_object(value))
        return joined([objects, *(self._step(value, step) for value in settled)])

    def _head(self, path: str, head: str) -> Values:
        mark, rest = head[:1], head[1:]
        if mark == IMPORT:
            return self.imported(path, rest) or FOREIGN
        if mark in (DEFINED, SCOPE):
            return (Value(ITSELF if mark == DEFINED else SCOPE, Symbol(path, rest)),)
        if mark in (UNKNOWN, OUTSIDE, PARAMETER):
            return (Value(mark, Symbol("", rest)),)
        return language_for(path).top_name(self, path, head)

    def _given(self, found: Values, arguments: tuple[Values, ...]) -> Values:
        return joined([self.language.with_type_arguments(value, arguments) for value in found])

    def _call(self, path: str, callees: Values, key: str) -> Values:
        if callees in (LOST, FOREIGN):
            return callees
        if not key:
            return calls.result(self, callees, None)
        return calls.result(self, callees, self.listed(path, key))

    def _step(self, value: Value, step: str) -> Values:
        if step == ITEM:
            return joined([self.language.item(self, each) for each in self.bounded(value)])
        if value.form in (UNKNOWN, OUTSIDE) or (value.form and step == INSTANCE):
            return (value,)
        if self.kind(value) in ("", "variable", "file"):
            return LOST if value.form else ()
        return (Value(SUPER if step == SUPER else INSTANCE, value.symbol, value.arguments),)

    def _is_object(self, value: Value) -> bool:
        return self.kind(value) in ("variable", "type")

    # Files

    def in_file(self, path: str, name: str) -> Values:
        return self.defined(path, name) + self.all(path, self.alias(path, name)) or self.through(path, REEXPORTED, name)

    def through(self, path: str, key: str, name: str) -> Values:
        """A name that the file takes from whole modules."""
        if not (modules := self.all(path, self.alias(path, key))):
            return ()
        return joined([self.exported(module.symbol.path, name) for module in modules if not module.form])

    def included(self, path: str) -> set[str]:
        """The file and those that are visible in it, at any depth."""
        if path not in self._included:
            found, waiting = {path}, [path]
            for each in waiting:
                modules = (module for chain in self.alias(each, VISIBLE) for module in self.imported(each, chain[1:]))
                waiting += (fresh := {module.symbol.path for module in modules} - found)
                found |= fresh
            self._included[path] = found
        return self._included[path]

    def exported(self, path: str, name: str) -> Values:
        return self.once((path, EXPORT, name), lambda: language_for(path).exported(self, path, name))

    # Values

    def settle(self, values: Values) -> Values:
        """Replace variables, properties and aliases by what they hold."""
        if len(values) != 1:
            return joined([self.settle((value,)) for value in values])
        if (value := values[0]).form:
            return values
        known = self._known.get(value)
        return self.once(value, functools.partial(self._settle, value)) if known is None else known

    def _settle(self, value: Value) -> Values:
        path, known = value.symbol.path, self.definition(value.symbol)
        if not value.symbol.name:
            return (value, *self.types(path, self.alias(path, WHOLE_EXPORT)))
        if known and known.kind in ("variable", "field", "property", "type"):
            held = self.specialized(self.types(path, known.value), value)
            return (value, *held) if known.kind == "variable" else held or (instance(value),)
        return (value,)

    def specialized(self, declared: Values, member: Value) -> Values:
        """A definition's declared types, with its type arguments and its receiver's in place of their parameters."""
        if not (member.arguments or member.receiver) or not generics.is_open(declared):
            return declared
        bindings: generics.Bindings = {}
        for receiver in member.receiver:
            for ancestor in reversed(self.ancestry(receiver)):
                bindings |= generics.bindings_of(ancestor)
            if receiver.form != SUPER:
                bindings[SELF] = (instance(receiver),)
        return generics.substituted(declared, bindings | generics.bindings_of(member), self.member_type)

    def bounded(self, value: Value) -> Values:
        """All that is known of a type parameter is its bounds."""
        return joined(map(self.bounded, argument(value, 0))) if value.form == PARAMETER else (value,)

    # Members

    def member(self, value: Value, request: str) -> Values:
        """`request` is a name, and perhaps what is wanted of it; see `facts.AS_FUNCTION`."""
        form, symbol = value[:2]
        if form == UNKNOWN:
            return LOST
        if form == OUTSIDE:
            return self.language.library_member(self, value, request)
        if form == PARAMETER:
            found = joined([self.member(bound, request) for bound in self.bounded(value)])
            found = tuple(each for each in found if not each.form) or found
            return generics.projected(value, request, self.settle(found)) if request.endswith(AS_TYPE) else found
        language = language_for(symbol.path or self.path)
        if form == SCOPE:
            return self.once((value, request), lambda: language.in_scope(self, symbol, request))
        if not symbol.name:
            whole = request == "default" and self.alias(symbol.path, WHOLE_EXPORT)
            return self.exported(symbol.path, request) or ((value,) if whole else ())
        if request in ("prototype", "__class__"):
            return (Value(INSTANCE if request == "prototype" else ITSELF, symbol),)
        found = self.inherited(value, request)
        return found or (() if self._is_object(value) else language.missing_member(self, value, request))

    def member_type(self, owners: Values, request: str) -> Values:
        def work() -> Values:
            return self.settle(joined([self.member(owner, request) for owner in owners]))

        return self.once((owners, request), work) or LOST

    def inherited(self, value: Value, request: str) -> Values:
        """What a class or one of its ancestors in the repository defines."""
        found: Values = ()
        for ancestor in self.lineage(value.symbol)[value.form == SUPER :]:
            if not ancestor.form:
                found += self._own_members(value, request, ancestor.symbol)
            if found and not language_for(value.symbol.path).joins_ancestors(request):
                break
        return found

    def _own_members(self, value: Value, request: str, owner: Symbol | None = None) -> Values:
        owner = owner or value.symbol
        language = language_for(owner.path)
        found = language.own_members(self, owner, request)
        return tuple(each._replace(receiver=(value,)) for each in found) if language.has_generics else found

    def beside(self, owner: Symbol, request: str) -> Values:
        """The members that are defined in their owner's file."""
        return self.defined(owner.path, inside(owner.name, last_name(request) if "(" in request else request))

    def lineage(self, symbol: Symbol) -> Values:
        """A class, then its ancestors in the order in which members are looked up."""

        def work() -> Values:
            line = [Value(ITSELF, symbol)]
            for base in language_for(symbol.path).bases(self, symbol):
                found = self.definition(base.symbol) if base.symbol.path else None
                if found and found.kind in TYPES:
                    line += self.ancestry(base)
                elif base.form:
                    line.append(base)
            # A shared ancestor comes after all that inherit from it.
            return tuple(reversed({each[:2]: each for each in reversed(line)}.values()))

        return self.once((SUPER, symbol), work) or (Value(ITSELF, symbol),)

    def ancestry(self, value: Value) -> Values:
        """The lineage of a value's class, each with the type arguments that follow from the value's own."""
        if not value.symbol.path:
            return (value,)
        own, *ancestors = self.lineage(value.symbol)
        if not value.arguments:
            return (own, *ancestors)
        inherited = generics.substituted(tuple(ancestors), generics.bindings_of(value), self.member_type)
        return (own._replace(arguments=value.arguments), *inherited)
