"""Finds the lines that only repeat others, knowing nothing of the tool that printed them.

Lines of as many words are laid out in columns. A word that is rare in its column is a slot, and what is left of a line
is its template. A line is ordinary if each of its words commonly follows the one before, so one odd word sets it apart.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .lines import Lines

Template = tuple[str, ...]
# The words of lines, by their index.
Rows = dict[int, list[str]]

_SLOT = ""
_MOST_COLUMNS = 48
# Fewer lines than this are no pattern.
_LEAST = 5
# What is this many times rarer than its alternative stands out, unless it has more than `MANY` lines itself.
_RARER = 4
_RARER_IN_FAILURE = 1.25
MANY = 40
# With more free words than this, lines say different things.
_MOST_FREE_WORDS = 2
# A column of numbers with no more values than this holds codes, such as statuses.
_MOST_CODES = 12
# Of a number that comes more often than this, a few examples will do.
_MOST_ODD_NUMBERS = 20
_EXAMPLES = 3
_WORD = re.compile(r"[^\W\d]{2}|=")


def repetitions(lines: Lines, indexes: Sequence[int], *, failed: bool = False) -> Iterator[list[int]]:
    """Yield the ordinary lines among `indexes`, a list for each template.

    When the command has `failed`, the rarer of two alternatives may well be why, so it is not ordinary.
    """
    by_length: defaultdict[int, Rows] = defaultdict(dict)
    for index in indexes:
        words = lines.shapes[index].split(None, _MOST_COLUMNS)
        by_length[len(words)][index] = words
    for rows in by_length.values():
        if len(rows) >= _LEAST:
            templates = _templates(rows, failed)
            ordinary = sorted(index for members in templates.values() for index in members)
            words_of = {index: (lines.texts[index] or "").split(None, _MOST_COLUMNS) for index in ordinary}
            # A number may be odd among all of these lines, or only among those of its own template.
            odd = _with_odd_numbers(ordinary, words_of, rows)
            for members in templates.values():
                if MANY < len(members) < len(ordinary):
                    odd |= _with_odd_numbers(members, words_of, rows)
                if usual := [index for index in members if index not in odd]:
                    yield usual


def _stands_out(count: int, commonest: int, rarer: float = _RARER) -> bool:
    return count <= MANY and count * rarer <= commonest


def _templates(rows: Rows, failed: bool) -> dict[Template, list[int]]:
    least = max(_LEAST, len(rows) // 50)
    columns = []
    for column in zip(*rows.values(), strict=True):
        common = {word for word, count in Counter(column).items() if count >= least}
        columns.append([word if word in common else _SLOT for word in column])
    members: defaultdict[Template, list[int]] = defaultdict(list)
    for index, template in zip(rows, zip(*columns, strict=True), strict=True):
        members[template].append(index)

    followers: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for template, indexes in members.items():
        for position, word in enumerate(template):
            followers[position, template[position - 1] if position else ""][word] += len(indexes)

    def is_usual(template: Template) -> bool:
        for position, word in enumerate(template):
            counts = followers[position, template[position - 1] if position else ""]
            commonest = max(counts.values())
            is_free = counts[_SLOT] >= max(_LEAST, commonest / 2)
            rarer = _RARER_IN_FAILURE if failed and len(counts) == 2 else _RARER
            if not is_free and (counts[word] < _LEAST or _stands_out(counts[word], commonest, rarer)):
                return False
        return any(map(_WORD.search, template))

    usual = {}
    for template in filter(is_usual, members):
        slots = [position for position, word in enumerate(template) if word == _SLOT]
        usual[template] = members[template]
        if len(slots) > _MOST_FREE_WORDS:
            usual[template] = [
                i for i in members[template] if sum(rows[i][p].isalpha() for p in slots) <= _MOST_FREE_WORDS
            ]
    return usual


def with_odd_numbers(lines: Lines, indexes: Sequence[int]) -> set[int]:
    """Of lines that say the same, those whose numbers stand out from the others' of as many words."""
    by_length: defaultdict[int, Rows] = defaultdict(dict)
    for index in indexes:
        words = lines.shapes[index].split(None, _MOST_COLUMNS)
        by_length[len(words)][index] = words
    words_of = {index: (lines.texts[index] or "").split(None, _MOST_COLUMNS) for index in indexes}
    return {index for rows in by_length.values() for index in _with_odd_numbers(list(rows), words_of, rows)}


def _with_odd_numbers(indexes: list[int], words_of: Rows, shapes_of: Rows) -> set[int]:
    """A status of 500 among those of 200, or a time a hundred times the usual."""
    if len(indexes) < 2 * _LEAST:
        return set()
    odd = set()
    rows, shapes = map(words_of.__getitem__, indexes), shapes_of[indexes[len(indexes) // 2]]
    for shape, column in zip(shapes, zip(*rows, strict=False), strict=False):
        # Several numbers in a word are a time, an address or a version.
        if shape.replace("0.0", "0", 1).count("0") != 1 or "/" in shape:
            continue
        values: Sequence[str | int] = column
        counts = Counter(values)
        commonest = max(counts.values())
        # A fraction is a measurement, however few values it takes.
        if len(counts) <= _MOST_CODES and "0.0" not in shape:
            rare = {value for value, count in counts.items() if _stands_out(count, commonest)}
        else:
            values = list(map(len, column))
            counts = Counter(values)
            longest = max((int(length) for length, count in counts.items() if count * 20 >= len(values)), default=0)
            rare = {length for length in counts if int(length) > longest + 1}
        if rare:
            seen: Counter[str | int] = Counter()
            for index, value in zip(indexes, values, strict=True):
                if value in rare and (counts[value] <= _MOST_ODD_NUMBERS or seen[value] < _EXAMPLES):
                    seen[value] += 1
                    odd.add(index)
    return odd
