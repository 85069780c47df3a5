"""The words of a task, each weighed by how rare it is in the repository's names."""

import functools
import math
import re
from collections import Counter
from collections.abc import Collection, Set

from backstay.common.words import STOP_WORDS, rarity

from ...runtime.stems import stem

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
# Added to each count, so that a word that no name has does not outweigh the rest of the task.
_ASSUMED_HOLDERS = 2.5


def terms_in(text: str) -> frozenset[str]:
    """Cut so that `signing`, `signed` and `getSign` meet."""
    return frozenset(map(stem, {part.lower() for part in _PART.findall(text)} - STOP_WORDS))


_terms = functools.lru_cache(maxsize=2**18)(terms_in)


@functools.lru_cache(maxsize=2**16)
def terms_of_word(word: str) -> tuple[str, ...]:
    """A name of several parts is also a term as a whole, which is rarer than any part."""
    parts = terms_in(word)
    return (*parts, word.lower()) if len(parts) > 1 else tuple(parts)


class Wanted:
    def __init__(self, task: str, names: Collection[str]) -> None:
        self.terms = terms_in(task)
        # The names that have any of the terms.
        self.names = [name for name in names if not self.terms.isdisjoint(_terms(name))]
        holders = Counter(term for name in self.names for term in self.shared(name))
        self._weights = {term: rarity(_ASSUMED_HOLDERS + holders[term], len(names)) for term in self.terms}
        self._total = math.fsum(self._weights.values()) or 1

    def shared(self, text: str) -> frozenset[str]:
        return self.terms & _terms(text)

    def share(self, terms: Set[str]) -> float:
        """How much of the task these terms of it are, from 0 to 1."""
        return math.fsum(map(self._weights.__getitem__, terms)) / self._total

    def fit(self, name: str) -> float:
        """How much of the task a name covers, and how little else it has."""
        shared = self.shared(name)
        return self.share(shared) * math.sqrt(len(shared) / max(len(_terms(name)), 1))
