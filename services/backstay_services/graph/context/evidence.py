"""What is known about a task beyond its own words: search's hits, the tests that are like it, and git's history."""

import functools
import math
import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from backstay.common.snapshots import short_hash

from ...runtime.signs import Signs, scaled
from ..files import is_test_code
from ..graph import Graph
from ..values import Symbol
from .places import Hit
from .terms import terms_in

_MOST_TESTS = 12
# A chunk may hold the end of a test, whose calls stand a little above.
_LINES_AROUND_TEST = 10
_TEST_WORDS = terms_in("test spec")


@dataclass(frozen=True)
class Evidence:
    """See `ContextRequest` in graph.proto."""

    hits: Sequence[Hit] = ()
    keyword_hits: Sequence[Hit] = ()
    similar: Mapping[str, float] = field(default_factory=dict)
    changes: Mapping[str, int] = field(default_factory=dict)
    leads: Mapping[Symbol, float] = field(default_factory=dict)

    @functools.cached_property
    def _tests(self) -> list[tuple[Hit, float]]:
        tests = [hit for hit in self.keyword_hits if is_test_code(hit.file_path)][:_MOST_TESTS]
        return [(hit, 1 / (1 + rank / 2)) for rank, hit in enumerate(tests)]

    def tested(self, graph: Graph) -> dict[Symbol, float]:
        """What the tests that are most like the task use. A helper that every test uses says little."""
        found: defaultdict[Symbol, float] = defaultdict(float)
        for hit, weight in self._tests:
            edges = graph.links[hit.file_path].edges if hit.file_path in graph.links else ()
            near = range(hit.start_line - _LINES_AROUND_TEST, hit.end_line + _LINES_AROUND_TEST)
            for target in {edge.target for edge in edges if edge.line in near and edge.relation != "imports"}:
                if target in graph and not is_test_code(target.path):
                    found[target] += weight / math.log(2 + len(graph.incoming[target]))
        return found

    def named_like_tests(self, paths: Collection[str]) -> dict[str, float]:
        """A test often reaches its subject through a framework, where the graph cannot follow. Its path still tells."""
        by_term: defaultdict[str, float] = defaultdict(float)
        for hit, weight in self._tests:
            for term in _name_terms(hit.file_path) - _TEST_WORDS:
                by_term[term] += weight
        shared = {path: _name_terms(path).intersection(by_term) for path in paths}
        return {p: math.fsum(map(by_term.__getitem__, own)) / len(_name_terms(p)) for p, own in shared.items() if own}

    def history(self, paths: Collection[str]) -> Signs[str]:
        hashes = {path: short_hash(path) for path in paths} if self.changes else {}
        return {
            "similar commits": {path: self.similar[own] for path, own in hashes.items() if own in self.similar},
            "often changed": scaled({path: math.log1p(self.changes.get(own, 0)) for path, own in hashes.items()}, 3),
        }


@functools.lru_cache(maxsize=2**16)
def _name_terms(path: str) -> frozenset[str]:
    """Of the file's name, or of its folder's where that name says nothing."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    own = terms_in(name) - _TEST_WORDS - {"init", "index", "base", "mod"}
    return own or terms_in(posixpath.basename(folder))
