"""Snowball's stemmers, which threads must not use at once."""

import functools
import threading

import Stemmer  # type: ignore[import-not-found]

_ENGLISH, _RUSSIAN = Stemmer.Stemmer("english", 0), Stemmer.Stemmer("russian", 0)
_stemming = threading.Lock()


@functools.lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Of a word in lower case."""
    with _stemming:
        return str((_RUSSIAN if "\u0430" <= word[:1] <= "\u044f" else _ENGLISH).stemWord(word))
