"""The notes of one snapshot: found by name, by link and by their words."""

import difflib
import functools
import posixpath
from collections import defaultdict
from dataclasses import dataclass

from backstay.common.errors import BackstayError, Code
from backstay.common.words import excerpt, rarity

from ..terms import query_terms, terms
from .notes import Parsed, folded, link_target

SUFFIXES = (".md", ".markdown")
# A word in a note's name, aliases or tags counts as so many in its text.
_NAME_WEIGHT = 5
_SATURATION, _LENGTH_SHARE = 1.2, 0.75
_SNIPPET_LINES, _SNIPPET_CHARS = 3, 400
_MOST_TERMS = 100


@dataclass(frozen=True)
class Hit:
    title: str
    file_path: str
    line: int
    snippet: str


def _stem(path: str) -> str:
    return posixpath.splitext(path)[0] if path.lower().endswith(SUFFIXES) else path


class Index:
    def __init__(self, notes: dict[str, Parsed]) -> None:
        self.notes = notes
        # From the surest way to name a note to the least sure: path, end of the path, title or alias, heading.
        self._names: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(4)]
        self._name_terms: dict[str, set[str]] = {}
        for path, note in notes.items():
            parts = _stem(path).split("/")
            endings = ["/".join(parts[start:]) for start in range(len(parts))]
            ways = (endings[:1], endings, [note.title, *note.aliases], [note.heading])
            for known, names in zip(self._names, ways, strict=True):
                for name in {folded(name) for name in names if name}:
                    known[name].append(path)
            self._name_terms[path] = set(terms(" ".join([parts[-1], note.title, *note.aliases, *note.tags])))

    def title(self, path: str) -> str:
        return self.notes[path].title or posixpath.basename(_stem(path))

    def named(self, name: str) -> list[str]:
        # The name as it stands comes last, for a note such as `x.md.md`, whose own name ends like a file's.
        given = name.strip(), link_target(name)
        keys = [folded(each).lstrip("/") for each in (*map(_stem, given), *given)]
        return next((known[key] for key in keys for known in self._names if key in known), [])

    def find(self, name: str) -> str:
        found = [name] if name in self.notes else self.named(name)
        if len(found) > 1:
            message = f"Several notes are named {name[:200]!r}; give one of these paths: {', '.join(found[:20])}."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        if not found:
            close = difflib.get_close_matches(name[:100], [self.title(path) for path in self.notes])
            hint = f"Did you mean {' or '.join(close)}?" if close else "Find it with vault_search."
            raise BackstayError(Code.NOT_FOUND, f"The vault has no note {name[:200]!r}. {hint}")
        return found[0]

    @functools.cached_property
    def links(self) -> dict[str, list[str | None]]:
        """Each note's links, as paths; None for a note that does not exist. Attachments are left out."""
        return {
            path: [
                found
                for target in note.targets
                if (found := self._follow(path, target)) or not posixpath.splitext(_stem(target))[1][1:].isalpha()
            ]
            for path, note in self.notes.items()
        }

    def _follow(self, source: str, target: str) -> str | None:
        beside = folded(_stem(posixpath.normpath(posixpath.join(posixpath.dirname(source), target))))
        return min(self._names[0].get(beside) or self.named(target), key=len, default=None)

    def search(self, query: str, limit: int) -> list[Hit]:
        if not query.strip():
            raise BackstayError(Code.INVALID_ARGUMENT, "`query` is empty; give a few words.")
        usual_length = sum(note.length for note in self.notes.values()) / (len(self.notes) or 1) or 1
        scores: dict[str, float] = defaultdict(float)
        rarities = {}
        for term in query_terms(query)[:_MOST_TERMS]:
            holders = [p for p, note in self.notes.items() if term in note.counts or term in self._name_terms[p]]
            rarities[term] = rarity(len(holders), len(self.notes))
            for path in holders:
                note = self.notes[path]
                count = note.counts[term] / (1 - _LENGTH_SHARE + _LENGTH_SHARE * note.length / usual_length)
                if term in self._name_terms[path]:
                    count += _NAME_WEIGHT
                scores[path] += rarities[term] * count / (count + _SATURATION)
        exact = self.named(query)
        best = sorted(scores, key=lambda path: (path not in exact, -scores[path], path))[: min(limit, 200)]
        return [self._hit(path, query, rarities) for path in best]

    def _hit(self, path: str, query: str, rarities: dict[str, float]) -> Hit:
        note = self.notes[path]
        lines = note.body.split("\n")
        worth = [(sum(rarities.get(term, 0) for term in set(terms(line))), bool(line.strip())) for line in lines]
        start = worth.index(max(worth))
        snippet = excerpt("\n".join(lines[start : start + _SNIPPET_LINES]).strip(), query, _SNIPPET_CHARS)
        return Hit(self.title(path), path, note.first_line + start, snippet)
