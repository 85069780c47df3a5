"""C and C++. A declaration and its definition are one thing to a caller."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from ...facts import (
    CALLABLE,
    FILE_LOCAL,
    FUNCTIONS,
    HAS_TESTS,
    INSTANCE,
    MANY,
    OUTSIDE,
    TUPLE,
    VISIBLE,
    Facts,
    Import,
    last_name,
)
from ...files import is_test_code
from ...tree import FileTree, Paths, join, remoteness, stem
from ...values import FOREIGN, ITSELF, LOST, Symbol, Value, Values, argument, function, joined, library
from ..language import NO_FIT, Candidate, Language
from ..libraries import ITEM, ITEMS, method_of, methods
from ..overloading import Overloading, result_of, wanted
from . import conversions, names

if TYPE_CHECKING:
    from ...graph import Graph
    from ...readers.base import Reader
    from ...resolver import Resolver

_ONLY_IN_CPP = re.compile(
    r"^[ \t]*(class\s+\w|namespace\b|template\s*<|using\s+\w|public:)|\w::\w|#include <\w+>", re.MULTILINE
)
_RESULTS = methods({"string": "substr str to_string", "size_t": "size length", "bool": "empty", MANY: "c_str data"})


class ObjectiveC(Language):
    """graphify reads it."""

    is_native = True
    marks = MappingProxyType({HAS_TESTS: r"\bmain\s*\(|\b\w*TEST\w*\s*\("})

    def imports_in(self, text: str) -> Iterator[Import]:
        return ((found.start(), VISIBLE, found[1], "") for found in names.INCLUDE.finditer(text))

    def find(self, tree: FileTree, importer: str, module: str) -> Paths:
        """The include path is not known, so it is the nearest header of that name; one among tests only for a test."""
        if beside := tree.first([join(posixpath.dirname(importer), module)]):
            return beside
        found = tree.ending_with(module.lstrip("./"))
        found.sort(key=lambda path: (is_test_code(path) and not is_test_code(importer), remoteness(path, importer)))
        return tuple(found[:1])

    def clue(self, importer: str, module: str) -> str:
        return stem(module)

    def may_hold_tests(self, path: str) -> bool:
        return is_test_code(path) and not names.is_header(path)

    def is_test(self, file: Candidate) -> bool:
        return file.has_tests


class C(Overloading, ObjectiveC):
    """A pointer counts as a container of what it points to, as do smart pointers and iterators."""

    library = methods(
        {
            ITEM: "at front back top value operator[] operator*",
            ITEMS: "get release lock data begin end rbegin rend cbegin cend find lower_bound upper_bound",
        }
    )

    def reader(self, facts: Facts, suffix: str, text: str) -> "Reader":
        from .reader import CReader

        is_cpp = suffix != "c" and (suffix != "h" or bool(_ONLY_IN_CPP.search(text)))
        return CReader(facts, is_cpp)

    # Names

    def in_scope(self, resolver: "Resolver", scope: Symbol, request: str) -> Values:
        return names.look_up(resolver, scope, request)

    def exported(self, resolver: "Resolver", path: str, name: str) -> Values:
        return resolver.defined(path, name)

    def bodies(self, resolver: "Resolver", declaration: Symbol) -> list[Symbol]:
        return names.bodies(resolver, declaration)

    # Members

    def own_members(self, resolver: "Resolver", owner: Symbol, request: str) -> Values:
        found = resolver.beside(owner, request) or names.nested_elsewhere(resolver, owner, last_name(request))
        if last_name(request) == last_name(owner.name) and not request.endswith(names.AS_CONSTRUCTOR):
            return ()
        found = wanted(resolver, found, request)
        if len(found) < 2:
            return found
        # Of two that differ only in `const`, the receiver chooses.
        labels = {each: known.overload for each in found if (known := resolver.definition(each.symbol))}
        as_const = {label: f"{label}, {names.CONST}".lstrip(", ") for label in labels.values()}
        if request.endswith(names.AS_CONST):
            return tuple(each for each in found if as_const[labels[each]] not in as_const)
        return tuple(each for each in found if labels[each] not in as_const.values())

    def constructors(self, resolver: "Resolver", made: Value, given: Sequence[Values]) -> Values:
        found = self.own_members(resolver, made.symbol, last_name(made.symbol.name) + names.AS_CONSTRUCTOR)
        if len(given) == 1 and any(each.symbol == made.symbol for each in given[0]):
            # Unless the class has one for copies, the compiler writes it.
            own = f"{last_name(made.symbol.name)}&"
            return tuple(
                each for each in found if (known := resolver.definition(each.symbol)) and own in known.overload
            )
        return found

    def item(self, resolver: "Resolver", value: Value) -> Values:
        if value.form == INSTANCE:
            pointers = result_of(resolver, value, "operator->") or result_of(resolver, value, "begin")
            items = resolver.once((value, "items"), lambda: joined(self.item(resolver, each) for each in pointers))
            return items or result_of(resolver, value, "operator*") or super().item(resolver, value)
        if "map" in value.library_name:
            return library(TUPLE, argument(value, 0), argument(value, 1))
        return (value,) if value.library_name == CALLABLE else super().item(resolver, value)

    def missing_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        bases = [each for each in resolver.ancestry(value) if each.form == OUTSIDE]
        return self.library_member(resolver, bases[0], request) if bases else LOST

    def library_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        name = last_name(request)
        if name in ("first", "second", "0", "1") and value.arguments:
            return argument(value, name in ("second", "1"))
        if name.endswith("iterator") and value.arguments:
            return library(MANY, self.item(resolver, value))
        if "map" in value.library_name and self.library.get(name) == ITEM:
            return function(argument(value, 1))
        if value.arguments and name in self.library:
            return method_of(value, self.item(resolver, value), self.library[name])
        if name in _RESULTS:
            return function(library(MANY, library("char")) if _RESULTS[name] == MANY else library(_RESULTS[name]))
        return FOREIGN

    def result_of_calling(self, resolver: "Resolver", value: Value) -> Values:
        """It is an alias of a class, unless it has `operator()`."""
        return result_of(resolver, value, "operator") or (value,)

    # Overloads

    def cost_of_converting(self, resolver: "Resolver", value: Value, parameter: Value) -> float:
        if value == FOREIGN[0]:
            return 0 if parameter.form == OUTSIDE else conversions.USER_DEFINED
        if (
            value.form == INSTANCE
            and resolver.kind(Value(ITSELF, value.symbol)) == "enum"
            and parameter.form == OUTSIDE
        ):
            return conversions.cost("enum", parameter.library_name)
        if value.form == INSTANCE:  # A class has converting constructors more often than converting operators.
            return conversions.USER_DEFINED + 1
        if parameter.form == INSTANCE:
            return conversions.USER_DEFINED
        return conversions.cost(value.library_name, parameter.library_name)

    def cost_of_items(self, resolver: "Resolver", given: Values, declared: Values) -> float:
        """A pointer converts only to one to a base class, or to `void`."""
        if declared == library("void"):
            return conversions.STANDARD
        return cost if (cost := self.cost(resolver, given, declared)) < conversions.PROMOTION else NO_FIT

    # Questions

    def home(self, symbol: Symbol, graph: "Graph") -> str:
        known = graph[symbol]
        return known.space if known.kind in FUNCTIONS and FILE_LOCAL not in known.flags else symbol.path
