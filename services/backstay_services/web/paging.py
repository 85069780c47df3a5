"""Cuts Markdown into pages, or picks the parts that match a query. Code blocks stay whole where they fit."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from backstay.common.words import rarity

_FENCE = re.compile(r"\s*(`{3,})")
_PASSAGE_CHARS = 1500
# Passages that score less than this share of the best are left out.
_LEAST_SHARE = 0.4


def _blocks(text: str) -> Iterator[str]:
    """Paragraphs and whole code blocks. Joined, they are the text again."""
    lines: list[str] = []
    fence = ""
    for line in text.splitlines(keepends=True):
        lines.append(line)
        if not fence and (marks := _FENCE.match(line)):
            fence = marks.group(1)
        elif line.strip() == fence:
            fence = ""
        if not fence and not line.strip():
            yield "".join(lines)
            lines = []
    yield "".join(lines)


def _pack(pieces: Iterable[str], size: int) -> list[str]:
    packed = [""]
    for piece in pieces:
        if packed[-1] and len(packed[-1]) + len(piece) > size:
            packed.append("")
        packed[-1] += piece
    return packed


def _no_longer_than(size: int, text: str) -> Iterator[str]:
    for block in _blocks(text):
        for piece in [block] if len(block) <= size else block.splitlines(keepends=True):
            yield from (piece[start : start + size] for start in range(0, len(piece), size))


def pages(text: str, size: int) -> list[str]:
    return _pack(_no_longer_than(size, text), size)


def _words(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so each character counts as a word."""
    return [word.removesuffix("s") for word in re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text.lower())]


def matching(text: str, query: str, size: int) -> str:
    """The best passages that fit, in the page's order, each under its heading."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    for block in _no_longer_than(max(size // 2, 1), text):
        if re.match(r"#{1,6} [^\n]{1,200}\s*$", block):
            sections.append((block, []))
        else:
            sections[-1][1].append(block)
    most = min(_PASSAGE_CHARS, size // 2)
    passages = [(heading + part).strip()[:size] for heading, blocks in sections for part in _pack(blocks, most)]
    counts = [Counter(_words(passage)) for passage in passages]
    holders = {word: sum(word in count for count in counts) for word in set(_words(query))}
    weights = {word: rarity(number, len(passages)) for word, number in holders.items()}
    scores = [sum(weight * count[word] / (count[word] + 1) for word, weight in weights.items()) for count in counts]
    separator, chosen, least = "\n\n[...]\n\n", [], _LEAST_SHARE * max(scores)
    for index in sorted(range(len(passages)), key=lambda index: -scores[index]):
        if scores[index] > least and len(passages[index]) <= size:
            chosen.append(index)
            size -= len(passages[index]) + len(separator)
    return separator.join(passages[index] for index in sorted(chosen))
