"""How much of a change's wording each test file shares. A word counts for more, the fewer test files have it."""

import functools
import math
import posixpath
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from ...runtime.caches import Recent
from ..edits import Lines
from ..facts import WORD
from ..graph import Graph
from ..values import Symbol

_MOST_FILES_COMPARED = 50
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ENDING = re.compile(r"(?<=\w{3})(ing|ed|ers?|es|s|e)$")
_SAYS_NOTHING = frozenset(["test", "spec", "src", "lib", "init", "index", "main"])
# Code is full of these, and a test that has one, in its name above all, is not about the change for that.
_KEYWORDS = re.compile(
    r"if|else|elif|for|while|in|is|not|and|or|def|func|function|fn|return|const|let|var|self|this|None|null|nil|print"
    r"|[Tt]rue|[Ff]alse|import|from|as|try|except|catch|with|pass|new|the|of|to|an?|it|be|that"
)
# BM25's usual constants.
_SATURATION, _LENGTH_SHARE = 1.2, 0.75
# By the hash of a file's content.
_terms_of_files: Recent[str, Counter[str]] = Recent(4000)


@functools.lru_cache(maxsize=2**16)
def _parts(word: str) -> tuple[str, ...]:
    """`parseHeaders` and `test_parsing_a_header` share two."""
    return tuple(sys.intern(_ENDING.sub("", part.lower())) for part in _PART.findall(word) if len(part) > 1)


def _terms(words: Iterable[str]) -> Counter[str]:
    """The parts of each word, and the word itself, which says more."""
    return Counter([term for word in words for term in (*_parts(word), sys.intern(f"={word}"))])


def _terms_of_file(graph: Graph, path: str) -> Counter[str]:
    digest = graph.files[path]
    return _terms_of_files.get(digest) or _terms_of_files.put(digest, _terms(graph.facts[path].words.split()))


def changed_words(old: Graph, new: Graph, paths: list[str], lines: Lines) -> tuple[set[str], set[str]]:
    """The words of the lines that came or went, and those among them whose number changed."""
    around: set[str] = set()
    exact: set[str] = set()
    for path in [path for path in paths if path in old.facts or path in new.facts][:_MOST_FILES_COMPARED]:
        before, after = (Counter(map(str.strip, lines(g, path)) if path in g.facts else ()) for g in (old, new))
        went, came = (Counter(WORD.findall("\n".join(each.elements()))) for each in (before - after, after - before))
        around.update(went, came)
        exact.update(went - came, came - went)
    keywords = set(filter(_KEYWORDS.fullmatch, around))
    return around - keywords, exact - keywords


def words_of(symbols: Iterable[Symbol]) -> set[str]:
    return {word for symbol in symbols for word in WORD.findall(symbol.name)}


def words_of_paths(paths: Iterable[str]) -> set[str]:
    """Of each file's name, and of its folder's."""
    return {word for path in paths for word in WORD.findall(" ".join(posixpath.splitext(path)[0].split("/")[-2:]))}


class Wording:
    def __init__(self, graph: Graph, tests: Collection[str]) -> None:
        self._texts = {path: _terms_of_file(graph, path) for path in tests}
        self._names = {path: _terms_of_name(path) for path in tests}

    def in_texts(self, words: Iterable[str]) -> dict[str, float]:
        return _scores(set(_terms(words)), self._texts)

    def in_names(self, words: Iterable[str]) -> dict[str, float]:
        return _scores({part for word in words for part in _parts(word)}, self._names)


@functools.lru_cache(maxsize=2**14)
def _terms_of_name(path: str) -> Counter[str]:
    return Counter({part for word in words_of_paths([path]) for part in _parts(word)} - _SAYS_NOTHING)


def _scores(wanted: set[str], files: Mapping[str, Counter[str]]) -> dict[str, float]:
    """BM25, in units of the most that one term can give."""
    shared = {path: found for path, terms in files.items() if (found := terms.keys() & wanted)}
    spread = Counter([term for terms in shared.values() for term in terms])
    rarity = {term: _rarity(count, len(files)) / _rarity(1, len(files)) for term, count in spread.items()}
    usual_length = sum(map(len, files.values())) / max(len(files), 1)
    scores = {}
    for path, found in shared.items():
        terms = files[path]
        damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * len(terms) / usual_length)
        scores[path] = math.fsum([rarity[term] * terms[term] / (terms[term] + damping) for term in found])
    return scores


def _rarity(having: int, files: int) -> float:
    return math.log((files + 1) / (having + 0.5))
