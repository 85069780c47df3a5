"""The parts of a report that do not help: libraries' frames, code that is in the files, and passing tests' logs."""

import itertools
import re
from collections.abc import Iterator, Sequence

from .kinds import LIBRARY, PLACE, Kind, positions
from .lines import Lines, indentation

# Go and Rust name the function on the line before its place.
_AFTER_ITS_FUNCTION = re.compile(r"\s*(?:at \S+\.rs:|\S+\.(?:go|s):0)")
# Python shows the code after its place, and lists the innermost frame last.
_BEFORE_ITS_CODE = re.compile(r'\s*File "|.*:0: in ')
_NUMBERED = re.compile(r" *0:?(?:\s|$)")
_LINE_OF_PLACE = re.compile(r"\.[A-Za-z]{1,9}:(\d+)")
_SHOWN_SOURCE_LINES = 3
_FINDINGS = (Kind.ERROR, Kind.WARNING)


def library_frames(shapes: Sequence[str], kinds: Sequence[Kind]) -> Iterator[int]:
    """The lines of frames outside the project, but for the frame in which each trace ended."""
    trace: list[tuple[int, range]] = []
    for index in positions(kinds, Kind.FRAME):
        extent = extent_of(shapes, kinds, index)
        if trace and any(kind is not Kind.EXCERPT for kind in kinds[trace[-1][1].stop : extent.start]):
            yield from _outside_the_project(shapes, trace)
            trace = []
        trace.append((index, extent))
    yield from _outside_the_project(shapes, trace)


def recursion(lines: Lines, kinds: Sequence[Kind]) -> Iterator[int]:
    """Of frames in a row at one place, all but the ends. A debugger numbers them, so they are not copies."""

    def place(index: int) -> str:
        text = lines.texts[index] or ""
        return text.split()[-1] if text.lstrip().startswith("#") else text

    for _, run in itertools.groupby(positions(kinds, Kind.FRAME), place):
        yield from list(run)[2:-1]


def extent_of(shapes: Sequence[str], kinds: Sequence[Kind], index: int) -> range:
    """A frame's lines: its place, and its function or its code."""
    if _AFTER_ITS_FUNCTION.match(shapes[index]) and index and kinds[index - 1] is not Kind.FRAME:
        return range(index - 1, index + 1)
    end = index + 1
    if _BEFORE_ITS_CODE.match(shapes[index]):
        depth = indentation(shapes[index])
        while end < len(shapes) and kinds[end] is not Kind.FRAME and indentation(shapes[end]) > depth:
            end += 1
    return range(index, end)


def _outside_the_project(shapes: Sequence[str], trace: list[tuple[int, range]]) -> Iterator[int]:
    if not trace:
        return
    first = shapes[trace[0][0]]
    # In Go and Rust, the innermost frames are those of panicking itself.
    ending = -1 if _AFTER_ITS_FUNCTION.match(first) else trace[-1 if _BEFORE_ITS_CODE.match(first) else 0][0]
    for index, extent in trace:
        if index != ending and LIBRARY.search(shapes[index].replace("\\", "/")):
            yield from extent


def quoted_source(shapes: Sequence[str], kinds: Sequence[Kind]) -> Iterator[int]:
    """Code that is quoted with no gutter: above an underline, and what pytest shows above the failing line."""
    for index in positions(kinds, Kind.UNDERLINE):
        is_under_a_finding = index > 1 and kinds[index - 2] in _FINDINGS and PLACE.match(shapes[index - 2])
        if index and (shapes[index - 1].startswith("0 ") or (is_under_a_finding and kinds[index - 1] is Kind.PLAIN)):
            yield index - 1
    for index in positions(kinds, Kind.ERROR):
        if shapes[index].startswith(">   "):
            above = index - 1
            while above >= 0 and (shapes[above].startswith("    ") or not shapes[above]):
                yield above
                above -= 1


def numbered_source(lines: Lines) -> Iterator[int]:
    """Numbered lines around the place that was just named, from the fourth such excerpt on."""
    shown = 0
    for is_numbered, run in itertools.groupby(enumerate(lines.shapes), lambda line: bool(_NUMBERED.match(line[1]))):
        if not is_numbered or (indexes := [index for index, _ in run])[0] == 0:
            continue
        place = _LINE_OF_PLACE.search(lines.texts[indexes[0] - 1] or "")
        numbers = [(lines.texts[index] or "").split()[0].rstrip(":") for index in indexes]
        if place and place[1] in numbers and (shown := shown + 1) > _SHOWN_SOURCE_LINES:
            yield from indexes


def flagged_source(kinds: Sequence[Kind]) -> Iterator[int]:
    """The code that the first few errors point at, which often saves reading the file."""
    level, shown = Kind.ERROR, 0
    for index in positions(kinds, Kind.WARNING, Kind.ERROR, Kind.UNDERLINE, Kind.LABEL):
        kind = kinds[index]
        # The place under a warning reads as an error of its own.
        if kind is Kind.WARNING or (kind is Kind.ERROR and kinds[index - 1] is not Kind.WARNING):
            level = kind
        elif kind in (Kind.UNDERLINE, Kind.LABEL) and level is Kind.ERROR and kinds[index - 1] is Kind.EXCERPT:
            yield from (index - 1, index)
            if (shown := shown + 1) == _SHOWN_SOURCE_LINES:
                return


def announcements(lines: Lines, kinds: Sequence[Kind]) -> Iterator[int]:
    """A test's name alone, as a parallel runner prints it at the start, where another line says that it passed."""
    if rows := positions(kinds, Kind.ROW):
        passed = {word for index in positions(kinds, Kind.PASSED) for word in (lines.texts[index] or "").split()}
        yield from (index for index in rows if (lines.texts[index] or "").strip() in passed)


def titles_of_passes(shapes: Sequence[str], kinds: Sequence[Kind]) -> Iterator[int]:
    """TAP names a test in a comment above its checks. Where they all passed, the name is a pass too."""
    for index in positions(kinds, Kind.PLAIN):
        if shapes[index].startswith("# "):
            end = index + 1
            while end < len(shapes) and shapes[end].startswith("ok 0"):
                end += 1
            if index + 1 < end < len(shapes) and kinds[end] is not Kind.FAILURE:
                yield index


def logs_of_passed_tests(lines: Lines, kinds: Sequence[Kind]) -> Iterator[int]:
    """What is indented between the line that starts a test and the next, which says that the same test passed."""
    for start, end in itertools.pairwise(positions(kinds, Kind.PASSED)):
        if end > start + 1 and lines.shapes[start].startswith("=== RUN") and lines.shapes[end].startswith("--- PASS"):
            started, passed = ((lines.texts[index] or "").split()[2:3] for index in (start, end))
            if started == passed and all(shape.startswith("    ") for shape in lines.shapes[start + 1 : end]):
                yield from range(start + 1, end)
