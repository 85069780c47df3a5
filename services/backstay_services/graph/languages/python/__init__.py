"""Python."""

import posixpath
import re
from types import MappingProxyType
from typing import TYPE_CHECKING

from ...facts import HAS_TESTS, LOADS_BY_NAME, REEXPORTED, STARTS_PROGRAMS, Facts
from ...files import is_test_code
from ...tree import FileTree, Paths, join, stem
from ...values import FOREIGN, Symbol, Values
from ..language import Candidate, Language
from ..libraries import ITEM, SAME, methods
from . import fixtures, imports

if TYPE_CHECKING:
    from ...readers.base import Reader
    from ...resolver import Resolver

_PYTEST_NAME = re.compile(r"(^|/)(test_[^/]*|[^/]*_test)\.py$|(^|/)tests?/(.*/)?tests\.py$")
_OTHER_RUNNERS_NAME = re.compile(r"(^|/)(test[^/]*|[^/]*_(tests|spec))\.py$|(^|/)testing/")


class Python(Language):
    is_typed = imports_say_all = True
    folder_files = ("__init__",)
    marks = MappingProxyType(
        {
            HAS_TESTS: r"def test",
            STARTS_PROGRAMS: r"subprocess|os\.(system|popen|exec|spawn)|pexpect|pytester|testdir|script_runner|plumbum",
            LOADS_BY_NAME: r"import_module|__import__|pkgutil|runpy|spec_from_|SourceFileLoader|entry_points\("
            r"|import_string",
        }
    )
    library = methods({ITEM: "get pop popleft setdefault", SAME: "values copy"})

    def reader(self, facts: Facts, suffix: str, text: str) -> "Reader":
        from .reader import PythonReader

        return PythonReader(facts)

    def find(self, tree: FileTree, importer: str, module: str) -> Paths:
        if module == fixtures.CONFTESTS:
            return fixtures.conftests(tree, importer)
        return imports.find(tree, importer, module)

    def clue(self, importer: str, module: str) -> str:
        return module.rpartition(".")[2] or stem(join(posixpath.dirname(importer), *[".."] * (len(module) - 1)))

    def top_name(self, resolver: "Resolver", path: str, name: str) -> Values:
        return resolver.in_file(path, name) or FOREIGN

    def exported(self, resolver: "Resolver", path: str, name: str) -> Values:
        found = resolver.in_file(path, name)
        if not found and path.endswith(("__init__.py", "__init__.pyi")):
            return resolver.imported(path, f".{name}")
        return found

    def in_scope(self, resolver: "Resolver", scope: Symbol, request: str) -> Values:
        return fixtures.find(resolver, scope, request)

    def may_hold_tests(self, path: str) -> bool:
        if path.endswith(".pyi") or stem(path) in ("conftest", "__init__"):
            return False
        return is_test_code(path) or bool(_OTHER_RUNNERS_NAME.search(path))

    def is_test(self, file: Candidate) -> bool:
        facts = file.facts
        if _PYTEST_NAME.search(file.path):
            # Its tests may all be inherited or imported, or be assertions at its top level.
            may_have_tests = file.has_tests or REEXPORTED in facts.aliases or "test" in facts.words.lower()
            return may_have_tests or not file.is_imported()
        # Settings can give a runner other names. A module that others import is taken for a helper, unless unittest's
        # own pattern fits it.
        fits_unittest = posixpath.basename(file.path).startswith("test") and "TestCase " in facts.words
        if fits_unittest and any(".test" in name and each.kind == "method" for name, each in facts.definitions.items()):
            return True
        return file.has_tests and not file.is_imported()
