"""Keeps a reply within BACKSTAY_REPLY_CHARS, and says what it cut."""

import json

from backstay.common.catalog import Json

_ENCODER = json.JSONEncoder(ensure_ascii=False)


def _size(value: object) -> int:
    return len(_ENCODER.encode(value))


def fit(reply: Json, budget: int) -> Json:
    """Shorten a reply's longest lists from the end until it fits. Text, such as a patch, is its tool's to bound."""
    excess = _size(reply) - budget
    if excess <= 0:
        return reply
    lists = {name: [_size(item) + 2 for item in value] for name, value in reply.items() if isinstance(value, list)}
    totals = {name: sum(sizes) for name, sizes in lists.items()}
    while excess > 0 and (names := [name for name in lists if len(lists[name]) > 1]):
        longest = max(names, key=totals.__getitem__)
        dropped = lists[longest].pop()
        totals[longest] -= dropped
        excess -= dropped
    cuts = {name: len(sizes) for name, sizes in lists.items() if len(sizes) < len(reply[name])}
    if not cuts:
        return reply
    shown = ", ".join(f"{kept} of {len(reply[name])} {name}" for name, kept in cuts.items())
    note = f"Showing {shown}. For the rest, narrow the request or raise BACKSTAY_REPLY_CHARS on the stack."
    return reply | {name: reply[name][:kept] for name, kept in cuts.items()} | {"cut": note}
