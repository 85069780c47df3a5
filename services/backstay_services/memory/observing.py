"""What hooks saw an agent do: a record of each turn, and the fixes and commands that follow from it."""

from dataclasses import dataclass, field, replace
from datetime import timedelta

from backstay.common.redaction import redact

from . import intake, terms
from .entry import COMMAND, FIX, OBSERVED, PROJECT, TEAM_PROJECT, USER, WORK, Entry, Viewer, now, utc
from .store import Store
from .tables import entries
from .writer import Writer

_LISTED = 8
_MOST_FIXES = 10
_ITEM_CHARS = 600
_MOST_CHARS = 50_000
# After this, a command that is still in use takes the place of a wider one that is not.
_COMMAND_LIFE = timedelta(days=30)
_PURPOSES = {"test": "Tests", "lint": "Lint and type checks", "build": "Builds"}


@dataclass(frozen=True)
class Run:
    command: str
    outcome: str
    error: str
    purpose: str
    operands: int


@dataclass(frozen=True)
class Fix:
    command: str
    error: str
    cues: list[str]
    between: list[str]
    changes: list[str]
    passed_as: str


@dataclass(frozen=True)
class Turn:
    host: str
    session_id: str
    # The same for every report of one turn.
    key: str
    began: str
    time: str
    files: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    verdict: str = ""
    fixes: list[Fix] = field(default_factory=list)
    share: bool = False


def observe(store: Store, viewer: Viewer, turn: Turn) -> list[int]:
    """Return the id of the turn's record, then those of what was derived. A turn that was forgotten stays so."""
    record = Entry(viewer.user, _account(turn), WORK, PROJECT, OBSERVED, viewer.project, turn.time, turn.session_id)
    record = intake.admit(replace(record, cues=[f"turn {turn.key}"]), _MOST_CHARS)
    with store.writing() as writer:
        if (known := writer.same_as(record)) is None:
            record.cites = _prompt(writer, viewer, record, utc(turn.began) if turn.began else now())
            record.id = writer.add(record, skip_forgotten=True).id
        elif known.time <= (record.time or now()):
            record = writer.revise(known, replace(record, time=record.time or now()))
        else:
            record = known
        if not record.id:
            return []
        derived = replace(record, cites=[record.id], cues=[], scope=TEAM_PROJECT if turn.share else PROJECT)
        fixes = [_keep_fix(writer, derived, fix) for fix in turn.fixes[:_MOST_FIXES] if fix.cues]
        passed = [run for run in turn.runs[-_MOST_FIXES * 3 :] if run.purpose in _PURPOSES]
        return [record.id, *fixes, *(_keep_command(writer, derived, run) for run in passed)]


def _prompt(writer: Writer, viewer: Viewer, record: Entry, began: str) -> list[int]:
    """The message that asked for the work, so that forgetting it forgets the work too."""
    said = writer.last_said(viewer, record.session_id, "user", entries.c.time <= began)
    return [said.id] if said else []


def _cut(text: str) -> str:
    """It is redacted first, as half a secret would not be found."""
    return redact(text[:_MOST_CHARS])[:_ITEM_CHARS]


def _listed(items: list[str]) -> str:
    rest = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return ", ".join(_cut(item) for item in items[:_LISTED]) + rest


def _account(turn: Turn) -> str:
    lines = [f"Work in {turn.host or 'an agent'}."]
    if turn.files:
        lines.append(f"Changed: {_listed(turn.files)}.")
    if turn.definitions:
        lines.append(f"Definitions: {_listed(turn.definitions)}.")
    if turn.verdict:
        lines.append(f"Verdict: {_cut(turn.verdict)}")
    for run in turn.runs[-_LISTED:]:
        ending = "" if run.outcome == "unknown" else f": {run.outcome}"
        error = f" ({_cut(run.error)})" if run.error else ""
        lines.append(f"Ran `{_cut(run.command)}`{ending}{error}.")
    return "\n".join(lines)


def _keep_fix(writer: Writer, derived: Entry, fix: Fix) -> int:
    lines = [f"`{_cut(fix.command)}` failed with: {_cut(fix.error)}", "It passed after:"]
    lines += [f"- `{_cut(command)}`" for command in fix.between[-_LISTED:]]
    lines += [f"- {_cut(change)}" for change in fix.changes[: 2 * _LISTED]]
    if fix.passed_as:
        lines.append(f"- running it as `{_cut(fix.passed_as)}`")
    # A fix that changed no file mended the machine, which is the same in the user's other projects.
    scope = USER if derived.scope == PROJECT and not fix.changes else derived.scope
    entry = intake.admit(replace(derived, content="\n".join(lines), kind=FIX, scope=scope, cues=fix.cues), _MOST_CHARS)
    entry.replaces = [old.id for old in _own(writer, entry) if set(old.cues) == set(entry.cues)]
    return writer.add(entry).id


def _keep_command(writer: Writer, derived: Entry, run: Run) -> int:
    """One for each purpose: the latest of those with the fewest operands, which is likeliest to cover the project."""
    text = f"{_PURPOSES[run.purpose]} in this project ran with `{_cut(run.command)}`"
    cues = [f"purpose {run.purpose}", f"operands {run.operands:03}"]
    entry = intake.admit(replace(derived, content=text, kind=COMMAND, cues=cues), _MOST_CHARS)
    for old in _own(writer, entry):
        if old.content == entry.content:
            return writer.revise(old, replace(old, time=entry.time or now())).id
        if old.cues < entry.cues and old.time > now(-_COMMAND_LIFE):
            return old.id
        writer.discard(old)
    return writer.add(entry).id


def _own(writer: Writer, entry: Entry) -> list[Entry]:
    """The author's entries in the same place with the same first cue."""
    writer.flush()
    found = writer.holding([writer.space_of(entry)], [terms.cue_label(entry.cues[0])], _MOST_FIXES * 5)
    return [old for old in found if (old.author, old.kind) == (entry.author, entry.kind)]
