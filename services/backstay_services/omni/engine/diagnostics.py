"""Errors and warnings are kept one by one, until the same is said so often that one more place adds nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .kinds import ARROW, LIBRARY, PLACE, Kind, positions
from .lines import ADDRESS, Lines
from .templates import repetitions
from .traces import extent_of

# How often one message may come before it is folded.
_MOST = {Kind.ERROR: 50, Kind.WARNING: 20, Kind.SUMMARY: 20, Kind.LABEL: 20}
_MOST_OF_LIBRARIES = 5
_COPIES = 2
# A line this long is not worth seeing twice, as when a build shows a command and then shows it again as failed.
_LONG_LINE = 500
# A shorter line may be a value or a status, and costs little more than the mark of its cut.
_SENTENCE = 40
_EXAMPLES = 3
_GRAVE = re.compile(r"(?i)err(?:or|!)|fail|fatal|exception")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`|‘[^’]*’""")  # noqa: RUF001


def copies(lines: Lines, kinds: Sequence[Kind]) -> Iterator[int]:
    """Lines that have been shown twice already, letter for letter."""
    seen: defaultdict[str | None, int] = defaultdict(int)
    for index in positions(kinds, Kind.ERROR, Kind.WARNING, Kind.FRAME, Kind.LABEL):
        # `3:1 error ...` is about the file that is named above it, so equal lines are different errors.
        if not lines.shapes[index].lstrip().startswith("0:0 "):
            seen[lines.texts[index]] += 1
            if seen[lines.texts[index]] > _COPIES:
                # Code with no place above it would read as part of the frame before.
                yield from extent_of(lines.shapes, kinds, index) if kinds[index] is Kind.FRAME else [index]


def boilerplate(lines: Lines, kinds: Sequence[Kind]) -> Iterator[int]:
    """Indented advice that has been shown twice already. A line at the margin may be what a finding says."""
    seen: defaultdict[str, int] = defaultdict(int)
    for index in positions(kinds, Kind.PLAIN):
        if lines.shapes[index][:1].isspace() and len(sentence := (lines.texts[index] or "").strip()) >= _SENTENCE:
            seen[sentence] += 1
            if seen[sentence] > _COPIES:
                yield index


def echoes(lines: Lines) -> Iterator[int]:
    """Long lines that the long line before holds whole."""
    previous = ""
    for index, text in enumerate(lines.texts):
        if text and len(text) > _LONG_LINE:
            if previous.endswith(text):
                yield index
            previous = text


def floods(lines: Lines, kinds: Sequence[Kind]) -> Iterator[int]:
    """Of a message that floods the output, all but a few examples and the first error in each file."""
    placed: defaultdict[tuple[Kind, str], list[tuple[str, range]]] = defaultdict(list)
    messages: defaultdict[tuple[Kind, str], list[int]] = defaultdict(list)
    heading = ""
    for index in positions(kinds, Kind.ROW, *_MOST):
        if (kind := kinds[index]) not in _MOST:
            heading = lines.texts[index] or ""
            continue
        line = lines.shapes[index].lstrip()
        if not (place := PLACE.match(line)):
            messages[kind, ""].append(index)
            continue
        if place["file"] and not line.startswith((ARROW, "[")):
            # One statement that prints again and again, as `t.Logf` does, is a log.
            messages[kind, (lines.texts[index] or "").split(None, 1)[0]].append(index)
        start = index - 1 if line.startswith(ARROW) and index else index
        message = lines.shapes[start] if start < index else line[place.end() :]
        level = Kind.WARNING if kinds[start] is Kind.WARNING else Kind.ERROR
        file = (lines.texts[index] or "").partition(":")[0].partition("(")[0] if place["file"] else heading
        placed[level, " ".join(_QUOTED.sub("", message).split())].append((file, range(start, index + 1)))

    for (level, _), found in placed.items():
        if len(found) > _MOST[level]:
            files = {file for file, _ in found[:_EXAMPLES]}
            for file, extent in found[_EXAMPLES:]:
                if level is Kind.WARNING or file in files:
                    yield from extent
                files.add(file)
    for (kind, _), indexes in messages.items():
        for members in repetitions(lines, indexes) if len(indexes) > _MOST[kind] else ():
            if len(members) > _MOST[kind]:
                yield from members[_EXAMPLES:-1]


def about_libraries(lines: Lines, kinds: Sequence[Kind]) -> Iterator[int]:
    """Of a complaint that is no error by name, and is the same for many of a library's files, all but a few."""
    alike: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for index in positions(kinds, Kind.ERROR, Kind.WARNING):
        if LIBRARY.search(shape := lines.shapes[index]) and not _GRAVE.search(shape):
            words = ADDRESS.sub("", lines.texts[index] or "").split()
            alike[tuple(word for word in words if not LIBRARY.search(word))].append(index)
    for indexes in alike.values():
        if len(indexes) > _MOST_OF_LIBRARIES:
            yield from indexes[_EXAMPLES:-1]
