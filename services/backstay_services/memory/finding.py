"""What callers ask of memory."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code
from backstay.common.words import comparable

from . import chores, intake, reminding, terms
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
    Entry,
    Viewer,
)
from .reader import IS_WORK, OUTDATES, REPLACES, Reader, Space, has_expired
from .store import Store
from .tables import entries, links
from .upkeep import Upkeep

if TYPE_CHECKING:
    from .meaning import Meaning

MOST_RESULTS = 200
_STANDING = 100
_RECENT_SUMMARIES = 3
_MATCHES = 6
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


@dataclass(frozen=True)
class Mode:
    """How a search looks: `hybrid` or `keyword`, and why not by meaning, if that was not the user's choice."""

    name: str
    note: str | None = None


class Finder:
    def __init__(self, store: Store, upkeep: Upkeep, max_chars: int) -> None:
        self._store, self._upkeep, self._max_chars = store, upkeep, max_chars

    def _meaning(self, viewer: Viewer, *, wait: bool) -> "Meaning | None":
        """Ask before a transaction begins, so that it sees the vectors that were waited for."""
        return None if self._is_empty(viewer) else self._upkeep.meaning(wait=wait)

    def _is_empty(self, viewer: Viewer) -> bool:
        with self._store.reading() as reader:
            return not any(space.size for space in reader.spaces(viewer, all_projects=True))

    def mode(self, viewer: Viewer, query: str) -> Mode | None:
        """None if there is nothing to search."""
        if not (meaning := self._upkeep.in_use) or self._is_empty(viewer):
            return None
        if not meaning.loader.get(wait=False):
            return Mode("keyword", None if meaning.loader.off else meaning.loader.problem)
        if not meaning.understands(query):
            return Mode("keyword", "The model reads only English. BACKSTAY_MEMORY_EMBEDDER chooses another.")
        return Mode(
            "hybrid",
            "Some entries have no vector yet, and are found only by their words." if self._upkeep.is_behind else None,
        )

    def meaning_status(self, viewer: Viewer) -> tuple[Mode, int]:
        """With the number of entries that wait for their vectors. It loads no model for a user who has no entries."""
        if not (meaning := self._meaning(viewer, wait=True)):
            return Mode("keyword", "Nothing is stored yet."), 0
        if not meaning.loader.get(wait=False):
            return Mode("keyword", meaning.loader.problem), 0
        with self._store.reading() as reader:
            return Mode("hybrid"), self._upkeep.pending(reader, _ids(reader.spaces(viewer, all_projects=True)))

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

        meaning, limit = self._meaning(viewer, wait=True), min(limit, MOST_RESULTS)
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

    def brief(
        self, viewer: Viewer, prompt: str, session_id: str, compacted: str, shown: Collection[int]
    ) -> list[Entry]:
        """What matches the prompt, then the rules; as a conversation starts, also the persona and recent work."""
        from .ranking import bearing_on

        # As a conversation starts, this sets the model loading for its first prompt.
        meaning = self._meaning(viewer, wait=False)
        said = comparable(intake.bounded("The prompt", prompt, self._max_chars))
        with self._store.reading() as reader:
            had = reader.with_links(reader.by_ids(sorted(shown)[-1000:]))
            ids = {*shown, *(cited for entry in had if entry.kind == FACT for cited in entry.cites)}
            texts = {comparable(entry.content) for entry in had if entry.author == viewer.user}

            def is_news(entry: Entry) -> bool:
                in_sight = session_id and entry.session_id == session_id and entry.time > compacted
                text = comparable(entry.content)
                return not (entry.id in ids or in_sight or text in texts or text in said)

            def is_match(entry: Entry) -> bool:
                return is_news(entry) and not entry.is_work

            lasting = _ids(reader.spaces(viewer, turns=False))
            found = _with_answers(
                reader, bearing_on(reader, reader.spaces(viewer), prompt, _MATCHES, is_match, meaning)
            )
            found = [entry for entry in found if is_match(entry) and not (entry.stale and entry.kind == TURN)]
            standing = _rules(reader, lasting)
            if not prompt:
                # Rules that find no room come with the first prompt, which this would not.
                standing[:0] = reminding.where_work_stood(reader, viewer, session_id)
                standing += reminding.commands(reader, viewer)
                standing += self._personas(reader, viewer)
                standing += reader.live(lasting, [SUMMARY], entries.c.scope == PROJECT, limit=_RECENT_SUMMARIES)
            return _each_once([*found, *reader.with_links(list(filter(is_news, standing)))])

    def reminders(
        self, viewer: Viewer, cues: Sequence[str], files: Sequence[str], names: Sequence[str], shown: set[int]
    ) -> list[Entry]:
        with self._store.reading() as reader:
            found = reminding.fix_for(reader, viewer, cues) if cues else []
            found += reminding.notes_on(reader, viewer, files, names) if files or names else []
            return reminding.news(reader, found, shown)

    def bearing_on(self, viewer: Viewer, task: str, files: Sequence[str]) -> list[Entry]:
        """Lasting entries that match a task or are about its files, then the rules."""
        from .ranking import bearing_on

        meaning = self._meaning(viewer, wait=False)
        with self._store.reading() as reader:
            spaces = reader.spaces(viewer, turns=False)
            if not spaces:
                return []
            found = bearing_on(reader, spaces, task, _MATCHES, lambda entry: not entry.is_work, meaning)
            about = reader.holding(_ids(spaces), [terms.file_label(path) for path in files[:50]], _STANDING)
            found += [entry for entry in about if entry.project in viewer.projects][:_MATCHES]
            return _each_once([*found, *_rules(reader, _ids(spaces))])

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


def _with_answers(reader: Reader, found: list[Entry]) -> list[Entry]:
    """An earlier question is of little use without what was said to it."""
    questions = [entry.slot for entry in found if entry.role == "user" and entry.content.endswith(("?", "\uff1f"))]
    answers = reader.select(entries.c.slot.in_([slot + 1 for slot in questions]), entries.c.role == "assistant")
    by_question = {answer.slot - 1: [answer] for answer in reader.with_links(answers) if not answer.superseded}
    return [each for entry in found for each in (entry, *by_question.get(entry.slot, ()))]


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
