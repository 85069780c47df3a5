"""Reads other systems' stores for an import: Hermes's `state.db`, and the database of the Hermes Codex plugin."""

import functools
import json
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from backstay.common.catalog import Json
from backstay.features.memory import switch
from backstay.features.memory.conversation import prepared
from backstay.features.memory.history import SPOKEN, hermes_message, opened
from backstay.features.memory.settings import MemoryClientSettings
from backstay.hooks.transcripts import messages_in
from backstay.sync.project import Project, project_at

_CODEX_ROLES = {"prompt": "user", "assistant": "assistant"}


def codex_database() -> Path:
    data = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "plugins/data"
    found = os.environ.get("HERMES_CODEX_DB") or next(data.glob("*/hermes-codex-plugin.sqlite3"), None)
    return Path(found or Path.home() / ".hermes-codex-plugin/memory.sqlite3").expanduser()


def read_history(path: Path) -> Iterator[Json]:
    """The entries of either database, for `memory_restore`. Projects whose capture is turned off give no turns."""
    chars = MemoryClientSettings.load().capture_chars

    @functools.cache
    def place(folder: str) -> tuple[Project | None, bool]:
        project = project_at(Path(folder)) if folder else None
        return project, project is None or not switch.is_turned_off(project)

    with opened(path) as database:
        is_hermes = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'messages'").fetchone()
        for folder, entry in (_of_hermes if is_hermes else _of_codex)(database, chars):
            project, captures = place(folder)
            if entry["content"] and (captures or entry["kind"] != "turn"):
                scope = entry.get("scope", "project") if project else "user"
                yield entry | {"scope": scope} | ({"project": project.keys[0]} if project else {})


def _of_hermes(database: sqlite3.Connection, chars: int) -> Iterator[tuple[str, Json]]:
    sessions = [dict(row) for row in database.execute("SELECT * FROM sessions")]
    folders = {session["id"]: session.get("git_repo_root") or session.get("cwd") or "" for session in sessions}
    for row in database.execute(f"SELECT * FROM messages WHERE {SPOKEN} ORDER BY id"):
        # A message that is neither active nor compacted was taken back.
        if dict(row).get("active", 1) or dict(row).get("compacted"):
            yield folders.get(row["session_id"], ""), hermes_message(row, chars) | {"kind": "turn"}


def _of_codex(database: sqlite3.Connection, chars: int) -> Iterator[tuple[str, Json]]:
    for row in database.execute("SELECT * FROM entries ORDER BY id"):
        kind, entry = row["kind"], {"source": "codex", "session_id": row["session_id"], "time": row["created_at"]}
        if kind == "transcript":
            said = list(messages_in(row["content"].encode().splitlines()))
            said = said or [{"role": "transcript", "content": row["content"]}]
        elif kind in _CODEX_ROLES:
            said = [{"role": _CODEX_ROLES[kind], "content": row["content"]}]
        else:
            scope = "user" if row["scope"] in ("global", "user") and kind != "project_rule" else "project"
            lasting = {"kind": kind, "scope": scope, "content": prepared(row["content"], chars), "tags": _tags(row)}
            yield row["cwd"], entry | lasting
            continue
        for message in said:
            turn = {"kind": "turn", "role": message["role"], "content": prepared(message["content"], chars)}
            yield row["cwd"], entry | turn


def _tags(row: sqlite3.Row) -> list[str]:
    try:
        return [str(tag) for tag in json.loads(row["metadata_json"])["tags"]]
    except (ValueError, KeyError, TypeError):
        return []
