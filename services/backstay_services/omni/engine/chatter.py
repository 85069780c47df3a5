"""Finds the lines that say the same of different things, though their words do not line up in columns.

A line's gist is its plain words, without the paths, identifiers and quoted text between them.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .lines import Lines
from .templates import MANY, with_odd_numbers

_NAME = re.compile(
    r""""[^"]*"|(?<!\w)'[^']*'|`[^`]*`|[^\s=:,()\[\]]*(?:[_/\\0@$]|\w[.-]\w|[a-z][A-Z])[^\s=:,()\[\]]*"""
)
_WORD = re.compile(r"[^\W\d]{2,}")


@functools.lru_cache(maxsize=4096)
def gist_of(shape: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_NAME.sub(" ", shape)))


def _but_one_word(gist: tuple[str, ...]) -> list[tuple[tuple[str, ...], ...]]:
    return [(gist[:place], gist[place + 1 :]) for place in range(len(gist))]


def chatter(lines: Lines, indexes: Sequence[int], *, least: int) -> Iterator[list[int]]:
    """Yield those among `indexes` whose gist is common, a list for each gist."""
    by_gist: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for index in indexes:
        by_gist[gist_of(lines.shapes[index])].append(index)
    common = {gist: members for gist, members in by_gist.items() if len(members) >= least}
    # The most lines of any gist that is the same but for the word at one place.
    rivals: defaultdict[tuple[tuple[str, ...], ...], int] = defaultdict(int)
    for gist, members in common.items():
        for rest in _but_one_word(gist):
            rivals[rest] = max(rivals[rest], len(members))
    for gist, members in common.items():
        # `differs` among many lines of `matches` is the news.
        if len(members) > MANY or all(rivals[rest] == len(members) for rest in _but_one_word(gist)):
            odd = with_odd_numbers(lines, members)
            if usual := [index for index in members if index not in odd]:
                yield usual
