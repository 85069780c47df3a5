"""What callers store in memory, and take out of it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from backstay.common.errors import BackstayError, Code

from . import chores, intake
from .entry import DIGESTS, LEARNED, PERSONA, PROJECT, TEAM, TURN, USER, Entry, Viewer, files_named
from .settings import MemorySettings
from .store import Store
from .tables import entries
from .writer import Added, Writer

# So many new turns are worth a call to the model, even while their conversation goes on.
_TURNS_WORTH_LEARNING = 10
# Lets the calls of one burst share a call to the model.
_BURST_SECONDS = 0.5
RULES_HEADING = "Rules learned"


@dataclass(frozen=True)
class Saved:
    id: int
    created: bool
    scope: str


@dataclass(frozen=True)
class Stored:
    stored: int
    skipped: int
    ids: list[int]


@dataclass(frozen=True)
class Forgotten:
    id: int
    derived: list[int]
    note: str | None


def summary_text(goal: str, outcome: str, sections: Mapping[str, Sequence[str]]) -> str:
    if not goal.strip():
        raise BackstayError(Code.INVALID_ARGUMENT, "`goal` is empty; say what the task was.")
    lines = [f"Goal: {goal.strip()}"]
    if outcome.strip():
        lines.append(f"Outcome: {outcome.strip()}")
    for heading, items in sections.items():
        if listed := [f"- {' '.join(item.split())}" for item in items if item.strip()]:
            lines += [f"{heading}:", *listed]
    return "\n".join(lines)


class Keeper:
    def __init__(self, store: Store, settings: MemorySettings) -> None:
        self._store, self._settings = store, settings

    def capture(self, turns: Sequence[Entry], hashes: dict[str, str], *, by_hook: bool) -> Stored:
        if not turns:
            raise BackstayError(Code.INVALID_ARGUMENT, "`messages` is empty; give some with a `role` and `content`.")
        admitted = self._admit([replace(turn, hashes=files_named(turn.content, hashes)) for turn in turns])
        with self._store.writing() as writer:
            stored = _add_all(writer, admitted, skip_forgotten=by_hook)
            _plan_learning(writer, admitted, self._settings.memory_learn_after if by_hook else _BURST_SECONDS)
        return stored

    def restore(self, given: Sequence[Entry], *, learn: bool, skip_forgotten: bool) -> Stored:
        admitted = self._admit(given)
        with self._store.writing() as writer:
            for entry in admitted:
                for linked in (*entry.cites, *entry.replaces):
                    _check_link(entry, writer.get(entry.author, linked, to_change=True))
            stored = _add_all(writer, admitted, skip_forgotten=skip_forgotten)
            if learn:
                _plan_learning(writer, admitted, _BURST_SECONDS)
            else:
                for thread in writer.grown.values():
                    thread.learned = thread.length
        return stored

    def remember(self, given: Entry) -> Saved:
        entry = self._admit([given])[0]
        if entry.kind in (TURN, *DIGESTS) or entry.source == LEARNED:
            advice = "tdai_capture stores messages, and tdai_write_core the persona."
            message = f"The kinds turn, scenario and persona and the source {LEARNED} are memory's own. {advice}"
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        with self._store.writing() as writer:
            for replaced in entry.replaces:
                _check_link(entry, writer.get(entry.author, replaced, to_change=True))
            added = writer.add(entry)
            if not added.created and entry.hashes:
                known = writer.get(entry.author, added.id)
                if known.project == entry.project:
                    writer.confirm(known, entry.hashes)
        return Saved(*added, entry.scope)

    def write_persona(self, user: str, content: str) -> Saved:
        entry = self._admit([Entry(user, content, PERSONA, USER, "user")])[0]
        with self._store.writing() as writer:
            entry.replaces = [old.id for old in writer.live([writer.space_of(entry)], [PERSONA], _WRITTEN)]
            return Saved(*writer.add(entry), USER)

    def forget(self, viewer: Viewer, entry_id: int) -> Forgotten:
        with self._store.writing(erases=True) as writer:
            entry = writer.with_links([writer.get(viewer.user, entry_id, to_change=True)])[0]
            derived = writer.remove(entry)
            copies = writer.select(
                entries.c.space.in_([space.id for space in writer.spaces(viewer, all_projects=True)]),
                entries.c.content == entry.content,
                limit=20,
            )
        others = ", ".join(map(str, sorted({*entry.cites, *(copy.id for copy in copies)})))
        return Forgotten(entry_id, derived, f"Its sources or copies remain: {others}." if others else None)

    def _admit(self, given: Sequence[Entry]) -> list[Entry]:
        if len(given) > (most := self._settings.memory_max_batch):
            raise BackstayError(Code.TOO_LARGE, f"One call takes {most:,} messages, not {len(given):,}. Send several.")
        return [intake.admit(entry, self._settings.memory_max_chars) for entry in given]


_WRITTEN = entries.c.source != LEARNED


def scope_for(given: str, kind: str) -> str:
    return USER if given == "global" else given or (PROJECT if kind == "project_rule" else USER)


def _check_link(entry: Entry, target: Entry) -> None:
    if entry.scope == TEAM and target.scope != TEAM:
        message = f"Memory {target.id} is private, so a team entry cannot link to it. Forget it instead."
        raise BackstayError(Code.INVALID_ARGUMENT, message)


def _add_all(writer: Writer, admitted: list[Entry], *, skip_forgotten: bool) -> Stored:
    added = [writer.add(e, skip_forgotten=skip_forgotten) if e.content else Added(0, False) for e in admitted]
    created = sum(each.created for each in added)
    return Stored(created, len(added) - created, [each.id for each in added])


def _plan_learning(writer: Writer, added: list[Entry], wait: float) -> None:
    turns = [entry for entry in added if entry.kind == TURN]
    elsewhere = {turn.session_id for turn in turns if turn.source not in chores.SOURCES_FOR_HERMES_MODEL}
    for thread in writer.grown.values():
        job = chores.FACTS_ELSEWHERE if thread.session_id in elsewhere else chores.FACTS
        enough = thread.length - thread.learned >= _TURNS_WORTH_LEARNING
        chores.add(writer.connection, job, thread.space, str(thread.id), 0 if enough else wait)
