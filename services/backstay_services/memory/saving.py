"""Saves and changes a lasting entry, and works out what it means for the older ones."""

from dataclasses import dataclass, field, replace

from backstay.common.errors import BackstayError, Code

from . import wording
from .entry import FACT, IN_ONE_PROJECT, LEARNED, OBSERVED, RULES, SHARED, SUMMARY, TURN, Entry, Viewer, now
from .reader import OUTDATES, Space
from .writer import Writer

_NEIGHBOURS = 10
_MOST_SIMILAR = 3
_SIMILAR_OVERLAP = 0.5
_QUERY_CHARS = 2000
_MOST_MESSAGES = 500
_MOST_VALUES = 50


@dataclass(frozen=True)
class Saved:
    id: int
    created: bool
    scope: str
    merged: list[int] = field(default_factory=list)
    similar: list[Entry] = field(default_factory=list)
    note: str | None = None


@dataclass(frozen=True)
class Edit:
    """What is empty stays as it is."""

    content: str
    kind: str
    scope: str
    expires: str
    replaces: int
    confirm: bool
    # Of its files as they are now, if the caller has a client.
    hashes: dict[str, str]

    def applied_to(self, old: Entry, viewer: Viewer) -> Entry:
        changes = {name: value for name in ("content", "kind", "scope", "expires") if (value := getattr(self, name))}
        if not (changes or self.replaces or self.confirm):
            message = "Nothing to change. Give `content`, `kind`, `scope`, `expires`, `replaces` or `confirm`."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        new = replace(old, replaces=[], outdates=[], **changes)
        if old.project in viewer.projects:
            new.hashes = self.hashes or old.hashes
        elif new.scope in IN_ONE_PROJECT and old.scope not in IN_ONE_PROJECT and viewer.project:
            new.project, new.hashes = viewer.project, self.hashes
        return new


def save(writer: Writer, entry: Entry, viewer: Viewer) -> Saved:
    if known := writer.same_as(entry):
        # Saying something again means that it holds: for its files as they are now, and whatever came between.
        hashes = known.hashes | entry.hashes if known.project == entry.project else known.hashes
        expires = entry.expires or (known.expires if known.expires > now() else "")
        writer.revise(known, replace(known, hashes=hashes, expires=expires))
        writer.unlink(OUTDATES, target=known.id)
    near = [old for old in _near(writer, entry, viewer) if old.id not in entry.replaces]
    merged = [old for old in near if _is_same_place(old, entry) and wording.is_reworded(old.content, entry.content)]
    for old in merged:
        hashes = old.hashes | entry.hashes if old.project == entry.project else entry.hashes
        entry = replace(entry, tags=list(dict.fromkeys(old.tags + entry.tags)), hashes=hashes)
    entry_id, created = writer.add(replace(entry, replaces=entry.replaces + [old.id for old in merged]))
    entry = replace(entry, id=entry_id)
    _mark_messages(writer, entry, viewer)
    similar = _weigh(writer, entry, [old for old in near if old not in merged]) if created else []
    return Saved(entry_id, created, entry.scope, [old.id for old in merged], similar, _hint(entry, similar))


def change(writer: Writer, old: Entry, new: Entry, edit: Edit, viewer: Viewer) -> Saved:
    replaced = [edit.replaces] if edit.replaces else []
    twin = writer.same_as(new)
    if new.content != old.content or (twin and twin.id != old.id):
        source = "edit" if old.source == LEARNED else old.source
        saved = save(writer, replace(new, time="", source=source, replaces=[old.id, *replaced]), viewer)
    else:
        saved = Saved(old.id, False, writer.revise(old, new).scope)
        if new.home != old.home:
            writer.digest_again(new)
        if edit.confirm:
            writer.unlink(OUTDATES, target=old.id)
        writer.supersede(replaced, by=old.id)
        _mark_messages(writer, new, viewer)
    if old.scope in SHARED and new.scope != old.scope:
        # What is taken back from the team takes its earlier texts along.
        for earlier in writer.history(replace(new, id=saved.id)):
            if earlier.scope in SHARED:
                writer.revise(earlier, replace(earlier, scope=new.scope, project=new.project))
    return saved


def _near(writer: Writer, entry: Entry, viewer: Viewer) -> list[Entry]:
    """Saved entries and learned facts that share words with it. A summary is one task's record, and stands alone."""
    from .ranking import rank

    def is_claim(other: Entry) -> bool:
        return other.kind != SUMMARY and other.source != OBSERVED

    if not is_claim(entry):
        return []
    found = rank(writer, _spaces(writer, entry, viewer, False), entry.content[:_QUERY_CHARS], _NEIGHBOURS, is_claim)
    return [old for old in found if old.content != entry.content]


def _spaces(writer: Writer, entry: Entry, viewer: Viewer, turns: bool) -> list[Space]:
    here = viewer if entry.project in viewer.projects else Viewer(viewer.user, (entry.project,))
    return writer.spaces(here, turns=turns)


def _is_same_place(old: Entry, new: Entry) -> bool:
    same_kind = old.kind == new.kind or {old.kind, new.kind} <= {*RULES} or {old.kind, new.kind} <= {FACT, "memory"}
    return same_kind and (old.author, old.home) == (new.author, new.home)


def _weigh(writer: Writer, entry: Entry, near: list[Entry]) -> list[Entry]:
    """Mark those that it seems to correct, and return the ones that its author should look at."""
    changed = [old for old in near if wording.changes_value(old.content, entry.content)]
    # A project's own value leaves the general one standing, and nobody marks a teammate's entry.
    writer.link(entry.id, OUTDATES, [old.id for old in changed if (old.author, old.home) == (entry.author, entry.home)])
    alike = [old for old in near if wording.overlap(old.content, entry.content) >= _SIMILAR_OVERLAP]
    return writer.with_links((changed + [old for old in alike if old not in changed])[:_MOST_SIMILAR])


def _hint(entry: Entry, similar: list[Entry]) -> str | None:
    if not similar:
        return None
    old = similar[0].id
    return f"If this corrects #{old}, retire that one: memory_edit with id {entry.id} and replaces {old}."


def _mark_messages(writer: Writer, entry: Entry, viewer: Viewer) -> None:
    """Mark the earlier messages that state a value which this entry's history had, and it no longer has."""
    current, spaces = wording.subject(entry.content), [space.id for space in _spaces(writer, entry, viewer, True)]
    for old in writer.history(entry)[:_NEIGHBOURS]:
        former = wording.subject(old.content)
        gone, kept, come = former - current, former & current, current - former
        if not gone or len(gone) > _MOST_VALUES or old.kind == TURN:
            continue
        outdated = [
            turn.id
            for turn in writer.holding(spaces, sorted(gone), _MOST_MESSAGES)
            if _states(wording.subject(turn.content), gone, kept, come)
        ]
        writer.link(entry.id, OUTDATES, outdated)


def _states(said: set[str], gone: set[str], kept: set[str], come: set[str]) -> bool:
    """It has most of the old value and some of the subject, and not the new value."""
    has_old, has_new = 2 * len(said & gone) > len(gone), 2 * len(said & come) > len(come)
    return has_old and not has_new and 3 * len(said & kept) >= len(kept)
