"""Puts new text among a file's lines, in the file's own indentation and line endings."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...common.files import with_line_feeds

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_COMMENT = re.compile(r"\s*(//|/\*|#(?![\[!a-z]))")


class Span(NamedTuple):
    """Indexes of lines: where a definition's comments start, where its code starts, and the one after its last."""

    start: int
    code: int
    end: int


def lines_of(text: str) -> list[str]:
    """With their endings."""
    return _LINE.findall(text)


def spliced(text: str, span: Span, action: str, new: str, gap: int) -> str:
    """`gap` is the number of blank lines that set an insertion apart."""
    lines = lines_of(text)
    ending = _ending(lines[span.code]) or _ending(lines[0]) or "\n"
    lacks_last_ending = not text.endswith(("\r", "\n"))
    if lacks_last_ending:
        lines[-1] += ending
    added = [line + ending for line in _indented(new, lines, span)]
    if action == "replace":
        lines[span.start if _COMMENT.match(added[0]) else span.code : span.end] = added
    elif action == "insert_before":
        lines[span.start : span.start] = added + [ending] * gap
    elif action == "insert_after":
        lines[span.end : span.end] = [ending] * gap + added
    else:
        del lines[_with_its_blank_lines(lines, span)]
    return "".join(lines).removesuffix(ending if lacks_last_ending else "")


def usual_gap(text: str, span: Span, path: str) -> int:
    """As around the definition, or else as its language has it."""
    lines = lines_of(text)
    if path.endswith(".py") and re.match(r"@|(async )?def |class ", lines[span.code]):
        return 2
    is_one_line = span.end - span.start == 1
    return 0 if is_one_line and not any(_blank_lines_around(lines, span)) and len(lines) > 2 else 1


def _blank_lines_around(lines: Sequence[str], span: Span) -> tuple[int, int]:
    sides = (lines[: span.start][::-1], lines[span.end :])
    above, below = (next((n for n, line in enumerate(side) if line.strip()), len(side)) for side in sides)
    return above, below


def _with_its_blank_lines(lines: Sequence[str], span: Span) -> slice:
    """The last of a block gives up those above it, as those below belong to what follows the block."""
    above, below = _blank_lines_around(lines, span)
    following = lines[span.end + below :][:1]
    if not following or len(_indent(following[0])) < len(_indent(lines[span.code])):
        return slice(span.start - above, span.end)
    is_first = span.start == above or len(_indent(lines[span.start - above - 1])) < len(_indent(lines[span.code]))
    return slice(span.start, span.end + below) if is_first or above >= below else slice(span.start - above, span.end)


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indented(new: str, lines: Sequence[str], span: Span) -> list[str]:
    """Text that already starts at the right depth is left alone, strings and all."""
    rows = re.sub(r"\A\s*\n", "", with_line_feeds(new)).rstrip().split("\n")
    given, wanted = _indent(rows[0]), _indent(lines[span.code])
    theirs = _step([row.removeprefix(given) for row in rows])
    # Long strings elsewhere in the file may be indented in another way.
    ours = _step([line.removeprefix(wanted) for line in lines[span.code : span.end]]) or _step(lines)
    converts = bool(theirs and ours) and (theirs == "\t") != (ours == "\t")
    if given == wanted and not converts:
        return rows
    moved = []
    for row in rows:
        inner = row.removeprefix(given)
        if converts:
            inner = _indent(inner).replace(theirs, ours) + inner.lstrip(" \t")
        moved.append(wanted + inner if row.strip() and row.startswith(given) else row)
    return moved


def _step(lines: Sequence[str]) -> str:
    """One level of indentation; empty if no line has any."""
    indents = [_indent(line) for line in lines if line.strip() and not line.lstrip().startswith("*")]
    tabbed, spaced = ([each for each in indents if each.startswith(mark)] for mark in "\t ")
    if len(tabbed) > len(spaced):
        return "\t"
    widths = [len(each) for each in spaced]
    return " " * (math.gcd(*widths) if math.gcd(*widths) > 1 else min(widths, default=0))
