"""What comes to mind unasked: the fix for a failure, the notes on a file, and where the work stood."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from backstay.common.words import excerpt

from . import terms
from .entry import COMMAND, DIGESTS, OBSERVED, SUMMARY, WORK, Entry, Viewer, now
from .reader import Reader
from .tables import entries

_MOST_CUES = 50
_MOST_NAMES = 500
_CANDIDATES = 200
_MOST_NOTES = 3
_TURNS_OF_WORK = 2
_SAID_CHARS = 240
_WORK_CHARS = 500
# Older work is no longer where anyone left off.
_RECENT = timedelta(days=7)
_OBSERVED = entries.c.source == OBSERVED


def _lasting(reader: Reader, viewer: Viewer) -> list[int]:
    return [space.id for space in reader.spaces(viewer, turns=False)]


def fix_for(reader: Reader, viewer: Viewer, cues: Sequence[str]) -> list[Entry]:
    """One failure must have all the causes of the other, as two that share only some may share only boilerplate."""
    met = set(cues[:_MOST_CUES])
    found = reader.holding(_lasting(reader, viewer), [terms.cue_label(cue) for cue in met], _CANDIDATES)
    fitting = [fix for fix in found if met <= set(fix.cues) or set(fix.cues) <= met]
    fitting.sort(key=lambda fix: (len(met.symmetric_difference(fix.cues)), fix.project not in viewer.projects))
    return fitting[:1]


def notes_on(reader: Reader, viewer: Viewer, files: Sequence[str], names: Sequence[str]) -> list[Entry]:
    """Rules first, then the newest. A file's note that was saved in another project is about another file."""
    names = names[:_MOST_NAMES]
    wanted = [terms.file_label(path) for path in files[:_MOST_CUES]]
    wanted += [term for name in names for term in terms.terms(name)[:1]]

    def fits(note: Entry) -> bool:
        if note.kind in (SUMMARY, *DIGESTS) or note.project not in ("", *viewer.projects):
            return False
        return not note.hashes.keys().isdisjoint(files) or not _code_names(note.content).isdisjoint(names)

    found = filter(fits, reader.holding(_lasting(reader, viewer), wanted, 10 * _CANDIDATES, ~_OBSERVED))
    return sorted(found, key=lambda note: not note.is_rule)


def _code_names(text: str) -> set[str]:
    """The words that are written as code. `save` is a method only as `save()`, `Cart.save` or between backticks."""
    marked = re.findall(r"`[^`\n]{1,200}`|\b\w+\(|\b\w+(?:(?:\.|::)\w+)+", text)
    names = {name for each in marked if not _is_file_name(each) for name in re.findall(r"\w+", each)}
    return names | {word for word in re.findall(r"\w+", text) if re.search(r"[a-z\d][A-Z]|[^_]_[^_]", word)}


def _is_file_name(text: str) -> bool:
    return bool(re.search(r"\.(?:py|[jt]sx?|go|rs|java|[ch]|md|json|toml|ya?ml|txt)`?$", text))


def news(reader: Reader, found: list[Entry], shown: set[int]) -> list[Entry]:
    return reader.with_links([entry for entry in found if entry.id not in shown][:_MOST_NOTES])


def commands(reader: Reader, viewer: Viewer) -> list[Entry]:
    """The latest for each purpose, whoever ran it."""
    found = reader.live(_lasting(reader, viewer), [COMMAND], _OBSERVED, limit=_CANDIDATES)
    return list({tuple(entry.cues[:1]): entry for entry in sorted(found, key=lambda entry: entry.time)}.values())


def where_work_stood(reader: Reader, viewer: Viewer, session_id: str) -> list[Entry]:
    """This conversation's last turns of work, or else the latest conversation's: what was asked, done and answered."""
    spaces, recent = _lasting(reader, viewer), entries.c.time > now(-_RECENT)
    found = reader.live(spaces, [WORK], _OBSERVED, entries.c.session_id == session_id, limit=_TURNS_OF_WORK)
    found = found or reader.live(spaces, [WORK], _OBSERVED, recent, limit=_CANDIDATES)
    if not found:
        return []
    latest = max(found, key=lambda record: record.time)
    records = [record for record in found if record.session_id == latest.session_id][:_TURNS_OF_WORK]
    story = [each for record in reader.with_links(records)[::-1] for each in (*reader.by_ids(record.cites), record)]
    if answer := reader.last_said(viewer, latest.session_id, "assistant"):
        story.append(answer)
    return [replace(each, content=_shortened(each)) for each in story]


def _shortened(entry: Entry) -> str:
    """A record loses its earliest commands first, as the last ones say how things stand."""
    if not entry.is_work:
        return excerpt(entry.content, "", _SAID_CHARS)
    lines = entry.content.splitlines()
    runs = [line for line in lines if line.startswith("Ran ")]
    while len(runs) > 1 and sum(map(len, lines)) > _WORK_CHARS:
        lines.remove(runs.pop(0))
    return "\n".join(lines)
