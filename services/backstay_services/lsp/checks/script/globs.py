"""The patterns by which tsconfig.json, workspaces and linters' commands name files."""

import functools
import re
from collections.abc import Iterable

_PART = re.compile(r"\*\*/|\*+|\?|\{[^{}]*\}|[^*?{]+|\{")
_WILDCARDS = {"**/": "(?:[^/]+/)*", "*": "[^/]*", "?": "[^/]"}


def matches(path: str, patterns: Iterable[str]) -> bool:
    """A pattern that names a folder takes all that is in it, and the empty one is the root."""
    return any(not pattern or _compiled(pattern).match(path) for pattern in patterns)


def fixed_part(pattern: str) -> str:
    """The file or folder that holds all that the pattern can match."""
    start, *rest = re.split(r"[*?{]", pattern)
    return start.rpartition("/")[0] if rest else start


@functools.lru_cache(4096)
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = []
    for part in _PART.findall(re.sub(r"(\*\*/)+", "**/", pattern)):
        if part.startswith("{") and part.endswith("}"):
            parts.append(f"(?:{'|'.join(map(re.escape, part[1:-1].split(',')))})")
        else:
            parts.append(_WILDCARDS.get(part if part.strip("*") else "*") or re.escape(part))
    return re.compile("".join(parts) + "(?:/|$)")
