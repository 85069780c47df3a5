"""Ranks the entries that match a query.

The first stage scores slots from the index alone, with BM25 in which a turn also holds some of its neighbours' words:
an answer seldom repeats its question. The second loads the best and weighs who spoke and what kind of turn it is.
"""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import numpy.typing as npt

from backstay.common.words import comparable, rarity

from . import postings, terms
from .entry import POSITION_BITS, TURN, Entry
from .reader import Reader, Space, has_expired
from .tables import entries

Slots = npt.NDArray[np.int64]
Scores = npt.NDArray[np.float64]

# The share of a turn's words that count for the two turns before it, itself, and the two after it.
_SPREAD = np.array([0.15, 0.25, 1, 0.5, 0.3])
_REACH = len(_SPREAD) // 2
_SATURATION = 1.2
_THREAD_WEIGHT = 0.3
# Someone chose to keep it, and it has no neighbours to gain from.
_LASTING = 2.0
_NAMED_SPEAKER = 1.7
# The first turn says what the conversation is about.
_OPENING = 1.3
_QUESTION = 0.85
_TELLS_WHEN = 1.5
# Past this length, as in a pasted log, a text matches more and more by chance.
_USUAL_CHARS = 600
_LENGTH_POWER = -0.25
_POOL = 80
# A longer query, such as a prompt with a log in it, is searched by its start and its end.
_MOST_TERMS = 40
_ASKS_WHEN = re.compile(r"\s*(?:when|since when|how long|what (?:day|date|time|year))\b", re.IGNORECASE)
_TIME_WORD = re.compile(r"\b(?:\w+day|tomorrow|tonight|ago|last|next|recently|week|weekend|month|years?)\b")


def rank(
    reader: Reader,
    spaces: Sequence[Space],
    query: str,
    limit: int,
    accept: Callable[[Entry], bool] = lambda entry: True,
    *,
    on_topic: bool = False,
) -> list[Entry]:
    """Best first, each text once. With `on_topic`, for recall that nobody asked for, weak matches are left out."""
    ids, wanted = [space.id for space in spaces], terms.query_terms(query)
    if len(wanted) > _MOST_TERMS:
        del wanted[_MOST_TERMS // 2 : -_MOST_TERMS // 2]
    if not ids or not wanted:
        return []

    def find(term: str) -> Slots:
        return np.fromstring(postings.slots(reader.connection, ids, term), np.int64, sep=",")

    speakers = {term for term in wanted if postings.occurs(reader.connection, ids, terms.speaker_label(term))}
    # In a turn's text, a speaker's name mostly addresses them, which says nothing of the subject.
    words = [find(term) for term in wanted]
    words = [found[found < 0] if term in speakers else found for term, found in zip(wanted, words, strict=True)]
    labels = [find(label) for label in terms.dates_in(query)[:_MOST_TERMS]]
    if speakers and not any(map(len, words)):
        words = [find(term) for term in speakers]
        labels += [find(terms.speaker_label(term)) for term in speakers]
    slots, scores, matches = _score(words, labels, sum(space.size for space in spaces))
    if on_topic:
        needed = np.where(slots < 0, 1 + len(wanted) // 10, min(len(wanted), 2 + len(wanted) // 10))
        scores = np.where(matches >= needed, scores, 0)

    pool: dict[str, tuple[float, Entry]] = {}
    asks_when = bool(_ASKS_WHEN.match(query))
    for batch in _best_first(slots, scores):
        for entry in reader.select(entries.c.slot.in_(batch), ~entries.c.superseded, ~has_expired()):
            if accept(entry):
                scored = batch[entry.slot] * _weight(entry, speakers, asks_when), entry
                known = pool.get(key := comparable(entry.content), scored)
                pool[key] = max(scored, known, key=lambda pair: (pair[1].kind != TURN, pair[0]))
        if len(pool) >= max(_POOL // 2, 2 * limit):
            break
    ranked = [entry for _, entry in sorted(pool.values(), key=lambda pair: (-pair[0], -pair[1].id))]
    best = one_slot_each(reader.with_links(ranked[: 2 * limit]))[:limit]
    for entry in best:
        entry.by_context = not matches[np.searchsorted(slots, entry.slot)]
    return best


def one_slot_each(ranked: list[Entry]) -> list[Entry]:
    """A fact takes the place of the turns that it came from."""
    facts = {cited: entry for entry in reversed(ranked) for cited in entry.cites}
    places = (facts.get(entry.id, entry) if entry.kind == TURN else entry for entry in ranked)
    return list({entry.id: entry for entry in places}.values())


def _distinct(slots: Slots) -> Slots:
    ordered = np.sort(slots)
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) > 0]


def _score(words: list[Slots], labels: list[Slots], size: int) -> tuple[Slots, Scores, Scores]:
    """Return the candidate slots in order, their scores, and how many of the words each holds."""
    held = _distinct(np.concatenate(words + labels))
    lasting = int(np.searchsorted(held, 0))
    # With every neighbour of every turn in it, slots that are near in a thread are as near in this array.
    near = _distinct((held[lasting:, None] + np.arange(-_REACH, _REACH + 1)).ravel())
    slots = np.concatenate([held[:lasting], near])
    threads = np.cumsum(np.diff(near >> POSITION_BITS, prepend=near[:1] >> POSITION_BITS) > 0)
    scores, matches = np.zeros(len(slots)), np.zeros(len(slots))
    by_thread = np.zeros(int(threads[-1]) + 1 if len(near) else 0)
    for number, found in enumerate(words + labels):
        if not len(found):
            continue
        places = np.searchsorted(slots, found)
        counts = np.bincount(places, minlength=len(slots)).astype(np.float64)
        weight = rarity(int(np.count_nonzero(counts)), size)
        if number < len(words):
            matches += counts > 0
            if len(near):
                in_thread = np.bincount(threads[places[places >= lasting] - lasting], minlength=len(by_thread))
                by_thread += weight * _saturated(in_thread)
                counts[lasting:] = np.convolve(counts[lasting:], _SPREAD, "same")
        scores += weight * _saturated(counts)
    scores[lasting:] += np.where(scores[lasting:] > 0, _THREAD_WEIGHT * by_thread[threads], 0)
    scores[:lasting] *= _LASTING
    return slots, scores, matches


def _saturated(counts: Scores | Slots) -> Scores:
    return counts * (_SATURATION + 1) / (counts + _SATURATION)


def _best_first(slots: Slots, scores: Scores) -> Iterator[dict[int, float]]:
    """Yield scores by slot, a batch at a time. Some slots are empty, such as those past a thread's end."""
    # Among equal scores, the newer first.
    age = np.abs(slots)
    keys = scores * (1 + 1e-6 * age / age.max(initial=1))
    size = _POOL
    while left := int(np.count_nonzero(keys)):
        best = np.argpartition(-keys, min(size, left) - 1)[: min(size, left)]
        yield dict(zip(slots[best].tolist(), scores[best].tolist(), strict=True))
        keys[best], size = 0, min(2 * size, 2000)


def _weight(entry: Entry, speakers: set[str], asks_when: bool) -> float:
    weight: float = max(1, len(entry.content) / _USUAL_CHARS) ** _LENGTH_POWER
    if entry.kind == TURN:
        weight *= _NAMED_SPEAKER if speakers and speakers.intersection(terms.terms(entry.name)) else 1
        weight *= _OPENING if entry.slot % 2**POSITION_BITS == 0 else 1
        weight *= _QUESTION if entry.content.endswith(("?", "\uff1f")) else 1
        weight *= _TELLS_WHEN if asks_when and _TIME_WORD.search(entry.content[:_USUAL_CHARS].lower()) else 1
    return weight
