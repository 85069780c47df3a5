"""Follows one file's chains to definitions, and notes all that it looked at on the way.

Nothing is shared between files, so a file's links never depend on the order in which files are linked.
"""

import functools
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

from .facts import (
    CALL,
    DEFINED,
    EXPORT,
    FUNCTIONS,
    IMPORT,
    INSTANCE,
    ITEM,
    MANY,
    MEMBER,
    OUTSIDE,
    REEXPORTED,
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
from .files import family_of
from .modules import Modules, Paths

_DEEPEST = 60
_NO_FACTS = Facts()
_CONTAINER_METHODS = {
    **dict.fromkeys(("get", "pop", "popleft", "setdefault", "at", "find", "shift"), INSTANCE),
    **dict.fromkeys(("values", "copy", "filter", "slice", "concat", "sort", "reverse"), MANY),
}


class Symbol(NamedTuple):
    path: str
    # With its containers; "" for the file itself.
    name: str = ""


class Value(NamedTuple):
    """A definition itself, an INSTANCE of it, its SUPER or MANY instances; or something UNKNOWN or OUTSIDE.

    With CALL appended, it is a container's method that returns that.
    """

    form: str
    symbol: Symbol = Symbol("")


Values = tuple[Value, ...]
ITSELF = ""
LOST: Values = (Value(UNKNOWN),)
FOREIGN: Values = (Value(OUTSIDE),)


def _joined(groups: Iterable[Values]) -> Values:
    return tuple(dict.fromkeys([value for group in groups for value in group]))


class Resolver:
    def __init__(self, facts: Mapping[str, Facts], modules: Modules) -> None:
        self._facts = facts
        self._modules = modules
        self._known: dict[Hashable, Values] = {}
        self._depth = 0
        self.files: set[str] = set()
        self.names: set[str] = set()
        self.imports: dict[tuple[str, str], Paths] = {}

    def definition(self, symbol: Symbol) -> Definition | None:
        return self._look(symbol.path, last_name(symbol.name)).definitions.get(symbol.name)

    def _look(self, path: str, name: str) -> Facts:
        self.files.add(path)
        self.names.add(name)
        return self._facts.get(path, _NO_FACTS)

    def _once(self, key: Hashable, work: Callable[[], Values]) -> Values:
        """A cycle, or a path that is too long, leads nowhere."""
        if (known := self._known.get(key)) is None:
            if self._depth > _DEEPEST:
                return ()
            self._known[key] = ()
            self._depth += 1
            known = self._known[key] = work()
            self._depth -= 1
        return known

    def resolve(self, path: str, chain: Chain) -> Values:
        """What the chain names. A variable stays a variable; `settle` gives what it holds."""
        return self._once((path, chain), lambda: self._resolve(path, chain))

    def _resolve(self, path: str, chain: Chain) -> Values:
        before, _, step = chain.rpartition(SEPARATOR)
        if not before:
            return self._head(path, step)
        found = self.resolve(path, before)
        if step.startswith(MEMBER):
            # A variable can have members of its own, as `app.use = function` gives it.
            own = _joined(self._own_member(value.symbol, step[1:]) for value in found if self._is_object(value))
            return own or _joined(self.member(value, step[1:]) for value in self.settle(found))
        objects = tuple(value for value in found if step == INSTANCE and self._is_object(value))
        return _joined([objects, *(self._step(value, step) for value in self.settle(found))])

    def _is_object(self, value: Value) -> bool:
        definition = None if value.form else self.definition(value.symbol)
        return definition is not None and definition.kind in ("variable", "type")

    def _head(self, path: str, head: str) -> Values:
        if head.startswith(IMPORT):
            return self._import(path, head[1:]) or FOREIGN
        if head.startswith(DEFINED):
            return (Value(ITSELF, Symbol(path, head[1:])),)
        if head.startswith((UNKNOWN, OUTSIDE)):
            return LOST if head == UNKNOWN else FOREIGN
        found = self._in_file(path, head) or self._through(path, VISIBLE, head)
        return found or (FOREIGN if family_of(path) in ("python", "javascript") else LOST)

    def _import(self, path: str, module: str) -> Values:
        found = self.imports[path, module] = self._modules.find(path, module)
        return tuple(Value(ITSELF, Symbol(each)) for each in found)

    def _all(self, path: str, chains: Chains) -> Values:
        return _joined(self.resolve(path, chain) for chain in chains)

    def _in_file(self, path: str, name: str) -> Values:
        facts = self._look(path, name)
        defined = (Value(ITSELF, Symbol(path, name)),) if name in facts.definitions else ()
        imported = self._all(path, facts.aliases.get(name, ()))
        return defined + imported or self._through(path, REEXPORTED, name)

    def _through(self, path: str, key: str, name: str) -> Values:
        """A name that the file takes from whole modules."""
        modules = [
            module for chain in self._look(path, key).aliases.get(key, ()) for module in self.resolve(path, chain)
        ]
        return _joined(self._exported(module.symbol.path, name) for module in modules if not module.form)

    def _exported(self, path: str, name: str) -> Values:
        def work() -> Values:
            facts, family = self._look(path, EXPORT + name), family_of(path)
            found = self._all(path, facts.aliases.get(EXPORT + name, ()))
            if not found and family == "javascript" and not self._look(path, name).definitions.get(name):
                # What a script imports is not its export.
                return self._through(path, REEXPORTED, name)
            found = found or self._in_file(path, name)
            if not found and family == "rust":
                return self._import(path, f"self::{name}")
            return found or (self._import(path, f".{name}") if "__init__.py" in path[-12:] else ())

        return self._once((path, EXPORT, name), work)

    def settle(self, values: Values) -> Values:
        """Replace variables, properties and aliases by what they hold."""
        groups = [(v,) if v.form else self._once(v, functools.partial(self._settle, v)) for v in values]
        return groups[0] if len(groups) == 1 else _joined(groups)

    def _settle(self, value: Value) -> Values:
        path, definition = value.symbol.path, self.definition(value.symbol)
        if not value.symbol.name:
            return (value, *self.settle(self._all(path, self._look(path, WHOLE_EXPORT).aliases.get(WHOLE_EXPORT, ()))))
        if definition and definition.kind in ("variable", "field", "property", "type"):
            held = self.settle(self._all(path, definition.value))
            return (value, *held) if definition.kind == "variable" else held or (Value(INSTANCE, value.symbol),)
        return (value,)

    def _step(self, value: Value, step: str) -> Values:
        form, symbol = value
        if step in (MANY, ITEM):
            wanted, becomes = (INSTANCE, MANY) if step == MANY else (MANY, INSTANCE)
            if form == wanted:
                return (Value(becomes, symbol),)
            return FOREIGN if step == MANY else LOST
        if step == CALL and form.endswith(CALL):
            return (Value(form.removesuffix(CALL), symbol),)
        if form in (UNKNOWN, OUTSIDE) or (form and step == INSTANCE):
            return LOST if step == CALL and form == UNKNOWN else (value,)
        definition = None if form else self.definition(symbol)
        if definition is None or definition.kind in ("variable", "file"):
            return LOST if form else ()
        if step == CALL and definition.kind in FUNCTIONS:
            return self.settle(self._all(symbol.path, definition.value)) or LOST
        return (Value(SUPER if step == SUPER else INSTANCE, symbol),)

    def member(self, value: Value, name: str) -> Values:
        form, symbol = value
        if form == MANY and (gives := _CONTAINER_METHODS.get(name)):
            return (Value(gives + CALL, symbol),)
        if form not in (ITSELF, INSTANCE, SUPER):
            return LOST if form == UNKNOWN else FOREIGN
        if not symbol.name:
            whole = self._look(symbol.path, WHOLE_EXPORT).aliases.get(WHOLE_EXPORT)
            return self._exported(symbol.path, name) or ((value,) if whole and name == "default" else ())
        if name in ("prototype", "__class__"):
            return (Value(INSTANCE if name == "prototype" else ITSELF, symbol),)
        lineage = self.lineage(symbol)
        for ancestor in lineage[1:] if form == SUPER else lineage:
            if not ancestor.form and (found := self._own_member(ancestor.symbol, name)):
                return found
        return () if self._is_object(value) else FOREIGN if FOREIGN[0] in lineage else LOST

    def _own_member(self, owner: Symbol, name: str) -> Values:
        paths = [owner.path]
        if family_of(owner.path) == "go":  # A type's methods lie anywhere in its package.
            paths += [file.symbol.path for file in self._import(owner.path, ".")]
        symbols = (Symbol(path, inside(owner.name, name)) for path in paths)
        return next(((Value(ITSELF, symbol),) for symbol in symbols if self.definition(symbol)), ())

    def lineage(self, symbol: Symbol) -> Values:
        """A class, then its ancestors in the order in which members are looked up."""

        def work() -> Values:
            definition = self.definition(symbol)
            line = [Value(ITSELF, symbol)]
            for chain in definition.bases if definition else ():
                for base in self.settle(self.resolve(symbol.path, chain)):
                    found = None if base.form in (UNKNOWN, OUTSIDE) else self.definition(base.symbol)
                    if found and found.kind in TYPES:
                        line += self.lineage(base.symbol)
                    elif base.form:
                        line.append(base)
            # A shared ancestor comes after all that inherit from it.
            return tuple(reversed(dict.fromkeys(reversed(line))))

        return self._once((SUPER, symbol), work) or (Value(ITSELF, symbol),)
