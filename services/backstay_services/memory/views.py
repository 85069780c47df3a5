"""Entries as callers see them: the fields of the message `Memory`."""

from collections.abc import Iterable

from backstay.common.catalog import Json
from backstay.common.words import excerpt

from .entry import SHARED, Entry, Viewer

_RESULT_CHARS = 4000
_PREVIEW_CHARS = 300
# Only an export has these.
_INTERNAL = ("outdates", "cues")


def exported(entry: Entry) -> Json:
    always = ("id", "content", "kind", "scope", "source", "time")
    if_set = ("project", "session_id", "role", "name", "topic", "tags", "hashes", "superseded", "cites", "replaces")
    given = [name for name in (*if_set, "expires", *_INTERNAL) if getattr(entry, name)]
    return {name: getattr(entry, name) for name in (*always, *given)}


def whole(entry: Entry, viewer: Viewer) -> Json:
    view = {name: value for name, value in exported(entry).items() if name not in _INTERNAL}
    view["files"] = dict.fromkeys(entry.hashes, "unchecked")
    if entry.project in viewer.projects:
        del view["project"]
    else:
        # The caller's file of the same name is another file.
        view.pop("hashes", None)
    marks = {name: getattr(entry, name) for name in ("stale", "by_context", "by_meaning")}
    if entry.scope in SHARED:
        marks["name"] = entry.author
    return view | {name: mark for name, mark in marks.items() if mark}


def previews(found: Iterable[Entry], viewer: Viewer) -> list[Json]:
    return [_shortened(whole(entry, viewer), "", _PREVIEW_CHARS) for entry in found]


def _shortened(view: Json, query: str, chars: int = _RESULT_CHARS) -> Json:
    content = excerpt(view["content"], query, chars)
    return view if content == view["content"] else view | {"content": content, "truncated": True}


def results(found: Iterable[Entry], viewer: Viewer, query: str = "") -> list[Json]:
    return [_shortened(whole(entry, viewer), query) for entry in found]
