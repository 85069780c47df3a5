"""The terms under which a text is indexed, and those that a query asks for."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from backstay.common.words import STOP_WORDS, keywords, words

from ..runtime.stems import stem
from .entry import Entry

# Saying a word more often than this makes a text no more about it.
_MOST_REPEATS = 3
# The common English forms that no suffix rule reaches, each after its base.
_IRREGULAR = """
    begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, child children,
    choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feel felt,
    find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
    go went gone, grow grew grown, hear heard, hide hid hidden, hold held, index indices, keep kept, know knew known,
    lead led, lose lost, make made, mean meant, meet met, pay paid, person people, rebuild rebuilt,
    rewrite rewrote rewritten, run ran, say said, see saw seen, sell sold, send sent, show shown, speak spoke spoken,
    spend spent, take took taken, teach taught, tell told, think thought, throw threw thrown, win won,
    write wrote written
"""
_BASES = {form: forms.split()[0] for forms in _IRREGULAR.split(",") for form in forms.split()[1:]}

# Names such as C#, C++ and .NET, which without their signs are other words.
_SIGNED_NAME = re.compile(r"(?<![\w+#])[a-z]{1,12}(?:\+\+|#)(?![a-z+#])|(?<![\w./])\.net\b")

# The words with which any piece of work is asked for, steered and reported. They say nothing of its subject.
_WORKING_WORDS = """
    add ahead already another approach back bad better carry change check code commit continue create delete done edit
    else explain file find fine finish first fix function get give go good great help hello hi instead keep know last
    let like line look make mean method mind need never new next now ok okay one pass please proceed put read ready
    remove rest right run say see ship show something start step still stop sure take tell thank thanks thing think time
    try undo update use wait want way well work write wrong yes
"""

_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_WRITTEN_DATE = re.compile(rf"\b(in )?(?:{_DAY} (?:of )?)?({_MONTHS})\b(?: {_DAY}\b)?(?:,? (\d{{4}}))?")
_NUMERIC_DATE = re.compile(r"\b(\d{4})-(\d\d)(?:-(\d\d))?")


def _term(word: str) -> str:
    return stem(_BASES.get(word, word))


def signed_names(text: str) -> list[str]:
    return list(dict.fromkeys(_SIGNED_NAME.findall(text.lower())))


def terms(text: str) -> list[str]:
    return [_term(word) for word in words(text)] + signed_names(text)


EMPTY_TERMS = frozenset(map(_term, [*STOP_WORDS, *_WORKING_WORDS.split()]))


def query_terms(query: str) -> list[str]:
    return list(dict.fromkeys(map(_term, keywords(query)))) + signed_names(query)


def speaker_label(term: str) -> str:
    return f"@{term}"


def file_label(path: str) -> str:
    return f"/{path}"


def cue_label(cue: str) -> str:
    return f"!{cue}"


def _date_labels(year: str, month: int, day: int) -> list[str]:
    return [f"~{year}-{month}", f"~{year}-{month}-{day}"] if day else [f"~{year}-{month}"]


def dates_in(query: str) -> list[str]:
    """The labels of the days and months that a query names."""
    query, labels = query.lower(), []
    for preposition, day_before, month, day_after, year in _WRITTEN_DATE.findall(query):
        if month != "may" or preposition or day_before or day_after or year:
            labels += _date_labels(year, _MONTHS.split("|").index(month) + 1, int(day_before or day_after or 0))
    for year, month, day in _NUMERIC_DATE.findall(query):
        labels += _date_labels(year, int(month), int(day or 0))
    for days_ago, word in enumerate(("today", "yesterday")):
        if word in query:
            date = datetime.now(UTC) - timedelta(days=days_ago)
            labels += _date_labels(str(date.year), date.month, date.day)[1:]
    return list(dict.fromkeys(labels))


def _capped(found: Iterable[str]) -> list[str]:
    return [term for term, count in Counter(found).items() for _ in range(min(count, _MOST_REPEATS))]


def index_terms(entry: Entry) -> list[str]:
    """Its words, and labels for its speaker, its date with and without the year, its files and its cues."""
    year, month, day = entry.time[:10].split("-")
    return [
        *_capped(terms(" ".join([entry.content, entry.topic, *entry.tags]))),
        *map(speaker_label, terms(entry.name)),
        *_date_labels(year, int(month), int(day)),
        *_date_labels("", int(month), int(day)),
        *map(file_label, entry.hashes),
        *map(cue_label, entry.cues),
    ]
