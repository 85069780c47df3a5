"""Reads a part of a raw output: a range of lines, or those that match a pattern."""

import bisect
import itertools
import re
from dataclasses import dataclass, replace

import re2

from backstay.common.clipping import is_clipped
from backstay.common.errors import BackstayError, Code

from .engine.lines import strip_escapes

_LONGEST_PATTERN = 1000
_MIDDLE_LOST = (
    "The output was over the distiller's `max_input_chars`, so its middle was not kept and cannot be searched. "
    "Run the command again into a file."
)


@dataclass(frozen=True)
class Rewound:
    text: str
    total_lines: int
    truncated: bool = False
    note: str | None = None


def checked_hash(given: str) -> str:
    digest = given.strip().lower()
    if not re.fullmatch("[0-9a-f]{8,128}", digest):
        advice = "Copy it from the first line of the distilled output."
        raise BackstayError(
            Code.INVALID_ARGUMENT, f"A hash has 8 to 128 hexadecimal digits, unlike {given[:40]!r}. {advice}"
        )
    return digest


def read_part(output: str, start: int, end: int, pattern: str, budget: int | None) -> Rewound:
    """Lines count from 1, and both ends are included; 0 leaves an end open."""
    part = _part_of(output, start, end, pattern, budget)
    if is_clipped(output):
        return replace(part, note=f"{part.note or ''} {_MIDDLE_LOST}".lstrip())
    return part


def _part_of(output: str, start: int, end: int, pattern: str, budget: int | None) -> Rewound:
    # Only a line feed ends a line, as in the markers.
    lines = re.findall(r"[^\n]*\n|[^\n]+", output)
    if start > len(lines) or 0 < end < start:
        advice = f"The output has {len(lines)} lines; give a `start_line` within them, and no `end_line` before it."
        raise BackstayError(Code.INVALID_ARGUMENT, f"There are no lines {start}-{end or ''}. {advice}")
    numbered = list(enumerate(lines, 1))[max(start - 1, 0) : end or None]
    if pattern:
        numbered = [(number, f"{number}:{line}") for number, line in _matching(numbered, pattern)]
    texts = [line for _, line in numbered]
    if budget is None or sum(map(len, texts)) <= budget:
        return Rewound("".join(texts), len(lines), note=None if texts else "No line matches the pattern.")
    if fitting := bisect.bisect_right(list(itertools.accumulate(map(len, texts))), budget):
        note = f"For the rest, call again with start_line={numbered[fitting][0]}, or with full=true."
        return Rewound("".join(texts[:fitting]), len(lines), True, note)
    note = f"Line {numbered[0][0]} is longer than {budget} characters. For all of it, call again with full=true."
    return Rewound(texts[0][:budget], len(lines), True, note)


def _matching(numbered: list[tuple[int, str]], pattern: str) -> list[tuple[int, str]]:
    """Plain text comes first, so that `test_total[3]` finds itself. RE2 keeps any expression to linear time."""
    if len(pattern) > _LONGEST_PATTERN:
        raise BackstayError(Code.INVALID_ARGUMENT, f"`pattern` may have {_LONGEST_PATTERN} characters; shorten it.")
    shown = [strip_escapes(line).rstrip("\r\n") for _, line in numbered]
    if not any(matches := [pattern in line for line in shown]):
        options = re2.Options()
        options.log_errors = False
        try:
            expression = re2.compile(pattern, options)
        except re2.error:
            advice = "Give text that is in a line, or an expression without look-around and back-references."
            message = f"No line holds {pattern[:80]!r}, and it is no RE2 regular expression. {advice}"
            raise BackstayError(Code.INVALID_ARGUMENT, message) from None
        matches = [bool(expression.search(line)) for line in shown]
    return list(itertools.compress(numbered, matches))
