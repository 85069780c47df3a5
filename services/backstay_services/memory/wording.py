"""Compares two texts by their words: is one the other in other words, or the same fact with another value?"""

import difflib
import re

from backstay.common.words import STOP_WORDS

from .terms import terms

# Words whose presence changes no claim. "Not", "before" and "from" are not among them.
_FILLER_WORDS = "a an the please we our us you your is are be do does always should must that just"
_FILLER = frozenset(_FILLER_WORDS.split())
_SYNONYMS = {"every": "each", "don't": "not", "don\u2019t": "not", "doesn't": "not", "never": "not"}
# A token keeps the signs inside it and those that are part of a name, as in `1.5`, `-v`, `C#` and `.env`.
_EDGES = re.compile(r"""^["'`(\u201c\u2018]+|["'`).,;:!\u201d\u2019\u3002]+$""")
_ANNOUNCES_CHANGE = re.compile(
    r"(?i)\b(?:now|no longer|any ?more|instead|moved|switched|changed|migrated|replaced|renamed|(?:up|down)graded)\b"
)
_FRAME_WORDS = frozenset(terms("now longer anymore instead moved switched changed migrated replaced use uses used"))
_COMMON = frozenset(terms(" ".join(STOP_WORDS | _FILLER))) | _FRAME_WORDS
# Longer texts are documents, which differ in too many ways for any of this.
_LONGEST_CLAIM = 2000
_LONGEST_VALUE = 3


def _claim(text: str) -> list[str]:
    claim: list[str] = []
    for token in (_EDGES.sub("", token) for token in text.split()):
        word = _SYNONYMS.get(token.casefold(), token.casefold())
        # Inside a sentence, a capital A is a name.
        if token and (word not in _FILLER or (token == "A" and claim)):
            claim.append(terms(word)[0] if word.isalpha() and word.isascii() else token)
    return claim


def is_reworded(old: str, new: str) -> bool:
    """The same words in the same order, but for filler, endings, punctuation, and a clause moved to the other end."""
    if max(len(old), len(new)) > _LONGEST_CLAIM:
        return old.split() == new.split()
    before, after = _claim(old), _claim(new)
    rotations = len(after) if "," in old + new and len(after) > _LONGEST_VALUE else 1
    return bool(after) and any(before == after[at:] + after[:at] for at in range(rotations))


def subject(text: str) -> set[str]:
    """The terms that say what a text is about."""
    return set(terms(text[:_LONGEST_CLAIM].lower())) - _COMMON


def overlap(old: str, new: str) -> float:
    """The share of the shorter text's subject that the other has too."""
    one, other = subject(old), subject(new)
    return len(one & other) / (min(len(one), len(other)) or 1)


def changes_value(old: str, new: str) -> bool:
    """Whether the new text reads as the old one with another value, or says outright that its subject has changed."""
    if max(len(old), len(new)) > _LONGEST_CLAIM:
        return False
    if _ANNOUNCES_CHANGE.search(new) and overlap(old, new) >= 0.5 and subject(old) != subject(new):
        return True
    before, after = _claim(old), _claim(new)
    edits = [edit for edit in difflib.SequenceMatcher(None, before, after, False).get_opcodes() if edit[0] != "equal"]
    if len(edits) != 1:
        return False
    kind, start, end, new_start, new_end = edits[0]
    if kind != "replace":
        return before[start:end] + after[new_start:new_end] == ["not"]
    # Texts that start differently are about different things.
    return start > 0 and max(end - start, new_end - new_start) <= min(_LONGEST_VALUE, len(before) - (end - start))
