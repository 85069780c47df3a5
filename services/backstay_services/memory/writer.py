"""Changes memory within one transaction, keeping the index and what was derived in step."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from . import chores, postings
from .entry import DIGESTS, FACT, LEARNED, POSITION_BITS, PROJECT, SHARED, TEAM_PROJECT, TURN, USER, Entry, now
from .reader import CITES, OUTDATES, REPLACES, Reader
from .tables import entries, forgotten, links, spaces, threads, vectors
from .terms import index_terms

# After such a pause, a session's next turn is no neighbour of the one before.
_PAUSE = timedelta(hours=3)
_LONGEST_THREAD = 2 ** (POSITION_BITS - 1)
_COLUMNS = [column.name for column in entries.c if column.name != "id"]
# Built once, as these run for every message.
_INSERT = entries.insert().returning(entries.c.id)
_KNOWN = sa.select(entries.c.id).where(entries.c.fingerprint == sa.bindparam("fingerprint"))


class Added(NamedTuple):
    id: int
    created: bool


@dataclass
class Thread:
    id: int
    space: int
    session_id: str
    last_time: str
    length: int
    learned: int


class Writer(Reader):
    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        self.added_bytes = 0
        # An entry that is not new needs a vector again.
        self.lost_vectors = False
        self.grown: dict[int, Thread] = {}
        self._spaces: dict[tuple[str, str, bool], int] = {}
        self._latest: dict[tuple[int, str], Thread] = {}
        self._unindexed: list[Entry] = []
        postings.overwrite_deletions(connection)

    def add(self, entry: Entry, *, skip_forgotten: bool = False) -> Added:
        """Store an entry whose text is already redacted, unless it is a repeat, and supersede what it replaces."""
        entry = replace(entry, time=entry.time or now())
        entry.fingerprint = entry.identity()
        key = {"fingerprint": entry.fingerprint}
        if skip_forgotten and self.was_given_up(entry):
            return Added(0, False)
        known = self.connection.scalar(_KNOWN, key)
        entry.id = known or self._insert(entry)
        self.link(entry.id, CITES, [] if known else entry.cites)
        self.link(entry.id, OUTDATES, entry.outdates)
        self.supersede(entry.replaces, by=entry.id)
        return Added(entry.id, not known)

    def link(self, entry_id: int, relation: str, targets: Iterable[int]) -> None:
        for target in set(targets) - {entry_id}:
            link = {"entry": entry_id, "target": target, "relation": relation}
            self.connection.execute(links.delete().filter_by(**link))
            self.connection.execute(links.insert().values(link))

    def unlink(self, relation: str, **end: int) -> None:
        """`end` is an `entry` or a `target`."""
        self.connection.execute(links.delete().filter_by(relation=relation, **end))

    def supersede(self, ids: Collection[int], *, by: int) -> None:
        self.link(by, REPLACES, ids)
        for old in self.by_ids(set(ids) - {by}):
            self._supersede(old)

    def revise(self, old: Entry, new: Entry) -> Entry:
        """Change a lasting entry in place. It must not become a repeat of another."""
        self._unindex(old)
        fingerprint = old.fingerprint if old.superseded else new.identity()
        new = replace(new, id=old.id, slot=old.slot, space=self.space_of(new), fingerprint=fingerprint)
        row = {name: getattr(new, name) for name in _COLUMNS}
        self.connection.execute(entries.update().where(entries.c.id == old.id).values(row))
        self.added_bytes += max(0, len(new.content.encode()) - len(old.content.encode()))
        if is_indexed(new):
            self._unindexed.append(new)
        if (old.space, old.content) != (new.space, new.content):
            self.connection.execute(vectors.delete().filter_by(entry=old.id))
            self.lost_vectors |= not new.is_work
            self._drop_digests(old)
        return new

    def remove(self, entry: Entry) -> list[int]:
        """Delete an entry and all that was derived from it. Return the ids of the latter."""
        removed: list[int] = []
        for derived_id in sorted(self.pointing_at([entry.id], CITES)):
            # It may have gone already, with an earlier one that it was also derived from.
            for derived in self.by_ids([derived_id]):
                removed += [derived.id, *self.remove(derived)]
        self.discard(entry)
        if entry.kind == TURN or entry.is_work:
            self.connection.execute(forgotten.delete().filter_by(fingerprint=entry.fingerprint))
            self.connection.execute(forgotten.insert().values(fingerprint=entry.fingerprint))
        self.digest_again(entry)
        return removed

    def discard(self, entry: Entry) -> None:
        """Delete an entry, and keep what was derived from it."""
        self._unindex(entry)
        self.connection.execute(entries.delete().where(entries.c.id == entry.id))

    def digest_again(self, fact: Entry) -> None:
        """Have the model rewrite the digests that a learned fact belongs in."""
        if fact.kind == FACT and fact.source == LEARNED and fact.scope not in SHARED:
            chores.add(self.connection, chores.SCENARIO, self.space_of(fact), fact.topic)
            if fact.scope == USER:
                chores.add(self.connection, chores.PERSONA, self.space_of(fact), "")

    def space_of(self, entry: Entry) -> int:
        if entry.scope == TEAM_PROJECT:
            # By a space of their own, its author is known to work in that project.
            self.space_of(replace(entry, scope=PROJECT))
        if entry.home not in self._spaces:
            row = dict(zip(("owner", "project", "holds_turns"), entry.home, strict=True))
            found = self.connection.scalar(sa.select(spaces.c.id).filter_by(**row))
            create = spaces.insert().values(**row, size=0).returning(spaces.c.id)
            self._spaces[entry.home] = found or self.connection.execute(create).scalar_one()
        return self._spaces[entry.home]

    def flush(self) -> None:
        """Write what was held back to be written together."""
        postings.add(self.connection, [(entry.space, entry.slot, index_terms(entry)) for entry in self._unindexed])
        for space, count in Counter(entry.space for entry in self._unindexed).items():
            self._resize(space, count)
        self._unindexed.clear()
        for thread in self.grown.values():
            self.connection.execute(threads.update().where(threads.c.id == thread.id).values(vars(thread)))

    def _insert(self, entry: Entry) -> int:
        entry.space = self.space_of(entry)
        self.added_bytes += len(entry.content.encode())
        row = {name: getattr(entry, name) for name in _COLUMNS}
        row["slot"] = self._next_slot(entry) if entry.kind == TURN else None
        entry_id: int = self.connection.execute(_INSERT, row).scalar_one()
        entry.slot = row["slot"] or -entry_id
        if entry.kind != TURN:
            self.connection.execute(entries.update().where(entries.c.id == entry_id).values(slot=entry.slot))
        if is_indexed(entry):
            self._unindexed.append(entry)
        return entry_id

    def _next_slot(self, turn: Entry) -> int:
        key = (turn.space, turn.session_id)
        if (thread := self._latest.get(key)) is None:
            query = sa.select(threads).filter_by(space=turn.space, session_id=turn.session_id)
            row = self.connection.execute(query.order_by(threads.c.id.desc()).limit(1)).mappings().first()
            thread = Thread(**row) if row else None
        if thread is None or thread.length >= _LONGEST_THREAD or _between(thread.last_time, turn.time) > _PAUSE:
            new = threads.insert().values(space=key[0], session_id=key[1], last_time=turn.time, length=0, learned=0)
            thread = Thread(**self.connection.execute(new.returning(threads)).mappings().one())
        self._latest[key] = self.grown[thread.id] = thread
        thread.length, thread.last_time = thread.length + 1, turn.time
        return (thread.id << POSITION_BITS) + thread.length - 1

    def _supersede(self, old: Entry) -> None:
        if old.superseded:
            return
        self._unindex(old)
        # With another fingerprint, it does not stand in the way when the same thing becomes true again.
        fingerprint = replace(old, superseded=True).identity()
        if self.connection.scalar(_KNOWN, {"fingerprint": fingerprint}):
            fingerprint += f"-{old.id}"
        changes = {"superseded": True, "fingerprint": fingerprint}
        self.connection.execute(entries.update().where(entries.c.id == old.id).values(changes))
        self.unlink(OUTDATES, entry=old.id)
        self._drop_digests(old)

    def _drop_digests(self, old: Entry) -> None:
        for digest in self.by_ids(self.pointing_at([old.id], CITES)):
            if digest.kind in DIGESTS:
                self.remove(digest)
        self.digest_again(old)

    def _unindex(self, entry: Entry) -> None:
        if is_indexed(entry):
            self.flush()
            postings.remove(self.connection, entry.space, entry.slot, index_terms(entry))
            self._resize(entry.space, -1)

    def _resize(self, space: int, by: int) -> None:
        self.connection.execute(spaces.update().where(spaces.c.id == space).values(size=spaces.c.size + by))


def is_indexed(entry: Entry) -> bool:
    return not entry.superseded and entry.kind not in DIGESTS


def _between(one: str, other: str) -> timedelta:
    return abs(datetime.fromisoformat(one) - datetime.fromisoformat(other))
