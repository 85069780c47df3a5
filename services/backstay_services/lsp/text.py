"""Positions in text. Servers count columns in UTF-16 units; replies count characters."""

import difflib
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .protocol import Point, Range

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z")
# With an `f` before it, it can hold code.
_LONG_STRING = re.compile(r'([fF][rR]?)?""".*?"""', re.DOTALL)


@dataclass(frozen=True, order=True)
class Position:
    """As in the protocol: both count from 0, the column in UTF-16 units."""

    line: int
    character: int

    @classmethod
    def start_of(cls, span: Range) -> "Position":
        return cls(span["start"]["line"], span["start"]["character"])

    @classmethod
    def end_of(cls, span: Range) -> "Position":
        return cls(span["end"]["line"], span["end"]["character"])

    def as_point(self) -> Point:
        return {"line": self.line, "character": self.character}


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def word_pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


class Text:
    def __init__(self, content: str) -> None:
        self.content = content

    @functools.cached_property
    def lines(self) -> list[str]:
        """With their endings. Unlike str.splitlines, a form feed ends no line."""
        return _LINE.findall(self.content)

    @functools.cached_property
    def _starts(self) -> list[int]:
        return [0, *itertools.accumulate(map(len, self.lines))]

    @functools.cached_property
    def _docstrings(self) -> list[range]:
        return [range(*found.span()) for found in _LONG_STRING.finditer(self.content) if not found[1]]

    def is_in_docstring(self, position: Position) -> bool:
        offset = self.offset(position)
        return any(offset in span for span in self._docstrings)

    def line(self, number: int) -> str:
        return self.lines[number].rstrip("\r\n") if 0 <= number < len(self.lines) else ""

    def column(self, position: Position) -> int:
        """In characters, from 0."""
        before = self.line(position.line).encode("utf-16-le")[: 2 * position.character]
        return len(before.decode("utf-16-le", "ignore"))

    def offset(self, position: Position) -> int:
        return self._starts[min(position.line, len(self.lines))] + self.column(position)

    def word_at(self, position: Position) -> str:
        column = self.column(position)
        words = re.finditer(r"[\w$]+", self.line(position.line))
        return next((word.group() for word in words if word.start() <= column <= word.end()), "")

    def mentions(self, name: str) -> Iterator[Position]:
        pattern = word_pattern(name)
        for number, line in enumerate(self.lines):
            if name in line:
                yield from (Position(number, utf16_length(line[: m.start()])) for m in pattern.finditer(line))


@dataclass(frozen=True)
class Block:
    """A run of lines that is the same in two texts, or that replaced another."""

    same: bool
    old: range
    new: range


def compare(old: Sequence[str], new: Sequence[str]) -> list[Block]:
    """Compare lines, whatever their endings. The common start and end are set aside, as difflib is slow."""
    old, new = [line.rstrip() for line in old], [line.rstrip() for line in new]
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    middle = difflib.SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail]).get_opcodes()
    return [
        Block(True, range(head), range(head)),
        *(Block(tag == "equal", range(head + a, head + b), range(head + c, head + d)) for tag, a, b, c, d in middle),
        Block(True, range(len(old) - tail, len(old)), range(len(new) - tail, len(new))),
    ]
