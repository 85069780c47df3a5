"""Turns raw output into the lines that a terminal would have shown."""

import re
from collections import Counter
from dataclasses import dataclass

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|[()][0-9A-Z]|[=>78M])")
_TO_FIRST_COLUMN = re.compile(r"\x1b\[[01]?G")
_NUMBER = re.compile("[0-9]+")
ADDRESS = re.compile("0x[0-9a-fA-F]{6,}")
_METER = re.compile(r"0 ?%|0 ?/ ?0|[\u2800-\u28ff]|^\s*[-\\|/]?\s*$")
# Both ends of a longer line stand for it, which bounds the time that any pattern can take.
_SHAPE_CHARS = 400


@dataclass(frozen=True)
class Lines:
    # Without colour. None stands for the frames of a progress bar that were drawn over.
    texts: list[str | None]
    # Where each is in the raw output, from 1.
    numbers: list[int]
    # Each with its numbers replaced by 0.
    shapes: list[str]


def strip_escapes(text: str) -> str:
    return _ESCAPE.sub("", text)


def read_lines(output: str) -> Lines:
    plain = strip_escapes(_TO_FIRST_COLUMN.sub("\r", output)).removeprefix("\ufeff").replace("\r\n", "\n")
    texts: list[str | None] = list(plain.removesuffix("\n").split("\n"))
    numbers = list(range(1, len(texts) + 1))
    if "\r" in plain:
        shown = [(number, frame) for number, text in enumerate(texts, 1) for frame in _frames(text or "")]
        numbers, texts = [number for number, _ in shown], [frame for _, frame in shown]
    shapes = _zeroed("\n".join([text or "" for text in texts])).split("\n")
    return Lines(texts, numbers, list(map(_trimmed, shapes)))


def shape_of(line: str) -> str:
    return _trimmed(_zeroed(line))


def _zeroed(text: str) -> str:
    return _NUMBER.sub("0", ADDRESS.sub("0x0", text))


def _trimmed(shape: str) -> str:
    return shape.rstrip() if len(shape) <= _SHAPE_CHARS else shape[: _SHAPE_CHARS // 2] + shape[-_SHAPE_CHARS // 2 :]


def _frames(line: str) -> list[str | None]:
    """The last frame of a line, and any message that a redraw wiped out before it could be read."""
    if "\r" not in line:
        return [line]
    *earlier, last = [frame for frame in line.split("\r") if frame.strip()] or [""]
    shapes = _NUMBER.sub("0", "\r".join(earlier)).split("\r") if earlier else []
    counts = Counter(shapes)
    messages = [f for f, shape in zip(earlier, shapes, strict=True) if counts[shape] == 1 and not _METER.search(shape)]
    return [*([None] if len(messages) < len(earlier) else []), *messages, last]


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
