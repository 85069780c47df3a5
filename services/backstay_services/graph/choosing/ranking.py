"""Puts the candidates in order. The signs are added by weight, each scaled so that no file has more than 1.

A sign is never scaled up: one common word in a change must not decide the order.
"""

import functools
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from ..edits import Lines
from ..files import family_of
from ..graph import Graph
from ..values import Symbol
from . import wording
from .calls import Nearness
from .past import Past
from .reach import KNOWN, NEARBY, Way

Signs = dict[str, Mapping[str, float]]
# Rounded from a fit to real regressions; see docs/reference/benchmarks.md. Coverage and failures were not part of it.
_WEIGHTS = {
    "calls": 1.0,
    "imports": 0.25,
    "same name": 0.5,
    "same folder": 1.0,
    "file names in its name": 0.5,
    "definitions in its name": 1.0,
    "words in its name": 2.0,
    "file names in its text": 0.5,
    "definitions in its text": 2.0,
    "lines in its text": 3.0,
    "words in its text": 2.0,
    "changed together": 1.5,
    "coverage": 4.0,
    "failed": 1.5,
}
# Only this many files, the best by the other signs, have their words compared.
_MOST_READ = 2000
_TEST_WORDS = re.compile(r"^test_?|([._-](tests?|spec)|Tests?)$")


@functools.lru_cache(maxsize=2**18)
def _subject(path: str) -> tuple[str, str]:
    """What a file is named for. `cart/tests.py` and `cart/index.ts` are named for their folder."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    stem = "" if name == "tests" else _TEST_WORDS.sub("", name).strip("_").lower()
    return posixpath.basename(folder) if stem in ("", "init", "index", "mod") else stem, family_of(path)


def signs_for(
    old: Graph,
    new: Graph,
    changed: list[str],
    symbols: list[Symbol],
    ways: Mapping[str, Way],
    near: Nearness,
    past: Past,
    lines: Lines,
) -> Signs:
    subjects, folders = set(map(_subject, changed)), set(map(posixpath.dirname, changed))
    together = past.changed_together(changed, ways)
    signs: Signs = {
        "calls": {path: weight**0.5 for path, weight in near.weights.items()},
        "imports": {path: 1 / max(way.steps, 1) for path, way in ways.items() if way.kind == KNOWN},
        "same name": {path: 1 for path in ways if _subject(path) in subjects},
        "same folder": {path: 1 for path in ways if path.rpartition("/")[0] in folders},
        "changed together": {path: weight**0.5 for path, weight in together.items()},
        "coverage": past.coverage(symbols, ways),
        "failed": past.failures(ways),
    }
    words = wording.Wording(new, in_order(ways, signs)[:_MOST_READ])
    around, exact = wording.changed_words(old, new, changed, lines)
    return signs | {
        "file names in its name": words.in_names(wording.words_of_paths(changed)),
        "definitions in its name": words.in_names(wording.words_of(symbols)),
        "file names in its text": words.in_texts(wording.words_of_paths(changed)),
        "words in its name": words.in_names(around),
        "definitions in its text": words.in_texts(wording.words_of(symbols)),
        "lines in its text": words.in_texts(around),
        "words in its text": words.in_texts(exact),
    }


def in_order(ways: Mapping[str, Way], signs: Signs) -> list[str]:
    """Changed tests come first, and those that only share a project with the change come last."""
    scores: defaultdict[str, float] = defaultdict(float)
    for name, values in signs.items():
        best = max([1, *values.values()])
        for path, value in values.items():
            scores[path] += _WEIGHTS[name] * value / best
    return sorted(ways, key=lambda path: (ways[path].steps > 0, ways[path].kind == NEARBY, -scores[path], path))
