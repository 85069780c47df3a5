"""Ranks tools for a request in plain words: BM25 over weighted parts of each tool, with a programmer's synonyms."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from . import catalog
from .catalog import Json, Tool
from .words import keywords, rarity, stem, words

# BM25's usual constants.
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
# Of the names, the first sentence, the other sentences, and the arguments and reply.
_WEIGHTS = (2.0, 1.5, 0.7, 0.3)
_SYNONYM_WEIGHT = 0.7
_MOST_WORDS = 50
# The best tool fits if it scores more than one rare word can, or has this share of what the request's words could give.
_SURE_SCORE, _SURE_SHARE = 2.75, 0.4
# Another is worth its schema only if it has this share of the best one's score.
_CLOSE = 0.65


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


class Ranking(NamedTuple):
    # Best first. One that is asked for by its name comes before any other.
    tools: list[Tool]
    # False if even the best has only a stray word of the request.
    fits: bool


def ranked(query: str, tools: Sequence[Tool]) -> Ranking:
    frequencies, scores = _frequencies(tuple(tool.name for tool in tools)), [0.0] * len(tools)
    attainable = 0.0
    for word in dict.fromkeys(map(stem, keywords(query)[:_MOST_WORDS])):
        # A word and its synonyms are one term, so a tool gains little from having several of them.
        weights = dict.fromkeys(_synonyms().get(word, ()), _SYNONYM_WEIGHT) | {word: 1.0}
        matches = [_scores(term, frequencies, weight) for term, weight in weights.items()]
        gains = [max(each) for each in zip(*matches, strict=True)]
        scores = [score + gain for score, gain in zip(scores, gains, strict=True)]
        attainable += max(gains, default=0) or _SYNONYM_WEIGHT * rarity(0, len(tools))
    best = max(scores, default=0)
    named = [tool for tool in tools if query.strip() in (tool.name, *tool.aliases)]
    order = sorted(range(len(tools)), key=lambda at: -scores[at])
    close = [tools[at] for at in order if scores[at] > _CLOSE * best and tools[at] not in named]
    return Ranking(named + close, bool(named) or best >= _SURE_SCORE or best > _SURE_SHARE * attainable)


def _scores(term: str, frequencies: list[dict[str, float]], weight: float) -> list[float]:
    amounts = [frequency.get(term, 0.0) for frequency in frequencies]
    holders = sum(min(1.0, amount) for amount in amounts)
    worth = weight * rarity(holders, len(amounts))
    return [worth * amount / (_SATURATION + amount) for amount in amounts]
