"""Which files a test runner takes. Helpers and fixtures lie among them, and are not."""

import functools
import posixpath
import re

from ..facts import EXPORT, HAS_TESTS, REEXPORTED
from ..files import family_of, is_test_code, is_test_file
from ..graph import Graph
from ..mentions import short_name
from .projects import is_setting

_PYTEST_NAME = re.compile(r"(^|/)(test_[^/]*|[^/]*_test)\.py$|(^|/)tests?/(.*/)?tests\.py$")
_PYTHON_NAME = re.compile(r"(^|/)(test[^/]*|[^/]*_(tests|spec))\.py$|(^|/)testing/")
_SCRIPT_NAME = re.compile(r"[._-](test|spec)\.[cm]?[jt]sx?$")
_IN_FOLDER_OF_TESTS = re.compile(r"(^|/)(tests?|__tests__)/[^/]+$")
_HELPER_NAME = re.compile(r"setup|teardown|helper|util|common|config|fixture|mock|\.d\.[cm]?ts$", re.IGNORECASE)
_GO_IGNORES = re.compile(r"(^|/)(testdata/|vendor/|[_.])")
_NEVER_RUN = re.compile(
    r"(^|/)(node_modules/|(conftest|__init__)\.py$)|\.(pyi|h|hh|hpp|hxx|sql|sh|bash|tf|hcl|gradle)$"
)


def tests_in(graph: Graph) -> set[str]:
    return {path for path in filter(_may_hold_tests, graph.facts) if _is_test(graph, path)}


@functools.lru_cache(maxsize=2**18)
def _may_hold_tests(path: str) -> bool:
    if _NEVER_RUN.search(path):
        return False
    return is_test_code(path) or family_of(path) == "rust" or bool(_PYTHON_NAME.search(path))


def _is_test(graph: Graph, path: str) -> bool:
    has_tests = HAS_TESTS in graph.facts[path].marks
    match family_of(path):
        case "python":
            return _is_python_test(graph, path, has_tests)
        case "javascript":
            return _is_script_test(graph, path, has_tests)
        case "go":
            return has_tests and path.endswith("_test.go") and not _GO_IGNORES.search(path)
        case "rust":
            # Cargo builds each file of `tests`, whose tests a macro may write.
            return has_tests or bool(_IN_FOLDER_OF_TESTS.search(path) and not _has_helpers_name(path))
        case "java":
            is_abstract = f"abstract class {posixpath.basename(path).partition('.')[0]}" in _signatures(graph, path)
            return not is_abstract and (has_tests or (is_test_file(path) and "src/main/" not in path))
        case "c":
            return has_tests
    return is_test_file(path) and not path.endswith("_helper.rb")


def _is_python_test(graph: Graph, path: str, has_tests: bool) -> bool:
    facts = graph.facts[path]
    if _PYTEST_NAME.search(path):
        # Its tests may all be inherited or imported, or be assertions at its top level.
        may_have_tests = has_tests or REEXPORTED in facts.aliases or "test" in facts.words.lower()
        return may_have_tests or not _is_imported(graph, path)
    # Settings can give a runner other names. A module that others import is taken for a helper, unless unittest's
    # own pattern fits it.
    fits_unittest = posixpath.basename(path).startswith("test") and "TestCase " in facts.words
    if fits_unittest and any(".test" in name and each.kind == "method" for name, each in facts.definitions.items()):
        return True
    return has_tests and not _is_imported(graph, path)


def _is_script_test(graph: Graph, path: str, has_tests: bool) -> bool:
    if _SCRIPT_NAME.search(path):
        return True
    facts = graph.facts[path]
    if has_tests:
        exports = any(key.startswith(EXPORT) for key in facts.aliases)
        exports = exports or any(each.exported for each in facts.definitions.values())
        return not (exports and _is_imported(graph, path))
    # A plain script of assertions is a test to Node.
    if not _IN_FOLDER_OF_TESTS.search(path) or _has_helpers_name(path) or _is_imported(graph, path):
        return False
    return not any(map(is_setting, graph.namers.of([short_name(path)])))


def _has_helpers_name(path: str) -> bool:
    return bool(_HELPER_NAME.search(posixpath.basename(path)))


def _is_imported(graph: Graph, path: str) -> bool:
    return bool(graph.readers.of([path]) - {path})


def _signatures(graph: Graph, path: str) -> str:
    return "\n".join(each.signature for each in graph.facts[path].definitions.values() if each.kind == "class")
