"""What a command installed, removed or changed. Each name stays once, however like its neighbours its line is."""

import re
from collections.abc import Iterator, Sequence

from .kinds import FORMATS
from .lines import Lines

_CHANGE = re.compile("|".join(f"(?:{pattern})" for pattern in FORMATS["changes"]))
_WORD = re.compile(r"[^\s,'\"()\[\]]+")
# More than anyone reads. The rest are in the rewind.
_MOST_NAMES = 400


def unnamed_changes(lines: Lines, kept: Sequence[bool]) -> Iterator[int]:
    """The first line that tells of a change to each thing that no kept line names."""
    shapes = {shape for shape in set(lines.shapes) if _CHANGE.match(shape.lstrip())}
    if not shapes:
        return
    named = {word for text, stays in zip(lines.texts, kept, strict=True) if stays for word in _WORD.findall(text or "")}
    count = 0
    for index, shape in enumerate(lines.shapes):
        found = _CHANGE.match((lines.texts[index] or "").lstrip()) if shape in shapes else None
        if found and (name := found[found.lastindex or 0]) not in named and count < _MOST_NAMES:
            named.add(name)
            count += 1
            yield index
