"""What kind of text a search has, and what else narrows it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..runtime.paths import is_under

_MOST_RESULTS = 50
_MOST_WORDS_OF_PHRASE = 40


def is_phrase(text: str) -> bool:
    """Neither a name, nor a pasted text."""
    return 1 < len(text.split()) <= _MOST_WORDS_OF_PHRASE


@dataclass(frozen=True)
class Query:
    top_k: int
    snippet_lines: int
    languages: Sequence[str]
    # Files, folders or globs, from the repository's root.
    paths: Sequence[str]

    @property
    def count(self) -> int:
        return max(1, min(self.top_k, _MOST_RESULTS))

    def admits(self, path: str) -> bool:
        return not self.paths or any(is_under(path, pattern) for pattern in self.paths)
