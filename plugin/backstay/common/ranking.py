"""Ranks tools for a request in plain words: BM25 over weighted parts of each tool, with a programmer's synonyms."""

import functools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import catalog
from .catalog import Json, Tool
from .words import keywords, rarity, stem, words

# BM25's usual constants.
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
# Of the names, the first sentence, the other sentences, and the arguments and reply.
_WEIGHTS = (2.0, 1.5, 0.7, 0.3)
_SYNONYM_WEIGHT = 0.7
_MOST_WORDS = 50


@functools.cache
def _synonyms() -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for line in Path(__file__).with_name("synonyms.txt").read_text("utf-8").splitlines():
        group = set() if line.startswith("#") else set(map(stem, line.split()))
        for word in group:
            found[word] |= group - {word}
    return dict(found)


def _schema_words(schema: Json) -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        yield from (name, field.get("description", ""), *field.get("enum", ()))


def _parts(name: str) -> list[Counter[str]]:
    tool = catalog.find(name)
    first, *rest = re.split(r"(?<=[.?]) ", tool.description)
    details = [*_schema_words(tool.input_schema), *tool.output_schema.get("properties", ())]
    names = set("_".join([tool.name, *tool.aliases, tool.toolset]).split("_"))
    return [Counter(map(stem, words(" ".join(part)))) for part in (names, [first], rest, details)]


@functools.lru_cache(8)
def _frequencies(names: tuple[str, ...]) -> list[dict[str, float]]:
    """For each tool, how much of each word it has, where a word counts less in a longer text."""
    parts = list(map(_parts, names))
    means = [sum(part.total() for part in column) / len(names) or 1 for column in zip(*parts, strict=True)]
    frequencies: list[dict[str, float]] = [defaultdict(float) for _ in names]
    for own, frequency in zip(parts, frequencies, strict=True):
        for part, weight, mean in zip(own, _WEIGHTS, means, strict=True):
            worth = weight / (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * part.total() / mean)
            for word, count in part.items():
                frequency[word] += count * worth
    return frequencies


def ranked(query: str, tools: Sequence[Tool]) -> list[Tool]:
    """The tools that match at all, best first. One that is asked for by its name comes before any other."""
    frequencies, scores = _frequencies(tuple(tool.name for tool in tools)), [0.0] * len(tools)
    for word in dict.fromkeys(map(stem, keywords(query)[:_MOST_WORDS])):
        # A word and its synonyms are one term, so a tool gains little from having several of them.
        weights = dict.fromkeys(_synonyms().get(word, ()), _SYNONYM_WEIGHT) | {word: 1.0}
        matches = [_scores(term, frequencies, weight) for term, weight in weights.items()]
        scores = [score + max(each) for score, *each in zip(scores, *matches, strict=True)]
    scores = [math.inf if query.strip() in (t.name, *t.aliases) else s for s, t in zip(scores, tools, strict=True)]
    return [tools[at] for at in sorted(range(len(tools)), key=lambda at: -scores[at]) if scores[at]]


def _scores(term: str, frequencies: list[dict[str, float]], weight: float) -> list[float]:
    amounts = [frequency.get(term, 0.0) for frequency in frequencies]
    holders = sum(min(1.0, amount) for amount in amounts)
    worth = weight * rarity(holders, len(amounts))
    return [worth * amount / (_SATURATION + amount) for amount in amounts]
