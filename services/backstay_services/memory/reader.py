"""Reads memory within one transaction. Whatever takes a viewer returns only what that viewer may see."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code

from . import postings
from .entry import TEAM, Entry, Viewer
from .tables import entries, links, spaces

CITES, REPLACES = "cites", "replaces"
_IDS_PER_QUERY = 500


@dataclass(frozen=True)
class Space:
    id: int
    owner: str
    project: str
    size: int
    holds_turns: bool


class Reader:
    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection

    def spaces(self, viewer: Viewer, *, all_projects: bool = False, turns: bool | None = None) -> list[Space]:
        """With `turns`, only those that hold turns, or only the others."""
        query = sa.select(spaces).where(spaces.c.owner.in_([viewer.user, ""]))
        if not all_projects:
            query = query.where(spaces.c.project.in_([*viewer.projects, ""]))
        found = [Space(**row) for row in self.connection.execute(query).mappings()]
        return [space for space in found if turns in (None, space.holds_turns)]

    def select(self, *conditions: Any, limit: int | None = None, newest_first: bool = False) -> list[Entry]:
        order = entries.c.id.desc() if newest_first else entries.c.id
        result = self.connection.execute(sa.select(entries).where(*conditions).order_by(order).limit(limit))
        names = list(result.keys())
        return [Entry(**dict(zip(names, row, strict=True))) for row in result]

    def live(
        self, among: Sequence[int], kinds: Collection[str], *conditions: Any, limit: int | None = None
    ) -> list[Entry]:
        """The entries of some spaces that were not replaced, newest first. No kinds means any."""
        chosen = [entries.c.space.in_(among), ~entries.c.superseded]
        if kinds:
            chosen.append(entries.c.kind.in_(kinds))
        return self.select(*chosen, *conditions, limit=limit, newest_first=True)

    def by_ids(self, ids: Collection[int]) -> list[Entry]:
        wanted = sorted(ids)
        batches = (wanted[start : start + _IDS_PER_QUERY] for start in range(0, len(wanted), _IDS_PER_QUERY))
        return [entry for batch in batches for entry in self.select(entries.c.id.in_(batch))]

    def get(self, user: str, entry_id: int, *, to_change: bool = False) -> Entry:
        """Another user's private entry is refused as if it did not exist."""
        found = self.by_ids([entry_id])
        if not found or (found[0].author != user and found[0].scope != TEAM):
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
        """Fill in what each cites and replaces, and mark the turns whose fact has since been contradicted."""
        ids = [entry.id for entry in found]
        targets: dict[tuple[int, str], list[int]] = defaultdict(list)
        for link in self.connection.execute(sa.select(links).where(links.c.entry.in_(ids)).order_by(links.c.target)):
            targets[link.entry, link.relation].append(link.target)
        outdated = dict(self.connection.execute(_OUTDATED, {"ids": ids}).all())
        for entry in found:
            entry.cites, entry.replaces = targets[entry.id, CITES], targets[entry.id, REPLACES]
            entry.stale = f"corrected by #{outdated[entry.id]}" if entry.id in outdated else ""
        return found


_citation, _replacement = links.alias(), links.alias()
_OUTDATED = sa.select(_citation.c.target, _replacement.c.entry).where(
    _citation.c.target.in_(sa.bindparam("ids", expanding=True)),
    _citation.c.relation == CITES,
    _replacement.c.target == _citation.c.entry,
    _replacement.c.relation == REPLACES,
)
