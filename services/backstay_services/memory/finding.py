"""What callers ask of memory."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code
from backstay.common.words import comparable, keywords

from . import chores, intake, postings, terms
from .entry import (
    DIGESTS,
    FACT,
    LEARNED,
    OBSERVED,
    PERSONA,
    PROJECT,
    RULES,
    SCENARIO,
    SUMMARY,
    TURN,
    WORK,
    Entry,
    Viewer,
)
from .reader import OUTDATES, REPLACES, Reader, Space, has_expired
from .store import Store
from .tables import entries, links

MOST_RESULTS = 200
_STANDING = 100
_RECENT_SUMMARIES = 3
_MATCHES = 6
_TURNS_AROUND = 3
_IS_WORK = sa.and_(entries.c.kind == WORK, entries.c.source == OBSERVED)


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


def _rank(
    reader: Reader, spaces: Sequence[Space], query: str, limit: int, accept: Callable[[Entry], bool], on_topic: bool
) -> list[Entry]:
    # Imported late, so that an idle service does without numpy.
    from .ranking import rank

    return rank(reader, spaces, query, min(limit, MOST_RESULTS), accept, on_topic=on_topic)


class Finder:
    def __init__(self, store: Store, max_chars: int) -> None:
        self._store, self._max_chars = store, max_chars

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
        with self._store.reading() as reader:
            spaces = reader.spaces(viewer, all_projects=all_projects, turns=turns)
            return _rank(reader, spaces, query, limit, lambda e: not label or label in (e.kind, *e.tags), False)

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
            chosen.append(entries.c.kind.in_(kinds) if kinds else ~_IS_WORK)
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

    def brief(
        self, viewer: Viewer, prompt: str, session_id: str, compacted: str, shown: Collection[int]
    ) -> list[Entry]:
        """What matches the prompt, then the rules; as a conversation starts, also the persona and recent work."""
        said = comparable(intake.bounded("The prompt", prompt, self._max_chars))
        with self._store.reading() as reader:
            had = reader.with_links(reader.by_ids(sorted(shown)[-1000:]))
            ids = {*shown, *(cited for entry in had if entry.kind == FACT for cited in entry.cites)}
            texts = {comparable(entry.content) for entry in had if entry.author == viewer.user}

            def is_news(entry: Entry) -> bool:
                in_sight = session_id and entry.session_id == session_id and entry.time > compacted
                text = comparable(entry.content)
                return not (entry.id in ids or in_sight or text in texts or text in said)

            lasting = _ids(reader.spaces(viewer, turns=False))
            found = _rank(reader, reader.spaces(viewer), prompt, _MATCHES, is_news, True) if keywords(prompt) else []
            found = [entry for entry in found if not (entry.stale and entry.kind == TURN)]
            standing = _rules(reader, lasting)
            if not prompt:
                standing += self._personas(reader, viewer)
                standing += reader.live(lasting, [SUMMARY], entries.c.scope == PROJECT, limit=_RECENT_SUMMARIES)
            return _each_once([*found, *reader.with_links(list(filter(is_news, standing)))])

    def bearing_on(self, viewer: Viewer, task: str, files: Sequence[str]) -> list[Entry]:
        """Lasting entries that match a task or are about its files, then the rules."""
        with self._store.reading() as reader:
            spaces = reader.spaces(viewer, turns=False)
            if not spaces:
                return []
            found = _rank(reader, spaces, task, _MATCHES, lambda entry: True, True)
            listed = [postings.slots(reader.connection, _ids(spaces), terms.file_label(path)) for path in files[:50]]
            slots = sorted(int(slot) for each in listed if each for slot in each.split(","))[:_STANDING]
            here = entries.c.project.in_(viewer.projects)
            found += reader.live(_ids(spaces), (), entries.c.slot.in_(slots), here, limit=_MATCHES)
            return _each_once([*found, *_rules(reader, _ids(spaces))])

    def rule_candidates(self, viewer: Viewer, query: str) -> list[Entry]:
        """What a skill may be drafted from: the entries that hold the query's words, or else the recent ones."""
        with self._store.reading() as reader:
            found = []
            for turns in (False, True):
                spaces = reader.spaces(viewer, turns=turns)
                if wanted := set(terms.query_terms(intake.bounded("The query", query, self._max_chars))):
                    ranked = _rank(reader, spaces, query, MOST_RESULTS, lambda entry: True, False)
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
            return self._personas(reader, viewer)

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

    @staticmethod
    def _personas(reader: Reader, viewer: Viewer) -> list[Entry]:
        found = reader.live(_ids(reader.spaces(viewer, turns=False)), [PERSONA])
        written, learned = ([e for e in found if (e.source == LEARNED) == which][:1] for which in (False, True))
        return written + learned


def _doubtful(viewer: Viewer) -> sa.ColumnElement[bool]:
    """Only the client can tell whether an entry's files have changed, so it gets every entry that has files here."""
    outdated = entries.c.id.in_(sa.select(links.c.target).filter_by(relation=OUTDATES))
    has_files = sa.and_(sa.cast(entries.c.hashes, sa.String) != "{}", entries.c.project.in_(viewer.projects))
    return sa.or_(has_expired(), outdated, has_files)


def _rules(reader: Reader, spaces: list[int]) -> list[Entry]:
    """Those that someone saved before those that were learned, and the project's own first."""
    found = reader.live(spaces, RULES, limit=_STANDING) + reader.live(spaces, [FACT], limit=_STANDING)
    return sorted((entry for entry in found if entry.is_rule), key=lambda e: (e.kind == FACT, not e.home[1]))


def _each_once(found: list[Entry]) -> list[Entry]:
    texts: dict[str, Entry] = {}
    for entry in found:
        texts.setdefault(comparable(entry.content), entry)
    return list(texts.values())
