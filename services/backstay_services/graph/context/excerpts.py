"""The lines of a definition that are worth their room."""

import functools
import textwrap
from collections import Counter
from collections.abc import Sequence

from ..facts import FUNCTIONS, TYPES, WORD, container
from ..graph import Graph
from ..values import Symbol
from .places import Hit
from .terms import terms_of_word

_LONGEST_LINE = 160
_LINES_OF_CLASS_HEAD = 8
_LINES_OF_HEAD = 2
# A match lends so much of its worth to each next line, this far. Lines from a search hit on gain a little.
_FADING, _LINES_AROUND, _FOUND = 0.7, 4, 0.05


def choose(graph: Graph, symbol: Symbol, lines: list[str], hits: Sequence[Hit], task: str, room: int) -> list[int]:
    """All if they fit. Else a class gives its methods' signatures, and a function the lines that match the task."""
    known = graph[symbol]
    numbers = _without_long_comments(lines, known.line, known.end_line)
    if sum(len(lines[number - 1]) + 1 for number in numbers) > room:
        members = [graph[member] for member in graph.members(symbol) if container(member.name) == symbol.name]
        methods = [member.line for member in members if member.kind in FUNCTIONS]
        if known.kind in TYPES and methods:
            numbers = [n for n in numbers if n in methods or n < min(*methods, known.line + _LINES_OF_CLASS_HEAD)]
        else:
            numbers = _best_first(numbers, lines, [hit for hit in hits if hit.file_path == symbol.path], task)
    fitting = [n for n in numbers if (room := room - len(lines[n - 1][:_LONGEST_LINE]) - 1) >= 0]
    return sorted(fitting) or numbers[:1]


def _best_first(numbers: list[int], lines: list[str], hits: Sequence[Hit], task: str) -> list[int]:
    """The head, and then the lines with the task's words and those around them. A word on many lines says little."""
    wanted = _terms(task)
    shared = [wanted & _terms(lines[number - 1]) for number in numbers]
    holders = Counter(term for terms in shared for term in terms)
    own = [sum(1 / holders[term] for term in sorted(terms)) for terms in shared]
    found = next((hit for hit in hits if numbers[0] <= hit.start_line <= numbers[-1]), None)

    def worth(at: int) -> float:
        near = range(max(0, at - _LINES_AROUND), min(len(own), at + _LINES_AROUND + 1))
        is_found = found is not None and numbers[at] >= found.start_line
        return max(own[other] * _FADING ** abs(other - at) for other in near) + _FOUND * is_found

    return [numbers[at] for at in sorted(range(len(numbers)), key=lambda at: (at >= _LINES_OF_HEAD, -worth(at)))]


@functools.lru_cache(maxsize=256)
def _terms(text: str) -> frozenset[str]:
    return frozenset(term for word in set(WORD.findall(text)) for term in terms_of_word(word))


def render(lines: list[str], numbers: list[int], last: int) -> str:
    """Each gap has a line of its own, so that nobody reads across it."""
    shown = []
    code = textwrap.dedent("\n".join(lines[number - 1][:_LONGEST_LINE] for number in numbers)).split("\n")
    for previous, number, line in zip([numbers[0], *numbers], numbers, code, strict=False):
        if any(skipped.strip() for skipped in lines[previous : number - 1]):
            shown.append(f"… to line {number - 1}")
        shown.append(line)
    text = "\n".join(shown)
    return f"{text}\n… to line {last}" if numbers[-1] < last else text


def _without_long_comments(lines: list[str], first: int, last: int) -> list[int]:
    """The numbers of these lines, less blank ones and all but the first paragraph of a docstring."""
    numbers, in_docstring, skipping = [], False, False
    for number in range(first, min(last, len(lines)) + 1):
        line = lines[number - 1].strip()
        if line.count('"""') == 1:
            in_docstring, skipping = not in_docstring and line.lstrip("r").startswith('"""'), False
        skipping |= in_docstring and not line
        if line and not skipping:
            numbers.append(number)
    return numbers
