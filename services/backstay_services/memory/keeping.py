"""What callers store in memory, and take out of it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from backstay.common.errors import BackstayError, Code

from . import chores, intake, saving, wording
from .entry import DIGESTS, LEARNED, OBSERVED, PERSONA, PROJECT, SHARED, TURN, USER, Entry, Viewer, files_named
from .reader import REPLACES
from .saving import Edit, Saved
from .settings import MemorySettings
from .store import Store
from .tables import entries
from .writer import Added, Writer

# So many new turns are worth a call to the model, even while their conversation goes on.
_TURNS_WORTH_LEARNING = 10
# Lets the calls of one burst share a call to the model.
_BURST_SECONDS = 0.5
RULES_HEADING = "Rules learned"
_WRITTEN = entries.c.source != LEARNED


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

    def restore(self, given: Sequence[Entry], *, learn: bool, skip_forgotten: bool, dry_run: bool) -> Stored:
        admitted = self._admit(given)
        if dry_run:
            with self._store.reading() as reader:
                fresh = (e for e in admitted if e.content and not (skip_forgotten and reader.was_given_up(e)))
                new = {entry.identity() for entry in fresh if not reader.same_as(entry)}
            return Stored(len(new), len(admitted) - len(new), [0] * len(admitted))
        with self._store.writing() as writer:
            for entry in admitted:
                for linked in (*entry.cites, *entry.outdates):
                    writer.get(entry.author, linked, to_change=True)
                for replaced in entry.replaces:
                    _check_link(entry, writer.get(entry.author, replaced, to_change=True))
            stored = _add_all(writer, admitted, skip_forgotten=skip_forgotten)
            if learn:
                _plan_learning(writer, admitted, _BURST_SECONDS)
            else:
                for thread in writer.grown.values():
                    thread.learned = thread.length
        return stored

    def remember(self, given: Entry, viewer: Viewer) -> Saved:
        """With no scope, it takes that of the entry that it replaces, or else the usual one for its kind."""
        _require_savable(given)
        with self._store.writing() as writer:
            replaced = [writer.get(viewer.user, each, to_change=True) for each in given.replaces]
            entry = self._admit([_placed(given, replaced, viewer)])[0]
            for old in replaced:
                _check_link(entry, old)
            return saving.save(writer, entry, viewer)

    def edit(self, viewer: Viewer, entry_id: int, edit: Edit) -> Saved:
        with self._store.writing() as writer:
            old = writer.with_links([writer.get(viewer.user, entry_id, to_change=True)])[0]
            _require_editable(writer, old)
            new = self._admit([edit.applied_to(old, viewer)])[0]
            _require_savable(replace(new, source=""))
            if edit.replaces:
                _check_link(new, writer.get(viewer.user, edit.replaces, to_change=True))
            return saving.change(writer, old, new, edit, viewer)

    def write_persona(self, user: str, content: str) -> Saved:
        entry = self._admit([Entry(user, content, PERSONA, USER, "user")])[0]
        with self._store.writing() as writer:
            entry.replaces = [old.id for old in writer.live([writer.space_of(entry)], [PERSONA], _WRITTEN)]
            return Saved(*writer.add(entry), USER)

    def forget(self, viewer: Viewer, entry_id: int) -> Forgotten:
        with self._store.writing(erases=True) as writer:
            entry = writer.with_links([writer.get(viewer.user, entry_id, to_change=True)])[0]
            history = writer.history(entry)
            derived = writer.remove(entry)
            # Its earlier wordings say just what is to be forgotten.
            for old in history:
                if old.id not in derived and wording.is_reworded(old.content, entry.content):
                    derived += [old.id, *writer.remove(old)]
            copies = writer.select(
                entries.c.space.in_([space.id for space in writer.spaces(viewer, all_projects=True)]),
                entries.c.content == entry.content,
                limit=20,
            )
        others = ", ".join(map(str, sorted({*entry.cites, *(each.id for each in copies + history)} - {*derived})))
        return Forgotten(entry_id, derived, f"Its sources, history or copies remain: {others}." if others else None)

    def _admit(self, given: Sequence[Entry]) -> list[Entry]:
        if len(given) > (most := self._settings.memory_max_batch):
            raise BackstayError(Code.TOO_LARGE, f"One call takes {most:,} messages, not {len(given):,}. Send several.")
        return [intake.admit(entry, self._settings.memory_max_chars) for entry in given]


def scope_for(given: str, kind: str) -> str:
    if given == "global":
        return USER
    return given or (PROJECT if kind == "project_rule" else USER)


def _placed(entry: Entry, replaced: list[Entry], viewer: Viewer) -> Entry:
    if entry.scope or not replaced:
        return replace(entry, scope=scope_for(entry.scope, entry.kind))
    (old,) = replaced
    if old.home[1] in ("", *viewer.projects):
        return replace(entry, scope=old.scope)
    # It stays in its own project, of which the caller's files are no part.
    return replace(entry, scope=old.scope, project=old.project, hashes={})


def _require_savable(entry: Entry) -> None:
    if entry.kind.strip().lower() in (TURN, *DIGESTS) or entry.source.strip() in (LEARNED, OBSERVED):
        own = f"The kinds turn, scenario and persona and the sources {LEARNED} and {OBSERVED} are memory's own."
        message = f"{own} tdai_capture stores messages, and tdai_write_core the persona."
        raise BackstayError(Code.INVALID_ARGUMENT, message)


def _require_editable(writer: Writer, entry: Entry) -> None:
    if entry.kind in (TURN, *DIGESTS) or entry.is_work:
        advice = "Forget it, or `remember` what holds instead."
        raise BackstayError(Code.FAILED_PRECONDITION, f"Memory {entry.id} is a record ({entry.kind}). {advice}")
    if entry.superseded:
        newer = writer.pointing_at([entry.id], REPLACES)
        advice = f"Edit {max(newer)}, which replaced it." if newer else "`remember` its text to bring it back."
        raise BackstayError(Code.CONFLICT, f"Memory {entry.id} is history. {advice}")


def _check_link(entry: Entry, target: Entry) -> None:
    # An entry that was shared later has a private history already.
    if entry.scope in SHARED and target.scope not in SHARED and not target.superseded:
        message = f"Memory {target.id} is private, so a team entry cannot replace it. Share it with memory_edit first."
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
