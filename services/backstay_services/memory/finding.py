"""What callers ask of memory."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code

from . import chores, intake, terms
from .entry import (
    DIGESTS,
    LEARNED,
    OBSERVED,
    PERSONA,
    RULES,
    SCENARIO,
    TURN,
    Entry,
    Viewer,
)
from .reader import IS_WORK, OUTDATES, REPLACES, Reader, Space, has_expired
from .store import Store
from .tables import entries, links
from .upkeep import Upkeep

MOST_RESULTS = 200
_TURNS_AROUND = 3


@dataclass(frozen=True)
class Origin:
    entry: Entry
    sources: list[Entry]
    history: list[Entry]
    replaced_by: list[Entry]
    conversation: list[Entry]


def scenario_path(scenario: Entry) -> str:
    return f"{scenario.scope}/{scenario.topic}.md"


def _ids(spaces: Sequence[Space]) -> list[int]:
    return [space.id for space in spaces]


class Finder:
    def __init__(self, store: Store, upkeep: Upkeep, max_chars: int) -> None:
        self._store, self._upkeep, self._max_chars = store, upkeep, max_chars

    def search(
        self,
        viewer: Viewer,
        query: str,
        limit: int,
        *,
        all_projects: bool = False,
        turns: bool | None = None,
        label: str = "",
    ) -> list[Entry]:
        """`label` is a kind or a tag that the results must have."""
        if not intake.bounded("The query", query, self._max_chars).strip():
            raise BackstayError(Code.INVALID_ARGUMENT, "`query` is empty; give a few words, or use memory_list.")
        # Imported late, so that an idle service does without numpy.
        from .ranking import rank

        meaning, limit = self._upkeep.meaning_for(viewer, wait=True), min(limit, MOST_RESULTS)
        with self._store.reading() as reader:
            spaces = reader.spaces(viewer, all_projects=all_projects, turns=turns)
            return rank(reader, spaces, query, limit, lambda e: not label or label in (e.kind, *e.tags), meaning)

    def newest(
        self, viewer: Viewer, kind: str, limit: int, after: int, *, all_projects: bool, stale: bool
    ) -> list[Entry]:
        with self._store.reading() as reader:
            spaces = _ids(reader.spaces(viewer, all_projects=all_projects, turns=kind == TURN))
            kinds = [kind] if kind else []
            if kind == "rule":
                kinds = list(RULES)
            chosen = [
                entries.c.space.in_(spaces),
                ~entries.c.superseded,
                _doubtful(viewer) if stale else ~has_expired(),
            ]
            chosen.append(entries.c.kind.in_(kinds) if kinds else ~IS_WORK)
            if after:
                chosen.append(entries.c.id < after)
            return reader.with_links(reader.select(*chosen, limit=min(limit, MOST_RESULTS), newest_first=True))

    def export(self, user: str, limit: int, after: int) -> list[Entry]:
        with self._store.reading() as reader:
            own = reader.select(entries.c.author == user, entries.c.id > after, limit=min(limit, MOST_RESULTS))
            return reader.with_links(own)

    def origin(self, user: str, entry_id: int) -> Origin:
        with self._store.reading() as reader:
            entry = reader.with_links([reader.get(user, entry_id)])[0]
            newer = reader.pointing_at([entry.id], REPLACES)
            related = (reader.by_ids(entry.cites), reader.history(entry), reader.by_ids(newer))
            sources, history, replaced_by = ([each for each in found if each.is_open_to(user)] for found in related)
            around = reader.around(entry, _TURNS_AROUND) if entry.kind == TURN else []
        return Origin(entry, sources, history, replaced_by, [turn for turn in around if turn.id != entry.id])

    def rule_candidates(self, viewer: Viewer, query: str) -> list[Entry]:
        """What a skill may be drafted from: the entries that hold the query's words, or else the recent ones."""
        from .ranking import rank

        with self._store.reading() as reader:
            found = []
            for turns in (False, True):
                spaces = reader.spaces(viewer, turns=turns)
                if wanted := set(terms.query_terms(intake.bounded("The query", query, self._max_chars))):
                    ranked = rank(reader, spaces, query, MOST_RESULTS)
                    # A rule that was given in several conversations is one search result, but counts for each.
                    texts = [entry.content for entry in ranked if wanted.intersection(terms.index_terms(entry))]
                    found += reader.live(_ids(spaces), (), entries.c.content.in_(texts), limit=10 * MOST_RESULTS)
                else:
                    found += reader.live(_ids(spaces), (), limit=10 * MOST_RESULTS)
            return [entry for entry in found if entry.kind not in DIGESTS and entry.source != OBSERVED]

    def scenarios(self, viewer: Viewer) -> list[Entry]:
        with self._store.reading() as reader:
            return reader.with_links(reader.live(_ids(reader.spaces(viewer, turns=False)), [SCENARIO]))

    def scenario(self, viewer: Viewer, path: str) -> Entry:
        for scenario in self.scenarios(viewer):
            if path in (scenario_path(scenario), scenario.topic, f"{scenario.topic}.md"):
                return scenario
        raise BackstayError(Code.NOT_FOUND, f"There is no scenario {path[:200]!r}; tdai_scenarios lists them.")

    def personas(self, viewer: Viewer) -> list[Entry]:
        """The written one, then the learned one, as far as they exist."""
        with self._store.reading() as reader:
            return personas(reader, viewer)

    def counts(self, viewer: Viewer) -> tuple[dict[str, int], dict[str, int], int]:
        """Return the number of entries by kind and by project, and of the chores that wait."""
        with self._store.reading() as reader:
            by_project: Counter[str] = Counter()
            for space in (visible := reader.spaces(viewer, all_projects=True)):
                if space.project and space.size:
                    by_project[space.project] += space.size
            spaces = _ids(visible)
            query = sa.select(entries.c.kind, sa.func.count()).where(entries.c.space.in_(spaces), ~entries.c.superseded)
            by_kind = dict(reader.connection.execute(query.group_by(entries.c.kind)).all())
            return by_kind, by_project, chores.count(reader.connection, chores.JOBS, spaces)


def _doubtful(viewer: Viewer) -> sa.ColumnElement[bool]:
    """Only the client can tell whether an entry's files have changed, so it gets every entry that has files here."""
    outdated = entries.c.id.in_(sa.select(links.c.target).filter_by(relation=OUTDATES))
    has_files = sa.and_(sa.cast(entries.c.hashes, sa.String) != "{}", entries.c.project.in_(viewer.projects))
    return sa.or_(has_expired(), outdated, has_files)


def personas(reader: Reader, viewer: Viewer) -> list[Entry]:
    found = reader.live(_ids(reader.spaces(viewer, turns=False)), [PERSONA])
    written = [entry for entry in found if entry.source != LEARNED]
    learned = [entry for entry in found if entry.source == LEARNED]
    return written[:1] + learned[:1]
