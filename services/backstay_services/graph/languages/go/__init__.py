"""Go."""

import posixpath
import re
from collections.abc import Iterator
from types import MappingProxyType
from typing import TYPE_CHECKING

from ....runtime.paths import folders_above
from ...facts import CALLABLE, HAS_TESTS, STARTS_PROGRAMS, Facts, container, inside, last_name
from ...files import family_of
from ...tree import FileTree, Paths, join, remoteness
from ...values import Symbol, Value, Values, argument
from ..language import Candidate, Language

if TYPE_CHECKING:
    from ...graph import Graph
    from ...readers.base import Reader
    from ...resolver import Resolver

_IGNORED = re.compile(r"(^|/)(testdata/|vendor/|[_.])")
_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)


class GoModules:
    def __init__(self, tree: FileTree) -> None:
        # By the name of a module, the go.mod files that declare it.
        self.manifests: dict[str, list[str]] = {}
        for path, text in tree.configuration.items():
            if path.endswith("go.mod") and (declared := _MODULE.search(text)):
                self.manifests.setdefault(declared[1], []).append(path)

    def survives(self, path: str, tree: FileTree) -> bool:
        return True


class Go(Language):
    is_typed = has_generics = has_implicit_interfaces = imports_say_all = True
    configuration = (r"go\.mod",)
    marks = MappingProxyType(
        {
            HAS_TESTS: r"func (Test(?!Main\()|Example|Fuzz)",
            STARTS_PROGRAMS: r'"os/exec"|testscript|"go/build"|go/packages"',
        }
    )

    def reader(self, facts: Facts, suffix: str, text: str) -> "Reader":
        from .reader import GoReader

        return GoReader(facts)

    def find(self, tree: FileTree, importer: str, module: str) -> Paths:
        if module == ".":
            return tree.package(importer, posixpath.dirname(importer))
        manifests = tree.derived(GoModules).manifests
        # The module with the longest name has the package. Of copies, as among test data, the nearest is meant.
        for name in folders_above(f"{module}/"):
            if name in manifests:
                manifest = min(manifests[name], key=lambda path: remoteness(path, importer))
                return tree.package(importer, join(posixpath.dirname(manifest), "." + module.removeprefix(name)))
        return ()

    def own_members(self, resolver: "Resolver", owner: Symbol, request: str) -> Values:
        """A type's methods lie anywhere in its package."""
        paths = [owner.path, *(file.symbol.path for file in resolver.imported(owner.path, "."))]
        return next(filter(None, (resolver.beside(Symbol(path, owner.name), request) for path in paths)), ())

    def result_of_calling(self, resolver: "Resolver", value: Value) -> Values:
        """Its type is made from a function's, or is an alias to which something is converted."""
        functions = [each for each in resolver.ancestry(value) if each.library_name == CALLABLE]
        return argument(functions[0], 0) if functions else (value,)

    def home(self, symbol: Symbol, graph: "Graph") -> str:
        return posixpath.dirname(symbol.path)

    def packages_of(self, symbol: Symbol, graph: "Graph") -> list[str]:
        """A package at the root of its module has no folder to name it."""
        return graph.facts[symbol.path].words.split() if "/" not in symbol.path else []

    def implicit_bases(self, method: Symbol, graph: "Graph") -> Iterator[Symbol]:
        """A type implements each interface all of whose methods it has. Names alone are compared."""
        owner, package = container(method.name), posixpath.dirname(method.path)

        def in_package(name: str) -> list[Symbol]:
            return [each for each in graph.named.get(name, ()) if posixpath.dirname(each.path) == package]

        def has(name: str) -> bool:
            return any(each.name == inside(owner, name) for each in in_package(name))

        def is_required(symbol: Symbol) -> bool:
            interface = Symbol(symbol.path, container(symbol.name))
            return family_of(symbol.path) == "go" and interface in graph and graph[interface].kind == "interface"

        if graph[method].kind == "method" and not is_required(method):
            embeds = any(graph[each].kind == "class" and graph[each].bases for each in in_package(owner))
            for other in filter(is_required, graph.named[last_name(method.name)]):
                required = graph.members(Symbol(other.path, container(other.name)))
                if embeds or all(has(last_name(each.name)) for each in required):
                    yield other

    def is_test(self, file: Candidate) -> bool:
        return file.has_tests and file.path.endswith("_test.go") and not _IGNORED.search(file.path)
