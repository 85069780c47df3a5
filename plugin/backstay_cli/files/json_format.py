"""JSON settings, as JavaScript reads and writes them."""

import json
import re
from collections.abc import Callable, Iterator

from backstay.common.catalog import Json


def parse(text: str) -> Json:
    config = json.loads(text.strip() or "{}")
    if not isinstance(config, dict):
        raise ValueError("it must be a JSON object")
    return config


def drafts(text: str, old: Json, new: Json) -> Iterator[Callable[[], str]]:
    yield lambda: _written(text, new)


def _written(text: str, config: Json) -> str:
    indent = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    written = json.dumps(config, indent=indent[1] if indent else 2, ensure_ascii=False, allow_nan=False)
    # Half a surrogate pair, as of a cut emoji, can only be an escape. One that the text holds as such is a stray byte.
    return (
        re.sub("[\ud800-\udfff]", lambda half: half[0] if half[0] in text else json.dumps(half[0])[1:-1], written)
        + "\n"
    )
