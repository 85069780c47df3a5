"""Splits text into the words that memory is searched by: in prose, in code, and in scripts that use no spaces."""

import functools
import math
import re
import unicodedata
from itertools import pairwise

# Thai and Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
# The vowel signs of Indic scripts are marks, which `\w` leaves out. This is slow to compile, and ASCII does without it.
_RUN = rf"([{_UNSPACED}]+)|((?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)"
_ASCII_RUN = r"()(\w+)"
_PART = re.compile(r"[A-Z]+(?=[A-Z][a-z]{2})|[A-Z]{2,}s?|[A-Z]?[a-z]+|[A-Z]|\d+")
_ACCENT = re.compile("[\u0300-\u036f]")
_CONTRACTION = re.compile(r"(?<=\w)(?:n['\u2019]t|['\u2019](?:s|re|ve|ll|d|m))\b")
_LONGEST_WORD = 64
# In turn: a plural, an ending of a verb or noun, and what such endings leave uneven.
_ENDINGS = (
    (r"(?<=..)ie[sd]$", "y"),
    (r"(?<=..[^su])s$", ""),
    (r"(?<=...)(ing|ed)$|(?<=....)(ion|ment|ity|ly)$", ""),
    (r"(?<=...)e$", ""),
    (r"([bdgmnprt])\1$", r"\1"),
)
_COMMON = """
    a about after again all also am an and any are as at be been before being both but by can could did do does doing
    done during each for from had has have having he her here hers him his how i if in into is it its just many may me
    might more most much my no nor not of on once only or other our ours please shall she should so some such than that
    the their theirs them then there these they this those to too us very was we were what when where which while who
    whom whose why will with would you your yours
"""
STOP_WORDS = frozenset(_COMMON.split())


def _runs(text: str) -> list[tuple[str, str]]:
    """A pair for each run of letters: the first is set for an unspaced script, and the second for a word."""
    return re.findall(_ASCII_RUN if text.isascii() else _RUN, text)


def without_contractions(text: str) -> str:
    """Drop endings such as `n't`, whose `t` would otherwise count as a word, and a rare one."""
    return _CONTRACTION.sub("", text)


def words(text: str) -> list[str]:
    """In order and in lower case. `getUser` gives `getuser`, `get` and `user`; unspaced scripts give each pair."""
    found: list[str] = []
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    for unspaced, word in _runs(without_contractions(text)):
        if unspaced:
            found += [*unspaced, *map("".join, pairwise(unspaced))]
        elif word.isalpha() and (word.islower() or word.istitle()):
            found.append(word.casefold()[:_LONGEST_WORD])
        elif whole := word.replace("_", ""):
            parts = _PART.findall(word) if word.isascii() else [part for part in word.split("_") if part]
            found += [part.casefold()[:_LONGEST_WORD] for part in ([whole, *parts] if len(parts) > 1 else [whole])]
    return found


def keywords(text: str) -> list[str]:
    """The distinct words of a query, without those that nearly every text has, unless it has no others."""
    every = list(dict.fromkeys(words(text)))
    in_pairs = {letter for word in every if len(word) == 2 and _runs(word)[0][0] for letter in word}
    return [word for word in every if word not in STOP_WORDS and word not in in_pairs] or every


@functools.lru_cache(10_000)
def stem(word: str) -> str:
    """Enough for matching a request to short descriptions. Memory has a real stemmer."""
    for ending, replacement in _ENDINGS:
        word = re.sub(ending, replacement, word)
    return word


def rarity(holders: float, total: int) -> float:
    """BM25's weight for a word that so many of all texts hold."""
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


def excerpt(text: str, query: str, chars: int) -> str:
    """At most `chars` of a text, from where it holds the most words of the query."""
    if len(text) <= chars:
        return text
    # A word's start stands in for its stem.
    wanted, folded, step = [word[:5] for word in keywords(query)[:50]], text.lower(), max(1, chars // 4)
    room = max(0, chars - 2)
    # The last quarter of the window does not count, so that a match is followed by some of its context.
    start = max(range(0, len(text), step), key=lambda at: sum(word in folded[at : at + 3 * step] for word in wanted))
    before = "…" if start > 0 else ""
    after = "…" if start + room < len(text) else ""
    return before + text[start : start + room] + after


def comparable(text: str) -> str:
    """The same for texts that differ only in case and spacing."""
    return " ".join(text.casefold().split())
