"""Whether an entry bears on a prompt enough to be shown unasked. A search shows its best; this may show nothing."""

import math

from . import terms
from .entry import TURN, Entry

_LONGEST_TEXT = 20_000
# A message that has fewer words of substance, such as "all tests pass", is no news to anyone.
_FEWEST_WORDS = 3
_WORD_WORTH = 0.1
_WITH_MEANING, _BY_WORDS = 0.315, 0.073
_MESSAGE = 0.04
# Where many entries are fairly near a prompt, one of them is very near by chance.
_CHANCE = 0.6
# An entry is terse if it adds fewer words of substance than this to the prompt's own. One that adds none needs this
# much more nearness, in a space that is large. Between the two sizes, the need grows with the logarithm.
_TELLING_WORDS, _TERSE = 6, 0.3
_SMALL_SPACE, _LARGE_SPACE = 100, 1500


def substance(text: str) -> set[str]:
    return set(terms.query_terms(text[:_LONGEST_TEXT])) - terms.EMPTY_TERMS


def margin(asked: set[str], entry: Entry, nearness: float, crowding: float, space_size: int) -> float:
    """Above zero if it should be shown. `nearness` is NaN for an entry that has no vector."""
    held = substance(" ".join([entry.content, entry.topic, *entry.tags]))
    if entry.kind == TURN and len(held) < _FEWEST_WORDS and not (len(held) > 1 and held <= asked):
        return -1
    # In a long text, some words match by chance.
    words: float = _WORD_WORTH * len(asked & held) / math.sqrt(len(asked)) / max(1, len(held) / 50) ** 0.25
    if math.isnan(nearness):
        return words - _BY_WORDS
    needed = _WITH_MEANING + _CHANCE * crowding + (_MESSAGE if entry.kind == TURN else 0)
    return nearness + words - needed - _for_terseness(len(held - asked), space_size)


def _for_terseness(new_words: int, space_size: int) -> float:
    """Among many short texts, one echoes almost any prompt, as "fix the typo" does, and tells its reader nothing.

    Saved entries and messages have spaces of their own, so a long history does not silence a few short notes.
    """
    largeness = math.log(max(space_size, _SMALL_SPACE) / _SMALL_SPACE) / math.log(_LARGE_SPACE / _SMALL_SPACE)
    return _TERSE * min(1, largeness) * max(0, 1 - new_words / _TELLING_WORDS)
