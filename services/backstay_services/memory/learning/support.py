"""Checks of a fact that need no model. They compare words, so they catch what is invented, not what is misread."""

import re
from collections.abc import Sequence

from ..entry import Entry
from ..terms import EMPTY_TERMS, query_terms, terms

# A fact is told in the third person, so it may have these although its turns do not.
_FRAMING = set(terms("user assistant agent project team prefers wants likes uses decided said asked should now"))
# Numbers, and words with a capital that do not start a sentence.
_PARTICULARS = re.compile(r"\w*\d\w*|(?<=[^.!?:] )[A-Z]\w+")
_DIGEST_SHARE = 0.2
_NEGATION = re.compile(r"(?i)\b(?:not|no|never|without)\b|n['\u2019]t\b")


def is_supported(fact: str, turns: Sequence[Entry]) -> bool:
    """Its names and numbers must all be in the turns, and most of its other words."""
    said = {term for turn in turns for term in terms(f"{turn.content} {turn.name} {turn.time[:10]}")}
    claimed = set(query_terms(fact)) - _FRAMING
    particulars = set(query_terms(" ".join(_PARTICULARS.findall(fact)))) & claimed
    return particulars <= said and 2 * len(claimed & said) > len(claimed)


def draws_on(digest: str, facts: Sequence[Entry]) -> bool:
    """Whether a fair share of its words are theirs. A refusal in prose, or a small model's chatter, has hardly any."""
    said = {term for fact in facts for term in terms(fact.content)}
    written = set(terms(digest)) - _FRAMING - EMPTY_TERMS
    return len(written & said) >= _DIGEST_SHARE * len(written)


def says_nothing_new(fact: str, known: Sequence[Entry]) -> bool:
    """Whether a known entry has all its words, as when the assistant retells what was recalled."""
    claimed = set(query_terms(fact)) - _FRAMING
    return any(
        claimed <= set(terms(entry.content)) and bool(_NEGATION.search(fact)) == bool(_NEGATION.search(entry.content))
        for entry in known
    )
