"""Rust."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from ...facts import (
    AS_FUNCTION,
    AS_TYPE,
    CALLABLE,
    HAS_TESTS,
    IMPLEMENTATION,
    INSTANCE,
    MANY,
    REEXPORTED,
    SCOPE,
    STARTS_PROGRAMS,
    Definition,
    Facts,
    container,
    inside,
    last_name,
)
from ...tree import FileTree, Paths, remoteness
from ...values import FOREIGN, LOST, Symbol, Value, Values, argument, definitions, function, instance, joined, library
from ..language import Candidate
from ..libraries import ARGUMENT, ARGUMENTS, method_of
from ..overloading import Overloading, members_of, result_of, wanted
from . import cargo, std

if TYPE_CHECKING:
    from ...graph import Graph
    from ...readers.base import Reader
    from ...resolver import Resolver

# Beside `facts.AS_FUNCTION`: a macro; all that `use` takes; and a name that is not the one which its `use` binds.
AS_MACRO, AS_ANYTHING, AS_MODULE = "(macro", "(anything", "(module"
# The flag of a macro's definition.
MACRO = "macro"
# In the name of a method, what stands for a slice or an array, and for a type parameter.
SLICE, ANY_TYPE = "slice", "T"


class Rust(Overloading):
    is_native = has_inline_tests = file_is_a_scope = True
    configuration = (r"Cargo\.toml",)
    marks = MappingProxyType(
        {HAS_TESTS: r"#\[(\w+::)*(\w*test|test_case|quickcheck)\b", STARTS_PROGRAMS: r"process::Command|assert_cmd"}
    )
    library = std.METHODS

    def reader(self, facts: Facts, suffix: str, text: str) -> "Reader":
        from .reader import RustReader

        return RustReader(facts)

    def find(self, tree: FileTree, importer: str, module: str) -> Paths:
        return cargo.find(tree, importer, module)

    # Names

    def exported(self, resolver: "Resolver", path: str, name: str) -> Values:
        return self._in_module(resolver, Symbol(path), name)

    def in_scope(self, resolver: "Resolver", scope: Symbol, request: str) -> Values:
        """The scope is a file's top, or a module inside it."""
        found = self._in_module(resolver, scope, request)
        return found or (LOST if request.endswith(AS_FUNCTION) else library(last_name(request)))

    def _in_module(self, resolver: "Resolver", module: Symbol, request: str) -> Values:
        (path, space), name = module, last_name(request)
        if request.endswith(AS_MACRO):
            return self._macro(resolver, path, name)
        if name in (cargo.CRATE, cargo.PARENT):
            is_inline = name == cargo.PARENT and space
            return (Value(SCOPE, Symbol(path, container(space))),) if is_inline else resolver.imported(path, name)
        found = tuple(
            each for each in resolver.defined(path, name) if _is_item_of(space, resolver.definition(each.symbol))
        )
        if not request.endswith(AS_FUNCTION):
            found += resolver.all(path, resolver.alias(path, cargo.MODULE + inside(space, name)))
        if not request.endswith(AS_MODULE):
            found += resolver.all(path, resolver.alias(path, inside(space, name)))
        if not request.endswith(AS_ANYTHING):
            found = wanted(resolver, found, request.replace(AS_MODULE, AS_TYPE))
        if not found and not request.endswith(AS_FUNCTION):
            found = resolver.imported(path, cargo.EXTERN + name)
        globs = () if found else resolver.all(path, resolver.alias(path, inside(space, REEXPORTED)))
        found = found or members_of(resolver, globs, request)
        if not found and name.islower() and not request.endswith(AS_FUNCTION):
            # A macro may have declared the module.
            return resolver.imported(path, cargo.UNDECLARED + inside(space, name).replace(".", "/"))
        return found

    def _macro(self, resolver: "Resolver", path: str, name: str) -> Values:
        """`#[macro_use]` and `#[macro_export]` take a macro past modules, so the nearest of its name is meant."""
        macros = [symbol for symbol, known in _in_reach(resolver, "", name) if MACRO in known.flags]
        nearest = sorted(macros, key=lambda each: (each.path != path, remoteness(each.path, path)))
        return definitions(nearest[:1]) or function(LOST)

    # Members

    def _added_to(
        self, resolver: "Resolver", owner: Symbol, found: list[tuple[Symbol, Definition]]
    ) -> list[tuple[Symbol, Definition]]:
        """Those that an `impl` for this type holds, in whichever file."""
        return [
            (symbol, known)
            for symbol, known in found
            if any(each.symbol == owner for each in resolver.types(symbol.path, known.of))
        ]

    def bases(self, resolver: "Resolver", symbol: Symbol) -> Values:
        blocks = self._added_to(resolver, symbol, _in_reach(resolver, "", last_name(symbol.name)))
        traits = (resolver.types(block.path, known.bases) for block, known in blocks)
        return joined([super().bases(resolver, symbol), *traits])

    def own_members(self, resolver: "Resolver", owner: Symbol, request: str) -> Values:
        beside = resolver.beside(owner, request)
        found = tuple(each for each in beside if (known := resolver.definition(each.symbol)) and not known.of)
        added = self._added_to(resolver, owner, _in_reach(resolver, last_name(owner.name), last_name(request)))
        found = wanted(resolver, found + definitions(symbol for symbol, _ in added), request)
        if request.endswith(AS_FUNCTION):
            return tuple(each for each in found if resolver.kind(each) != "field")
        return found

    def missing_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        name = last_name(request)
        if name in std.DERIVED:
            return function((instance(value),))
        if name != "deref" and (target := result_of(resolver, value, "deref")):
            key = (value.symbol, "deref", request)
            return resolver.once(key, lambda: joined(resolver.member(each, request) for each in target))
        if name in self.library and (items := self._items_of(resolver, value)):
            return method_of(library(MANY, items)[0], items, self.library[name])
        return self._of_any_type(resolver, value, name) or (function(LOST) if name in std.OF_COMMON_TRAITS else LOST)

    def _items_of(self, resolver: "Resolver", iterator: Value) -> Values:
        return joined(argument(each, 0) for each in result_of(resolver, iterator, "next"))

    def item(self, resolver: "Resolver", value: Value) -> Values:
        if value.form == INSTANCE:
            return (
                self._items_of(resolver, value) or result_of(resolver, value, "index") or super().item(resolver, value)
            )
        return FOREIGN if value == FOREIGN[0] else super().item(resolver, value)

    def library_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        name, owner = last_name(request), SLICE if value.library_name == MANY else value.library_name
        if name.isdecimal():
            return argument(value, int(name))
        # A trait of the repository can give a library's type methods.
        added = _in_reach(resolver, owner, name) if owner else []
        if found := [s for s, known in added if any(not t.symbol.path for t in resolver.types(s.path, known.of))]:
            return definitions(found)
        if not request.endswith(AS_FUNCTION) and AS_FUNCTION in request:
            return library(name)
        if name in ("new", "from", "clone", "pin") and not value.arguments and owner in (*std.POINTERS, *std.CELLS):
            return method_of(value, LOST, ARGUMENT if owner in std.POINTERS else ARGUMENTS)
        gives = std.result_of(value, name)
        if gives:
            return method_of(value, self.item(resolver, value), gives)
        return self._of_any_type(resolver, value, name) or (function(LOST) if value.arguments else FOREIGN)

    def _of_any_type(self, resolver: "Resolver", value: Value, name: str) -> Values:
        """What an `impl<T: Bound> Trait for T` gives. A library's bounds are taken to hold."""
        traits = {each.symbol for each in resolver.ancestry(value)}
        found = []
        for symbol, known in _in_reach(resolver, ANY_TYPE, name):
            bounds = joined(map(resolver.bounded, resolver.types(symbol.path, known.of)))
            if known.bases and all(each.symbol in traits for each in bounds if each.symbol.path):
                found.append(symbol)
        return definitions(found)

    def with_type_arguments(self, value: Value, arguments: tuple[Values, ...]) -> Values:
        if value.library_name in std.POINTERS:
            return arguments[0]
        return (
            (value,)
            if value.library_name == CALLABLE and value.arguments
            else super().with_type_arguments(value, arguments)
        )

    def result_of_calling(self, resolver: "Resolver", value: Value) -> Values:
        """A variant makes a value of its enum."""
        return (value,)

    def constructors(self, resolver: "Resolver", made: Value, given: Sequence[Values]) -> Values:
        return ()

    def overridden(self, resolver: "Resolver", method: Symbol, owner: Symbol) -> Values:
        known = resolver.definition(method)
        traits = resolver.all(method.path, known.bases) if known else ()
        return members_of(resolver, traits, last_name(method.name) + AS_FUNCTION)

    def preferred(self, resolver: "Resolver", overloads: Values) -> Values:
        """A type's own method hides a trait's."""
        own = tuple(each for each in overloads if (known := resolver.definition(each.symbol)) and not known.bases)
        return own or overloads

    # Questions and tests

    def home(self, symbol: Symbol, graph: "Graph") -> str:
        return f"{symbol.path} {graph[symbol].space}"

    def packages_of(self, symbol: Symbol, graph: "Graph") -> list[str]:
        return [cargo.CRATE, *graph.modules.tree.derived(cargo.Packages).names_of(symbol.path)]

    def unit_of(self, path: str, tree: FileTree) -> str:
        return tree.derived(cargo.Packages).folder_of(path)

    def units_built_with(self, path: str, tree: FileTree) -> list[str]:
        return tree.derived(cargo.Packages).dependents(path)

    def may_hold_tests(self, path: str) -> bool:
        return True

    def is_test(self, file: Candidate) -> bool:
        # Cargo builds each file of `tests`, whose tests a macro may write.
        return file.has_tests or file.lies_like_a_test


def _in_reach(resolver: "Resolver", owner: str, name: str) -> list[tuple[Symbol, Definition]]:
    """Like `Resolver.anywhere`, but only in the crates that the file is built with."""
    found = resolver.anywhere(owner, name)
    return [each for each in found if resolver.imported(resolver.path, cargo.IF_BUILT_WITH + each[0].path)]


def _is_item_of(module: str, known: Definition | None) -> bool:
    return known is not None and known.space == module and known.kind != IMPLEMENTATION and MACRO not in known.flags
