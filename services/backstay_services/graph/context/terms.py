"""The words of a task, each weighed by how rare it is in the repository's names."""

import functools
import math
from collections import Counter
from collections.abc import Collection, Iterable

from backstay.common.words import STOP_WORDS, rarity

from ...runtime.stems import PART, abbreviations, stem
from ..facts import WORD

# Added to each count, so that a word that no name has does not outweigh the rest of the task.
_ASSUMED_HOLDERS = 2.5
_SATURATION, _LENGTH_EFFECT = 1.2, 0.6


def terms_in(text: str) -> frozenset[str]:
    """Cut so that `signing`, `signed` and `getSign` meet."""
    return frozenset(map(stem, {part.lower() for part in PART.findall(text)} - STOP_WORDS))


cached_terms = functools.lru_cache(maxsize=2**18)(terms_in)


@functools.lru_cache(maxsize=2**16)
def terms_of_word(word: str) -> tuple[str, ...]:
    """A name of several parts is also a term as a whole, which is rarer than any part."""
    parts = terms_in(word)
    return (*parts, word.lower()) if len(parts) > 1 else tuple(parts)


def counts_in(text: str) -> Counter[str]:
    return Counter(term for word in WORD.findall(text) for term in terms_of_word(word))


def saturated(count: float, length: float) -> float:
    """BM25's share for a term, in a text of so many times the usual length."""
    return count / (count + _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length))


class Wanted:
    def __init__(self, task: str, names: Collection[str]) -> None:
        self.terms = terms_in(task)
        words = sorted({part.lower() for part in PART.findall(task)} - STOP_WORDS)
        # By what code may have, the task's term that it stands for.
        self.forms = {stem(short): stem(word) for word in words for short in abbreviations(word)}
        self.forms |= {term: term for term in self.terms}
        self._forms = frozenset(self.forms)
        # The names that have any of the terms.
        self.names = [name for name in names if not self._forms.isdisjoint(cached_terms(name))]
        holders = Counter(term for name in self.names for term in self.shared(name))
        self.weights = {term: rarity(_ASSUMED_HOLDERS + holders[term], len(names)) for term in self.terms}
        self._total = math.fsum(self.weights.values()) or 1

    def shared(self, text: str) -> set[str]:
        return {self.forms[form] for form in self._forms & cached_terms(text)}

    def share(self, terms: Iterable[str]) -> float:
        """How much of the task these terms of it are, from 0 to 1."""
        return math.fsum(map(self.weights.__getitem__, terms)) / self._total

    def fit(self, name: str) -> float:
        """How much of the task a name covers, and how little else it has."""
        if self._forms.isdisjoint(terms := cached_terms(name)):
            return 0
        shared = self.shared(name)
        return self.share(shared) * math.sqrt(len(shared) / len(terms))
