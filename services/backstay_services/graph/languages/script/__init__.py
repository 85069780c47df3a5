"""TypeScript and JavaScript, and the scripts of Vue, Svelte and Astro."""

import posixpath
import re
from types import MappingProxyType
from typing import TYPE_CHECKING

from ...facts import EXPORT, HAS_TESTS, LOADS_BY_NAME, REEXPORTED, STARTS_PROGRAMS, Facts, last_name
from ...files import language_of
from ...tree import FileTree, Paths, join, stem
from ...values import FOREIGN, ITSELF, LOST, Value, Values, argument, joined
from ..language import Candidate, Language
from ..libraries import ITEM, MAPPED, OTHER, RETURNED, SAME, methods
from . import imports

if TYPE_CHECKING:
    from ...readers.base import Reader
    from ...resolver import Resolver

# The type of an object that has no name is a library's type of this name, and then the names of its members.
RECORD = "record"
_TEST_NAME = re.compile(r"[._-](test|spec)\.[cm]?[jt]sx?$")
_SCRIPT = re.compile(r"<script\b[^>]*>(.*?)</script>|\A---\n(.*?)\n---", re.DOTALL)


class Script(Language):
    is_typed = has_generics = imports_say_all = True
    configuration = (r"[tj]sconfig[\w.-]*\.json", r"package\.json")
    folder_files = ("index",)
    marks = MappingProxyType(
        {
            HAS_TESTS: r"(?m)^[ \t]*(await )?(describe|it|test|suite|context|(Deno|QUnit)\.test)(\.\w+)*[ \t]*[(`<]",
            STARTS_PROGRAMS: r"child_process|execa|tinyexec|cross-spawn|shelljs|playwright|puppeteer|Bun\.spawn"
            r"|Deno\.Command",
            LOADS_BY_NAME: r"""import\.meta\.glob|require\.context|(import|require)\((?!\s*(["'])[^"'\n]*\2\s*[,)])""",
        }
    )
    library = methods(
        {
            ITEM: "get pop at find findLast shift",
            SAME: "values filter slice concat sort reverse toSorted toReversed",
            MAPPED: "map",
            RETURNED: "flatMap",
            OTHER: "forEach some every findIndex",
        }
    )

    def reader(self, facts: Facts, suffix: str, text: str) -> "Reader":
        from .reader import ScriptReader

        return ScriptReader(facts, language_of(f"file.{suffix}") == "javascript" or suffix == "tsx")

    def code_in(self, suffix: str, text: str) -> str:
        return _scripts_in(text) if suffix in ("vue", "svelte", "astro") else text

    def find(self, tree: FileTree, importer: str, module: str) -> Paths:
        return imports.find(tree, importer, module)

    def clue(self, importer: str, module: str) -> str:
        is_relative = module.startswith(".")
        return stem(join(posixpath.dirname(importer), module)) if is_relative else super().clue(importer, module)

    def top_name(self, resolver: "Resolver", path: str, name: str) -> Values:
        return resolver.in_file(path, name) or FOREIGN

    def exported(self, resolver: "Resolver", path: str, name: str) -> Values:
        """What a script imports is not its export."""
        if found := resolver.all(path, resolver.alias(path, EXPORT + name)):
            return found
        return (
            resolver.in_file(path, name) if resolver.defined(path, name) else resolver.through(path, REEXPORTED, name)
        )

    def library_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        name, *members = value.library_name.split(" ")
        if name != RECORD:
            return super().library_member(resolver, value, request)
        return argument(value, members.index(last_name(request))) if last_name(request) in members else LOST

    def item(self, resolver: "Resolver", value: Value) -> Values:
        return LOST if value.library_name.startswith(RECORD) else super().item(resolver, value)

    def missing_member(self, resolver: "Resolver", value: Value, request: str) -> Values:
        """An interface and a variable may share a name, and so a definition."""
        known = resolver.definition(value.symbol) if value.form == ITSELF else None
        held = resolver.types(value.symbol.path, known.value) if known else ()
        found = joined(resolver.member(each, request) for each in held if each.form != ITSELF)
        return found or super().missing_member(resolver, value, request)

    def is_test(self, file: Candidate) -> bool:
        if _TEST_NAME.search(file.path):
            return True
        if file.has_tests:
            exports = any(key.startswith(EXPORT) for key in file.facts.aliases)
            exports = exports or any(each.exported for each in file.facts.definitions.values())
            return not (exports and file.is_imported())
        # A plain script of assertions is a test to Node.
        return file.lies_like_a_test and not file.is_imported() and not file.is_named_by_settings()


def _scripts_in(component: str) -> str:
    """The scripts of a component, each on the lines where it stands."""
    code, done = "", 0
    for script in _SCRIPT.finditer(component):
        start, end = script.span(script.lastindex or 0)
        code += "\n" * component.count("\n", done, start) + component[start:end]
        done = end
    return code
