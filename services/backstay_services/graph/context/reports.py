"""Ranks definitions for a bug report. Most of its names are its writer's own, so no one sign decides.

Files are ranked first, by their words and by what points at them. Only the best files' code is then read.
"""

import functools
import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TypeVar

from backstay.common.words import rarity

from ...runtime.caches import Recent
from ..facts import FUNCTIONS, TYPES, VALUES, container, last_name
from ..files import is_test_code
from ..graph import Graph
from ..values import Symbol
from .clues import Clues
from .places import Hit, defined_as, extents_in, overlap
from .terms import terms_in, terms_of_word

K = TypeVar("K")
# What each sign counts for. Every sign is first scaled so that its best is 1.
_FILE_WORDS, _FILE_HITS, _FILE_POINTED, _FILE_NAME = 1.0, 0.7, 0.9, 0.3
_OWN_FILE, _BODY, _NAME, _HIT, _POINTED, _MESSAGE = 0.9, 1.0, 0.35, 0.25, 0.6, 0.6
# A fix is seldom in these, nor at the top of a class.
_ASIDE, _NO_FUNCTION = 0.3, 0.75
_TITLE_REPEATS = 3
_MOST_FILES_READ = 20
_MOST_IDENTIFIERS = 200
_MOST_NAMESAKES = 12
_SATURATION, _LENGTH_EFFECT = 1.2, 0.6
_WORDS_IN_PHRASE = 4
_NOT_THE_PRODUCT = re.compile(
    r"(^|/)(_?vendor(ed)?|third_?party|node_modules|docs?|examples?|benchmarks?|dist)/|[.-]min\.js$"
)
_WORD = re.compile(r"[^\W\d]\w*")
_STRING = re.compile(r""""[^"\n]{12,}"|'[^'\n]{12,}'|`[^`\n]{12,}`""")
_PLACEHOLDER = re.compile(r"%(\(\w+\))?\w|\$?\{[^}]*\}")
# By content hash. Tuples take a fifth of the memory of sets.
_file_terms: Recent[str, tuple[str, ...]] = Recent(20_000)


def ranked(
    graph: Graph, clues: Clues, hits: Sequence[Hit], paths: Sequence[str], lines_of: Callable[[str], list[str]]
) -> dict[Symbol, float]:
    wants_tests = "test" in terms_in(clues.title)
    allowed = set(paths)
    products = [path for path in paths if wants_tests or not is_test_code(path)] or paths
    holdings = {path: _terms_of_file(graph, path) for path in products}
    weights = _weights(clues, holdings.values())
    pointed = _pointed_at(graph, clues, holdings.keys())
    files = _files(graph, clues, [hit for hit in hits if hit.file_path in allowed], holdings, weights, pointed)
    best = sorted(files, key=lambda path: (-files[path], path))[:_MOST_FILES_READ]

    spans = {symbol: lines for path in best for symbol, lines in extents_in(graph, path).items()}
    texts = {symbol: "\n".join(lines_of(symbol.path)[first - 1 : last]) for symbol, (first, last) in spans.items()}
    phrases, title = set(_phrases(clues.text)), terms_in(clues.title)
    signs = [
        (_BODY, _by_body(texts, weights)),
        (_NAME, {s: math.fsum(weights.get(term, 0) for term in title & terms_in(s.name)) for s in spans}),
        (_HIT, _by_hits(spans, hits)),
        (_POINTED, {s: pointed.get(s, 0) + pointed.get(Symbol(s.path, container(s.name)), 0) / 3 for s in spans}),
    ]
    scores = _summed(signs)
    for symbol in spans:
        scores[symbol] += _OWN_FILE * files[symbol.path] + _MESSAGE * _says(texts[symbol], phrases)
        scores[symbol] *= _standing(symbol.path) * (1 if graph[symbol].kind in FUNCTIONS else _NO_FUNCTION)
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))


def _terms_of_file(graph: Graph, path: str) -> tuple[str, ...]:
    if (known := _file_terms.get(digest := graph.files[path])) is None:
        known = _file_terms.put(
            digest, tuple({t for word in graph.facts[path].words.split() for t in terms_of_word(word)})
        )
    return known


def _weights(clues: Clues, holdings: Collection[tuple[str, ...]]) -> dict[str, float]:
    """Of the report's terms: by how rare each is among the files, and how often the report has it."""
    words = _WORD.findall(clues.text) + _WORD.findall(clues.title) * _TITLE_REPEATS
    counts = Counter(term for word in words for term in terms_of_word(word))
    wanted = set(counts)
    holders = Counter(term for terms in holdings for term in wanted.intersection(terms))
    return {term: rarity(held, len(holdings)) * (1 + math.log(counts[term])) for term, held in holders.items()}


def _pointed_at(graph: Graph, clues: Clues, paths: Collection[str]) -> dict[Symbol, float]:
    """The definitions and files that the report names, or that its traceback passes through."""
    found: defaultdict[Symbol, float] = defaultdict(float)
    for word in [*clues.identifiers[:_MOST_IDENTIFIERS], *clues.capitalised[:_MOST_IDENTIFIERS]]:
        same = [symbol for symbol in defined_as(graph, word, loosely=True) if symbol.path in paths]
        is_in_title = word in clues.title
        if 0 < len(same) <= _MOST_NAMESAKES and (is_in_title or last_name(word) not in clues.own):
            weight = (1.0 if is_in_title else 0.3) * (1 if word in clues.identifiers else 0.6) / len(same) ** 0.7
            for symbol in same:
                found[symbol] = max(found[symbol], weight * (0.4 if graph[symbol].kind in VALUES else 1))
    by_name = defaultdict(list)
    for path in paths:
        by_name[posixpath.basename(path)].append(path)
    for written in clues.paths:
        for path in _files_meant(written, by_name):
            found[Symbol(path)] = 0.5
    for word in clues.identifiers[:_MOST_IDENTIFIERS]:
        parts = word.split(".")
        for module in ("/".join(parts[:count]) + ".py" for count in range(2, len(parts) + 1)):
            for path in _files_meant(module, by_name):
                found[Symbol(path)] = max(found[Symbol(path)], 0.5)
    ours = [(path, frame) for frame in clues.frames for path in _files_meant(frame.path, by_name)]
    for depth, (path, frame) in enumerate(ours):
        # The report may be of another version, so the name counts for more than the line.
        members = graph.symbols([path])
        named = [s for s in members if last_name(s.name) == frame.name and graph[s].kind in (*FUNCTIONS, *TYPES)]
        around = [s for s in members if graph[s].line <= frame.line <= graph[s].end_line]
        symbol = min(named or around, key=lambda s: abs(graph[s].line - frame.line), default=Symbol(path))
        found[symbol] += 1 / (1 + depth / 2)
    return found


def _files_meant(written: str, by_name: Mapping[str, list[str]]) -> list[str]:
    """A path from another machine ends like ours, and a bare name must be one file's."""
    same = by_name.get(posixpath.basename(written), [])
    tails = {path: "/" + path.removeprefix("src/").removeprefix("lib/") for path in same}
    found = [path for path in same if f"/{written}".endswith(tails[path]) or f"/{path}".endswith(f"/{written}")]
    return found if len(found) == 1 else []


def _files(
    graph: Graph,
    clues: Clues,
    hits: Sequence[Hit],
    holdings: Mapping[str, tuple[str, ...]],
    weights: Mapping[str, float],
    pointed: Mapping[Symbol, float],
) -> dict[str, float]:
    wanted, title = set(weights), terms_in(clues.title)
    usual = sum(map(len, holdings.values())) / max(len(holdings), 1) or 1
    by_words = {
        path: math.fsum(map(weights.__getitem__, wanted.intersection(terms))) * _saturated(1, len(terms) / usual)
        for path, terms in holdings.items()
    }
    by_name = {path: math.fsum(weights.get(term, 0) for term in title & terms_in(path)) for path in holdings}
    by_hits: dict[str, float] = {}
    for rank, hit in enumerate(hit for hit in hits if hit.file_path in holdings):
        by_hits.setdefault(hit.file_path, 1 / (1 + rank / 4))
    by_pointers: defaultdict[str, float] = defaultdict(float)
    for symbol, weight in sorted(pointed.items(), key=lambda item: -item[1]):
        by_pointers[symbol.path] += weight / (3 if symbol.path in by_pointers else 1)
    signs = [(_FILE_WORDS, by_words), (_FILE_HITS, by_hits), (_FILE_POINTED, by_pointers), (_FILE_NAME, by_name)]
    return {path: score * _standing(path) for path, score in _summed(signs).items() if score}


def _summed(signs: Sequence[tuple[float, Mapping[K, float]]]) -> defaultdict[K, float]:
    """A sign whose best is under 1 is weak, and is not scaled up."""
    total: defaultdict[K, float] = defaultdict(float)
    for weight, values in signs:
        best = max([1, *values.values()])
        for key, value in values.items():
            total[key] += weight * value / best
    return total


def _saturated(count: int, length: float) -> float:
    """BM25's share for a term, in a text of so many times the usual length."""
    return count / (count + _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length))


def _by_body(texts: Mapping[Symbol, str], weights: Mapping[str, float]) -> dict[Symbol, float]:
    counted = {symbol: _counts(f"{symbol.name} {text}") for symbol, text in texts.items()}
    usual = sum(counts.total() for counts in counted.values()) / max(len(counted), 1) or 1
    scores = {}
    for symbol, counts in counted.items():
        length = counts.total() / usual
        scores[symbol] = math.fsum(weights[t] * _saturated(counts[t], length) for t in counts.keys() & weights.keys())
    return scores


@functools.lru_cache(maxsize=4096)
def _counts(text: str) -> Counter[str]:
    return Counter(term for word in _WORD.findall(text) for term in terms_of_word(word))


def _by_hits(spans: Mapping[Symbol, tuple[int, int]], hits: Sequence[Hit]) -> dict[Symbol, float]:
    by_file = defaultdict(list)
    for rank, hit in enumerate(hits):
        by_file[hit.file_path].append((1 / (1 + rank / 5), hit))
    return {
        symbol: max((weight * overlap(hit, *lines) for weight, hit in by_file[symbol.path]), default=0)
        for symbol, lines in spans.items()
    }


def _phrases(text: str) -> Iterator[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    return zip(*(words[skip:] for skip in range(_WORDS_IN_PHRASE)), strict=False)


def _says(code: str, phrases: Collection[tuple[str, ...]]) -> float:
    """From 0 to 1: how surely the report quotes a message that this code makes, whatever was filled in."""
    parts = (part for string in _STRING.findall(code) for part in _PLACEHOLDER.sub("\n", string).split("\n"))
    return min(1.0, len({phrase for part in parts for phrase in _phrases(part) if phrase in phrases}) / 3)


def _standing(path: str) -> float:
    return _ASIDE if _NOT_THE_PRODUCT.search(path) else 1
