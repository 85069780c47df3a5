"""Entries as callers see them: the fields of the message `Memory`."""

from collections.abc import Iterable

from backstay.common.catalog import Json
from backstay.common.words import excerpt

from .entry import TEAM, Entry, Viewer

_RESULT_CHARS = 4000


def exported(entry: Entry) -> Json:
    always = ("id", "content", "kind", "scope", "source", "time")
    if_set = ("project", "session_id", "role", "name", "topic", "tags", "hashes", "superseded", "cites", "replaces")
    return {name: getattr(entry, name) for name in always} | {n: getattr(entry, n) for n in if_set if getattr(entry, n)}


def whole(entry: Entry, viewer: Viewer) -> Json:
    view = exported(entry) | {"files": dict.fromkeys(entry.hashes, "unchecked")}
    if entry.project in viewer.projects:
        del view["project"]
    else:
        # The caller's file of the same name is another file.
        view.pop("hashes", None)
    marks = {"name": entry.scope == TEAM and entry.author, "stale": entry.stale, "by_context": entry.by_context}
    return view | {name: mark for name, mark in marks.items() if mark}


def _shortened(view: Json, query: str) -> Json:
    content = excerpt(view["content"], query, _RESULT_CHARS)
    return view if content == view["content"] else view | {"content": content, "truncated": True}


def results(found: Iterable[Entry], viewer: Viewer, query: str = "") -> list[Json]:
    return [_shortened(whole(entry, viewer), query) for entry in found]
