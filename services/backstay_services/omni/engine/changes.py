"""What a command installed, removed or changed. Each name stays once, however like its neighbours its line is."""

import re
from collections.abc import Iterator, Sequence

from .kinds import DEBUGGING, FORMATS, LEAD, Kind
from .lines import Lines

_KNOWN = re.compile("|".join(f"(?:{pattern})" for pattern in FORMATS["changes"]))
_VERBS = "|".join(FORMATS["words"]["change"])
_WORDED = re.compile(rf"(?i){LEAD}(?:(?:[a-z]+ )?(?:{_VERBS}):? |\S+ (?:\w+ )?(?:{_VERBS})\.?$)")
_WORD = re.compile(r"[^\s,'\"()\[\]]+")
# Not a number, a size, a time or a hash.
_NAME = re.compile(r"(?<![\w./-])(?![a-f\d-]{7,}\b)(?!\d[\d.]*[A-Za-z]{0,3}\b)[\w./-]*[^\W\d_][\w./-]*")
_VERSION = re.compile(r"-\d+\.\d.*")
# A service that logs such things does them all day.
_TIME_OF_DAY = "0:0:0"
# More than anyone reads. The rest are in the rewind.
_MOST_NAMES = 400


def unnamed_changes(lines: Lines, kinds: Sequence[Kind], kept: Sequence[bool]) -> Iterator[int]:
    """The first line that tells of a change to each thing that no kept line names."""
    cut = {shape: kind for shape, kind, stays in zip(lines.shapes, kinds, kept, strict=True) if not stays}
    known = {shape for shape in cut if _KNOWN.match(shape.lstrip())}
    worded = {shape for shape, kind in cut.items() if kind is Kind.PLAIN and _is_worded_as_change(shape)}
    if not known and not worded:
        return
    shown = "\n".join(text or "" for text, stays in zip(lines.texts, kept, strict=True) if stays)
    named = set(_WORD.findall(shown)) | _names_in(shown)
    count = 0
    for index, shape in enumerate(lines.shapes):
        text = (lines.texts[index] or "").lstrip()
        if shape in known and (found := _KNOWN.match(text)):
            names = {found[found.lastindex or 0]}
        elif shape in worded:
            names = _names_in(text)
        else:
            continue
        if not names <= named:
            named |= names
            yield index
            if (count := count + 1) == _MOST_NAMES:
                return


def _is_worded_as_change(shape: str) -> bool:
    return _TIME_OF_DAY not in shape and bool(_WORDED.match(shape)) and not DEBUGGING.match(shape)


def _names_in(text: str) -> set[str]:
    return {_VERSION.sub("", name).rstrip(".") for name in _NAME.findall(text)}
