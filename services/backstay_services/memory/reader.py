"""Reads memory within one transaction. Whatever takes a viewer returns only what that viewer may see."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code

from . import postings
from .entry import OBSERVED, POSITION_BITS, TURN, WORK, Entry, Viewer, now
from .tables import entries, forgotten, links, spaces, threads

CITES, REPLACES, OUTDATES = "cites", "replaces", "outdates"
IS_WORK = sa.and_(entries.c.kind == WORK, entries.c.source == OBSERVED)
_FORGOTTEN = sa.select(forgotten).where(forgotten.c.fingerprint == sa.bindparam("fingerprint"))
_IDS_PER_QUERY = 500
_LONGEST_HISTORY = 100


@dataclass(frozen=True)
class Space:
    id: int
    owner: str
    project: str
    size: int
    holds_turns: bool


def has_expired() -> sa.ColumnElement[bool]:
    return sa.and_(entries.c.expires != "", entries.c.expires <= now())


class Reader:
    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection

    def spaces(self, viewer: Viewer, *, all_projects: bool = False, turns: bool | None = None) -> list[Space]:
        """With `turns`, only those that hold turns, or only the others."""
        query = sa.select(spaces).where(spaces.c.owner.in_([viewer.user, ""]))
        if not all_projects:
            query = query.where(spaces.c.project.in_([*viewer.projects, ""]))
        found = [Space(**row) for row in self.connection.execute(query).mappings()]
        # What the team shares in a project is for those who work in it.
        worked_in = {"", *viewer.projects, *(space.project for space in found if space.owner)}
        return [space for space in found if turns in (None, space.holds_turns) and space.project in worked_in]

    def select(self, *conditions: Any, limit: int | None = None, newest_first: bool = False) -> list[Entry]:
        order = entries.c.id.desc() if newest_first else entries.c.id
        result = self.connection.execute(sa.select(entries).where(*conditions).order_by(order).limit(limit))
        names = list(result.keys())
        return [Entry(**dict(zip(names, row, strict=True))) for row in result]

    def live(
        self, among: Sequence[int], kinds: Collection[str], *conditions: Any, limit: int | None = None
    ) -> list[Entry]:
        """The entries of some spaces that were not replaced and have not expired, newest first. No kinds means any."""
        chosen = [entries.c.space.in_(among), ~entries.c.superseded, sa.not_(has_expired())]
        if kinds:
            chosen.append(entries.c.kind.in_(kinds))
        return self.select(*chosen, *conditions, limit=limit, newest_first=True)

    def same_as(self, entry: Entry) -> Entry | None:
        """The stored entry of which this one would be a repeat."""
        return next(iter(self.select(entries.c.fingerprint == entry.identity())), None)

    def was_given_up(self, entry: Entry) -> bool:
        """Whether it was stored before, and then forgotten or replaced."""
        if entry.kind == TURN or entry.is_work:
            return bool(self.connection.execute(_FORGOTTEN, {"fingerprint": entry.identity()}).first())
        return bool(self.same_as(replace(entry, superseded=True)))

    def holding(self, among: Sequence[int], terms: Sequence[str], most: int, *conditions: Any) -> list[Entry]:
        """The newest live entries that are indexed under any of some terms."""
        listed = postings.slots(self.connection, among, *terms)
        slots = sorted({int(slot) for slot in listed.split(",") if slot}, key=abs)[-most:]
        return self.live(among, (), entries.c.slot.in_(slots), *conditions) if slots else []

    def last_said(self, viewer: Viewer, session_id: str, role: str, *conditions: Any) -> Entry | None:
        among = [space.id for space in self.spaces(viewer, turns=True)]
        query = sa.select(threads.c.id).where(threads.c.space.in_(among), threads.c.session_id == session_id)
        for thread in self.connection.scalars(query.order_by(threads.c.id.desc()).limit(2)).all():
            in_thread = entries.c.slot.between(thread << POSITION_BITS, ((thread + 1) << POSITION_BITS) - 1)
            if found := self.select(in_thread, entries.c.role == role, *conditions, limit=1, newest_first=True):
                return found[0]
        return None

    def history(self, entry: Entry) -> list[Entry]:
        """What it replaced, and what those replaced, newest first."""
        ids, newer = {entry.id}, {entry.id}
        while newer and len(ids) <= _LONGEST_HISTORY:
            query = sa.select(links.c.target).where(links.c.entry.in_(newer), links.c.relation == REPLACES)
            newer = set(self.connection.scalars(query)) - ids
            ids |= newer
        return self.by_ids(ids - {entry.id})[::-1]

    def by_ids(self, ids: Collection[int]) -> list[Entry]:
        wanted = sorted(ids)
        batches = (wanted[start : start + _IDS_PER_QUERY] for start in range(0, len(wanted), _IDS_PER_QUERY))
        return [entry for batch in batches for entry in self.select(entries.c.id.in_(batch))]

    def get(self, user: str, entry_id: int, *, to_change: bool = False) -> Entry:
        """Another user's private entry is refused as if it did not exist."""
        found = self.by_ids([entry_id])
        if not found or not found[0].is_open_to(user):
            raise BackstayError(Code.NOT_FOUND, f"You have no memory {entry_id}. Search results show the ids.")
        if to_change and found[0].author != user:
            message = f"The team entry {entry_id} is {found[0].author}'s; ask them to change it."
            raise BackstayError(Code.PERMISSION_DENIED, message)
        return found[0]

    def bytes_of(self, user: str) -> int:
        size = sa.func.sum(postings.bytes_in(self.connection, entries.c.content))
        return int(self.connection.scalar(sa.select(size).where(entries.c.author == user)) or 0)

    def around(self, turn: Entry, reach: int) -> list[Entry]:
        return self.select(entries.c.slot.between(turn.slot - reach, turn.slot + reach))

    def pointing_at(self, ids: Collection[int], relation: str) -> set[int]:
        query = sa.select(links.c.entry).where(links.c.target.in_(ids), links.c.relation == relation)
        return set(self.connection.scalars(query))

    def with_links(self, found: list[Entry]) -> list[Entry]:
        """Fill in each one's links, and mark those that have expired or that a newer entry goes against."""
        if not (ids := [entry.id for entry in found]):
            return found
        targets: dict[tuple[int, str], list[int]] = defaultdict(list)
        for link in self.connection.execute(sa.select(links).where(links.c.entry.in_(ids)).order_by(links.c.target)):
            targets[link.entry, link.relation].append(link.target)
        newer: dict[int, int] = dict(self.connection.execute(_OUTDATED, {"ids": ids}).all())
        for entry in found:
            entry.cites, entry.replaces = targets[entry.id, CITES], targets[entry.id, REPLACES]
            entry.outdates, entry.stale = targets[entry.id, OUTDATES], _why_stale(entry, newer.get(entry.id))
        return found


def _why_stale(entry: Entry, newer: int | None) -> str:
    if entry.expires and entry.expires <= now():
        return f"expired on {entry.expires[:10]}"
    if newer is None or entry.superseded:
        return ""
    return f"corrected by #{newer}" if entry.kind == TURN else f"may be outdated by #{newer}"


_citation, _replacement = links.alias(), links.alias()
_ids: sa.BindParameter[list[int]] = sa.bindparam("ids", expanding=True)
_OUTDATED = sa.union_all(
    # The turns that a replaced fact was learned from.
    sa.select(_citation.c.target, _replacement.c.entry).where(
        _citation.c.target.in_(_ids),
        _citation.c.relation == CITES,
        _replacement.c.target == _citation.c.entry,
        _replacement.c.relation == REPLACES,
        entries.c.id == _citation.c.entry,
        entries.c.source != OBSERVED,
    ),
    sa.select(links.c.target, links.c.entry).where(links.c.target.in_(_ids), links.c.relation == OUTDATES),
)
