"""What the graph asks of a language. The answers here are those for one that graphify reads."""

import math
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING

from ..facts import (
    CONSTRUCTORS,
    EXPORT,
    HAS_TESTS,
    INSTANCE,
    OUTSIDE,
    SUPER,
    TUPLE,
    UNKNOWN,
    VISIBLE,
    Facts,
    Import,
    last_name,
)
from ..files import family_of, is_test_code, is_test_file
from ..tree import FileTree, Paths
from ..values import FOREIGN, LOST, Symbol, Value, Values, argument, joined
from .libraries import Library, method_of

if TYPE_CHECKING:
    from tree_sitter import Node

    from ..graph import Graph
    from ..readers.base import Reader
    from ..resolver import Resolver

NO_FIT = math.inf
_HELPER_NAME = re.compile(r"setup|teardown|helper|util|common|config|fixture|mock|\.d\.[cm]?ts$", re.IGNORECASE)
_IN_FOLDER_OF_TESTS = re.compile(r"(^|/)(tests?|__tests__)/[^/]+$")


@dataclass(frozen=True)
class Candidate:
    """A file that may be a test."""

    path: str
    facts: Facts
    is_imported: Callable[[], bool]
    is_named_by_settings: Callable[[], bool]

    @property
    def has_tests(self) -> bool:
        return HAS_TESTS in self.facts.marks

    @property
    def lies_like_a_test(self) -> bool:
        """Directly in a folder of tests, and without a helper's name."""
        return bool(_IN_FOLDER_OF_TESTS.search(self.path)) and not _HELPER_NAME.search(posixpath.basename(self.path))


class Language:
    # Its reader follows scopes and types, so a name that leads nowhere is seldom guessed.
    is_typed = False
    # Its reader notes type arguments; it notes the arguments of calls, and one name can have several definitions.
    has_generics = False
    has_overloads = False
    # A type can implement an interface without saying so.
    has_implicit_interfaces = False
    # Its imports say all that a file can use; other languages load it as a library.
    imports_say_all = False
    is_native = False
    # Its tests lie in the files that they test.
    has_inline_tests = False
    # Where an import leads depends on the importing file, and not only on its folder.
    file_is_a_scope = False
    # Patterns for the names of files that decide where imports lead.
    configuration: tuple[str, ...] = ()
    # The stems of files that stand for their folder.
    folder_files: tuple[str, ...] = ()
    # By mark, a pattern for the text of a file that has it.
    marks: Mapping[str, str] = MappingProxyType({})
    # What the methods of its library's containers return.
    library: Library = MappingProxyType({})

    # Reading. A reader is imported on first use, so that an idle service holds no grammar.

    def read(self, facts: Facts, suffix: str, text: str) -> None:
        if reader := self.reader(facts, suffix, text):
            reader.read(self.code_in(suffix, text))
            return
        from ..readers.others import OtherReader

        OtherReader(facts, suffix, text, self.imports_in(text), self.space_in(text)).read()

    def syntax(self, suffix: str, text: str) -> "Node | None":
        reader = self.reader(Facts(), suffix, text)
        return reader.parse(self.code_in(suffix, text)) if reader else None

    def reader(self, facts: Facts, suffix: str, text: str) -> "Reader | None":
        """Ours, if the language has one."""
        return None

    def code_in(self, suffix: str, text: str) -> str:
        """The text with whatever is in another language blanked out."""
        return text

    def imports_in(self, text: str) -> Iterable[Import]:
        """For graphify's reader."""
        return ()

    def space_in(self, text: str) -> str:
        """For graphify's reader: the file's package."""
        return ""

    # Imports

    def find(self, tree: FileTree, importer: str, module: str) -> Paths:
        return ()

    def clue(self, importer: str, module: str) -> str:
        """See `modules.clue`."""
        return f"*{family_of(importer)}"

    # Names

    def top_name(self, resolver: "Resolver", path: str, name: str) -> Values:
        return resolver.in_file(path, name) or resolver.through(path, VISIBLE, name) or LOST

    def exported(self, resolver: "Resolver", path: str, name: str) -> Values:
        return resolver.all(path, resolver.alias(path, EXPORT + name)) or resolver.in_file(path, name)

    def in_scope(self, resolver: "Resolver", scope: Symbol, request: str) -> Values:
        """For a reader that starts chains with `SCOPE`."""
        return LOST

    # Members

    def bases(self, resolver: "Resolver", symbol: Symbol) -> Values:
        known = resolver.definition(symbol)
        return resolver.types(symbol.path, known.bases) if known else ()

    def own_members(self, resolver: "Resolver", owner: Symbol, request: str) -> Values:
        return resolver.beside(owner, request)

    def joins_ancestors(self, request: str) -> bool:
        """Whether the members of all ancestors count, and not only those of the nearest that has any."""
        return False

    def missing_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        return FOREIGN if any(each.form == OUTSIDE for each in resolver.lineage(value.symbol)) else LOST

    def constructors(self, resolver: "Resolver", made: Value, given: Sequence[Values]) -> Values:
        names = CONSTRUCTORS if self.is_typed else (*CONSTRUCTORS, last_name(made.symbol.name))
        return joined(resolver.inherited(made, name) for name in names)

    def overridden(self, resolver: "Resolver", method: Symbol, owner: Symbol) -> Values:
        name = last_name(method.name)
        return () if name in CONSTRUCTORS else resolver.inherited(Value(SUPER, owner), name)

    def bodies(self, resolver: "Resolver", declaration: Symbol) -> list[Symbol]:
        """The definitions of what has the flag `DECLARED`."""
        return []

    # Types

    def with_type_arguments(self, value: Value, arguments: tuple[Values, ...]) -> Values:
        is_nameless = value.form in (UNKNOWN, OUTSIDE) and not value.symbol.name
        return (value if is_nameless else value._replace(arguments=arguments),)

    def library_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        if value.library_name == TUPLE and request.isdecimal():
            return argument(value, int(request))
        gives = self.library.get(last_name(request)) if value.arguments else None
        return method_of(value, self.item(resolver, value), gives) if gives else FOREIGN

    def item(self, resolver: "Resolver", value: Value) -> Values:
        """What a container holds; of a map, its values."""
        if value.form == INSTANCE and self.has_generics:
            containers = [each for each in resolver.ancestry(value) if each.form == OUTSIDE and each.arguments]
            return self.item(resolver, containers[0]) if containers else LOST
        if value.form != OUTSIDE:
            return LOST
        return argument(value, 1 if "map" in value.library_name.lower() else 0)

    def as_function(self, resolver: "Resolver", value: Value) -> Values:
        """The function that may be given where this type is wanted."""
        return ()

    def result_of_calling(self, resolver: "Resolver", value: Value) -> Values:
        """For an instance."""
        return LOST

    # Overloads

    def cost(self, resolver: "Resolver", given: Values, declared: Values) -> float:
        """How badly an argument fits a parameter: 0 if exactly or if either is unknown, up to `NO_FIT`."""
        return 0

    def preferred(self, resolver: "Resolver", overloads: Values) -> Values:
        """Among those that fit a call equally well."""
        return overloads

    # Questions

    def home(self, symbol: Symbol, graph: "Graph") -> str:
        """Definitions with one name and one home are parts of one thing."""
        return symbol.path

    def packages_of(self, symbol: Symbol, graph: "Graph") -> Iterable[str]:
        """What a user may write before its name, beside its file's path and its `space`."""
        return ()

    def implicit_bases(self, method: Symbol, graph: "Graph") -> Iterable[Symbol]:
        """The methods of interfaces that it implements without saying so."""
        return ()

    # Tests

    def unit_of(self, path: str, tree: FileTree) -> str:
        """The folder of what the file is built as a part of."""
        return ""

    def units_built_with(self, path: str, tree: FileTree) -> Iterable[str]:
        """Those whose code can use this file, if imports do not say all."""
        return ("",)

    def may_hold_tests(self, path: str) -> bool:
        return is_test_code(path)

    def is_test(self, file: Candidate) -> bool:
        """Whether a test runner takes it. Helpers and fixtures lie among tests, and are none."""
        return is_test_file(file.path) and not file.path.endswith("_helper.rb")
