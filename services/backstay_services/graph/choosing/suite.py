"""Which files a test runner takes. Helpers and fixtures lie among them, and are not."""

import functools
import re

from ..graph import Graph
from ..languages import language_for
from ..languages.language import Candidate
from ..mentions import short_name
from .projects import is_setting

_NEVER_RUN = re.compile(r"(^|/)node_modules/|\.(sql|sh|bash|tf|hcl|gradle)$")


def tests_in(graph: Graph) -> set[str]:
    return {path for path in filter(_may_hold_tests, graph.facts) if _is_test(graph, path)}


@functools.lru_cache(maxsize=2**18)
def _may_hold_tests(path: str) -> bool:
    return not _NEVER_RUN.search(path) and language_for(path).may_hold_tests(path)


def _is_test(graph: Graph, path: str) -> bool:
    file = Candidate(
        path,
        graph.facts[path],
        is_imported=lambda: bool(graph.readers.of([path]) - {path}),
        is_named_by_settings=lambda: any(map(is_setting, graph.namers.of([short_name(path)]))),
    )
    return language_for(path).is_test(file)
