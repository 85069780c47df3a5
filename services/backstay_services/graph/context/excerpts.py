"""The lines of a definition that are worth their room."""

import textwrap
from collections.abc import Sequence

from ..facts import FUNCTIONS, TYPES, container
from ..graph import Graph
from ..values import Symbol
from .relevance import Hit

_LONGEST_LINE = 160
_LINES_OF_CLASS_HEAD = 8


def choose(graph: Graph, symbol: Symbol, lines: list[str], hits: Sequence[Hit], room: int) -> list[int]:
    """All if they fit. Else a class gives its methods' signatures, and a function the part that search found."""
    known = graph[symbol]
    numbers = _without_long_comments(lines, known.line, known.end_line)
    if sum(len(lines[number - 1]) + 1 for number in numbers) > room:
        members = [graph[member] for member in graph.members(symbol) if container(member.name) == symbol.name]
        methods = [member.line for member in members if member.kind in FUNCTIONS]
        starts = [hit.start_line for hit in hits if hit.file_path == symbol.path]
        if known.kind in TYPES and methods:
            numbers = [n for n in numbers if n in methods or n < min(*methods, known.line + _LINES_OF_CLASS_HEAD)]
        elif found := next((start for start in starts if known.line <= start <= known.end_line), 0):
            numbers = [n for n in numbers if n < known.line + 2 or n >= found]
    fitting = [n for n in numbers if (room := room - len(lines[n - 1][:_LONGEST_LINE]) - 1) >= 0]
    return fitting or numbers[:1]


def render(lines: list[str], numbers: list[int], last: int) -> str:
    """The line after each gap says where it stands."""
    shown = []
    for previous, number in zip([numbers[0], *numbers], numbers, strict=False):
        follows_gap = any(skipped.strip() for skipped in lines[previous : number - 1])
        line = lines[number - 1][:_LONGEST_LINE]
        shown.append(f"{line}  … line {number}" if follows_gap else line)
    text = textwrap.dedent("\n".join(shown))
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
