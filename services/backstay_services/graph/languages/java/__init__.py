"""Java, and the other languages of its machine."""

import posixpath
import re
from collections.abc import Iterator
from types import MappingProxyType
from typing import TYPE_CHECKING

from ...facts import (
    AS_FUNCTION,
    AS_TYPE,
    CALLABLE,
    HAS_TESTS,
    INSTANCE,
    MANY,
    OUTSIDE,
    SCOPE,
    STARTS_PROGRAMS,
    TUPLE,
    TYPES,
    UNKNOWN,
    VISIBLE,
    Facts,
    Import,
    container,
    inside,
    last_name,
)
from ...files import is_test_file
from ...tree import FileTree, Paths, remoteness, stem
from ...values import (
    FOREIGN,
    ITSELF,
    LOST,
    Symbol,
    Value,
    Values,
    argument,
    definitions,
    function,
    instance,
    library,
)
from ..language import NO_FIT, Candidate, Language
from ..libraries import method_of
from ..overloading import Overloading, members_of, wanted
from . import jdk

if TYPE_CHECKING:
    from ...readers.base import Reader
    from ...resolver import Resolver

_IMPORT = re.compile(r"^import +(static +)?([\w.]+)\.(\w+|\*)", re.MULTILINE)
_PACKAGE = re.compile(r"^package +([\w.]+)", re.MULTILINE)
# The key among a file's aliases of its package, and the start of a scope that is a package.
PACKAGE = "package "


def static_key(name: str) -> str:
    return f"static {name}"


class Jvm(Language):
    """Kotlin, Scala and Groovy, which graphify reads."""

    marks = MappingProxyType(
        {
            HAS_TESTS: r"@(\w*Test|TestFactory|TestTemplate|RunWith|Suite)\b|extends TestCase\b",
            STARTS_PROGRAMS: r"ProcessBuilder",
        }
    )

    def imports_in(self, text: str) -> Iterator[Import]:
        yield 0, VISIBLE, ".", ""
        for found in _IMPORT.finditer(text):
            static, package, name = found.groups()
            if name == "*":
                yield found.start(), VISIBLE, package if static else f"{package}.*", ""
            elif static:
                yield found.start(), name, package, f"{last_name(package)}\t.{name}"
            else:
                yield found.start(), name, f"{package}.{name}", name

    def space_in(self, text: str) -> str:
        return found[1] if (found := _PACKAGE.search(text)) else ""

    def find(self, tree: FileTree, importer: str, module: str) -> Paths:
        folder = posixpath.dirname(importer)
        if module == ".":
            folders = dict.fromkeys((folder, folder.replace("src/test/", "src/main/")))
        elif module.endswith(".*"):
            folders = dict.fromkeys(f for f in tree.by_folder if f"/{f}".endswith("/" + module[:-2].replace(".", "/")))
        else:
            return tree.nearest(importer, *(f"{module.replace('.', '/')}.{end}" for end in ("java", "kt", "scala")))
        return tuple(path for each in sorted(folders) for path in tree.package(importer, each))

    def is_test(self, file: Candidate) -> bool:
        own = file.facts.definitions.get(stem(file.path))
        if own and re.search(r"\babstract class\b", own.signature):
            return False
        return file.has_tests or (is_test_file(file.path) and "src/main/" not in file.path)


class Java(Overloading, Jvm):
    """Classes are found by the packages that they declare, so a build's modules and folders do not matter."""

    library = jdk.METHODS
    cost_of_generic = jdk.COST_AS_OBJECT

    def reader(self, facts: Facts, suffix: str, text: str) -> "Reader":
        from .reader import JavaReader

        return JavaReader(facts)

    # Names

    def exported(self, resolver: "Resolver", path: str, name: str) -> Values:
        return resolver.defined(path, name)

    def in_scope(self, resolver: "Resolver", scope: Symbol, request: str) -> Values:
        """The scope is a class or a method; or `PACKAGE` and a package's name."""
        name, is_called = last_name(request), request.endswith(AS_FUNCTION)
        if scope.name.startswith(PACKAGE):
            package = scope.name.removeprefix(PACKAGE)
            found = self._in_package(resolver, scope.path, package, name)
            return found or (FOREIGN if is_called else _unknown(scope.path, package, request))
        owner = scope.name
        while owner:
            value = Value(INSTANCE, Symbol(scope.path, owner))
            if resolver.kind(Value(ITSELF, value.symbol)) in TYPES:
                if found := resolver.inherited(value, request):
                    return found
                if is_called and (found := self._from_library_base(resolver, value, request)):
                    return found
            owner = container(owner)
        found = () if is_called else self._class_named(resolver, scope.path, name)
        found = found or self._imported_member(resolver, scope.path, request)
        return found or (
            self.library_member(resolver, FOREIGN[0], request) if is_called else _unknown(scope.path, "", request)
        )

    def _class_named(self, resolver: "Resolver", path: str, name: str) -> Values:
        if found := resolver.defined(path, name) or resolver.all(path, resolver.alias(path, name)):
            return found
        for around in resolver.all(path, resolver.alias(path, PACKAGE) + resolver.alias(path, VISIBLE)):
            if around.form == SCOPE:
                found = self._in_package(resolver, path, around.symbol.name.removeprefix(PACKAGE), name)
            else:
                found = members_of(resolver, (around,), name + AS_TYPE)
            if found:
                return found
        return ()

    def _in_package(self, resolver: "Resolver", origin: str, package: str, name: str) -> Values:
        found = [each for each, known in resolver.anywhere("", name) if known.space == package and known.kind in TYPES]
        return definitions(sorted(found, key=lambda each: remoteness(each.path, origin))[:1])

    def _imported_member(self, resolver: "Resolver", path: str, request: str) -> Values:
        owners = resolver.alias(path, static_key(last_name(request))) or resolver.alias(path, static_key("*"))
        return members_of(resolver, resolver.all(path, owners), request)

    # Members

    def own_members(self, resolver: "Resolver", owner: Symbol, request: str) -> Values:
        found = wanted(resolver, resolver.beside(owner, request), request)
        is_called = request.endswith(AS_FUNCTION)
        return tuple(each for each in found if (resolver.kind(each) == "method") == is_called)

    def joins_ancestors(self, request: str) -> bool:
        return request.endswith(AS_FUNCTION)

    def missing_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        name = last_name(request)
        if name in ("values", "valueOf") and resolver.kind(Value(ITSELF, value.symbol)) == "enum":
            return function(library(MANY, (instance(value),)) if name == "values" else (instance(value),))
        return self._from_library_base(resolver, value, request) or self.library_member(resolver, FOREIGN[0], request)

    def _from_library_base(self, resolver: "Resolver", value: Value, request: str) -> Values:
        """A method of a container that the class extends."""
        bases = [each for each in resolver.ancestry(value) if each.form == OUTSIDE and each.arguments]
        return self.library_member(resolver, bases[0], request) if bases and last_name(request) in self.library else ()

    def library_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        name = last_name(request)
        if not request.endswith(AS_FUNCTION):
            return library("int") if name == "length" else jdk.field(value, name, request)
        if name in ("getKey", "getValue") and value.library_name in (TUPLE, "Entry"):
            return function(argument(value, name == "getValue"))
        if (called := self.as_function(resolver, value)) and name in jdk.CALLING_METHODS:
            return called
        gives = jdk.result_of(value, name)
        return method_of(value, self.item(resolver, value), gives) if gives else FOREIGN

    def as_function(self, resolver: "Resolver", value: Value) -> Values:
        if value.form != INSTANCE:
            return jdk.as_function(value)
        # The reader gives an interface with one abstract method that method's type as its value.
        known = resolver.definition(value.symbol)
        return resolver.specialized(resolver.types(value.symbol.path, known.value), value) if known else ()

    # Overloads

    def stand_ins(self, bounds: Values) -> Values:
        return tuple(each for each in bounds if each.form != UNKNOWN) or library("Object")

    def cost_of_items(self, resolver: "Resolver", given: Values, declared: Values) -> float:
        names = {each.library_name for each in (*given, *declared)}
        if given != LOST and len(names) > 1 and not names.isdisjoint(jdk.PRIMITIVES):
            return NO_FIT
        return self.cost(resolver, given, declared) / 10

    def cost_of_converting(self, resolver: "Resolver", value: Value, parameter: Value) -> float:
        name = value.library_name
        if name == CALLABLE and self.as_function(resolver, parameter):
            return 1
        if parameter.form == INSTANCE:
            return {"null": 1, "": jdk.COST_IF_UNSURE}.get(name, NO_FIT) if value.form == OUTSIDE else NO_FIT
        if value.form == OUTSIDE:
            return jdk.cost(name, parameter.library_name)
        if parameter.library_name in ("Object", ""):
            return jdk.COST_AS_OBJECT
        bases = [each.library_name for each in resolver.lineage(value.symbol) if each.form == OUTSIDE]
        if resolver.kind(Value(ITSELF, value.symbol)) == "enum":
            bases.append("Enum")
        return min((1 + jdk.cost(base, parameter.library_name) for base in bases), default=NO_FIT)

    def preferred(self, resolver: "Resolver", overloads: Values) -> Values:
        """They come nearest class first, and an override hides what it overrides."""
        owners = [(each.symbol.path, container(each.symbol.name)) for each in overloads]
        return tuple(each for each, owner in zip(overloads, owners, strict=True) if owner == owners[0])


def _unknown(path: str, package: str, request: str) -> Values:
    """By Java's conventions: a library's class, a constant, or the start of a package."""
    if (name := last_name(request))[:1].isupper():
        return library(name) if request.endswith(AS_TYPE) or not re.fullmatch(r"[A-Z_\d]{2,}", name) else FOREIGN
    return (Value(SCOPE, Symbol(path, PACKAGE + inside(package, name))),)
