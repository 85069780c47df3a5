"""Finds the rules in memory, for a skill. It needs no model, and no knowledge of a rule's language."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from backstay.common.skills import skill_name, skill_text
from backstay.common.words import words

from .entry import SUMMARY, TURN, Entry
from .keeping import RULES_HEADING

_SENTENCE = re.compile(r"(?<=[.!?])\s+|(?<=[。\uff01\uff1f\u0964])|\n")
_LEARNED = re.compile(rf"^{RULES_HEADING}:\n((?:- .*\n?)+)", re.MULTILINE)
# A sentence with one of these need not be repeated to count. Each line is a few languages.
_OBLIGES = re.compile(
    r"\b(?:always|never|must|prefer|avoid|do not|don't|make sure|from now on"
    r"|immer|niemals|toujours|jamais|siempre|nunca|sempre|altijd|nooit|zawsze|nigdy|asla|daima|selalu|luôn"
    r"|всегда|никогда|нельзя|обязательно|завжди|ніколи)\b"
    r"|必须|必須|总是|始终|不要|禁止|务必|必ず|常に|しないで|항상|반드시|절대|हमेशा",
    re.IGNORECASE,
)
_FEWEST_WORDS = 4
_LONGEST_SENTENCE = 400


@dataclass(frozen=True)
class Draft:
    name: str
    description: str
    rules: list[str]
    text: str
    note: str | None = None


def _statements(entry: Entry) -> Iterator[tuple[str, bool]]:
    """Yield what might be a rule, and whether it is one even if it was said only once."""
    if entry.is_rule:
        yield entry.content, True
    elif entry.kind == SUMMARY and (learned := _LEARNED.search(entry.content)):
        yield from ((line[2:], True) for line in learned[1].splitlines())
    elif entry.kind != TURN or entry.role == "user":
        prose = "\n".join(entry.content.split("```")[::2])
        for sentence in (part.strip(" -*\t\r") for part in _SENTENCE.split(prose)):
            if len(sentence) <= _LONGEST_SENTENCE and not sentence.endswith(("?", "\uff1f", "\u061f")):
                obliges = bool(_OBLIGES.search(sentence))
                fewest = _FEWEST_WORDS - 1 if obliges else _FEWEST_WORDS
                if len(words(sentence)) >= fewest:
                    yield sentence, obliges


def draft(candidates: Sequence[Entry], name: str, description: str, query: str, limit: int) -> Draft:
    """A sentence is a rule if it was saved as one, is worded as one, or was said more than once."""
    texts: dict[tuple[str, ...], str] = {}
    sayings: dict[tuple[str, ...], set[int]] = defaultdict(set)
    certain = set()
    for entry in candidates:
        for text, is_rule in _statements(entry):
            texts.setdefault(key := tuple(words(text)), text)
            sayings[key].add(entry.id)
            if is_rule:
                certain.add(key)
    chosen = [key for key in texts if key in certain or len(sayings[key]) > 1]
    rules = [texts[key] for key in sorted(chosen, key=lambda key: (key not in certain, -len(sayings[key])))[:limit]]
    name = skill_name(name)
    description = description.strip() or f"The user's standing rules. Use for {query.strip()[:200] or 'any task'}."
    if not rules:
        return Draft(name, description, [], "", "Memory has no rule for this. Try other words, or `remember` some.")
    return Draft(name, description, rules, skill_text(name, description, rules))
