"""What several readers take from plain text."""

import contextlib
import json
import re
from collections.abc import Iterator

from backstay.common.catalog import Json

_FRAME = re.compile(r'File "([^"]+)", line (\d+)|(?<![^\s():"\'\[])(?:file://)?([^\s():"\'\[]+\.\w+):\[?(\d+)')


def frames_in(trace: str) -> list[tuple[str, int]]:
    """Innermost first. Only Python prints them the other way round."""
    frames = [(found[1] or found[3], int(found[2] or found[4])) for found in _FRAME.finditer(trace)]
    return frames[::-1] if "most recent call last" in trace else frames


def before_frames(text: str) -> str:
    """A message without the stack that JavaScript or Java puts after it."""
    return re.split(r"\n\s+at \S", text, maxsplit=1)[0]


def json_lines(text: str) -> Iterator[Json]:
    """Other lines, such as a last one that was cut, are passed over."""
    for line in text.split("\n"):
        if line.startswith("{"):
            with contextlib.suppress(ValueError):
                yield json.loads(line)
