"""Reads other systems' stores: Hermes's `state.db`, and the database of the Hermes Codex plugin."""

import contextlib
import functools
import json
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..common.catalog import Json
from ..common.errors import BackstayError, Code
from ..common.hermes import hermes_home
from ..common.words import keywords
from ..project import Project, project_at
from . import switch
from .conversation import prepared, timestamp
from .settings import MemoryClientSettings
from .transcripts import HERMES_SUMMARIES, messages_in, text_of

# How Hermes stores a message that has several parts.
_PARTS = "\0json:"
_SPOKEN = "messages.role IN ('user', 'assistant') AND length(CAST(messages.content AS BLOB)) > 0"
_CODEX_ROLES = {"prompt": "user", "assistant": "assistant"}
_MOST_WORDS = 20


def hermes_database() -> Path:
    return hermes_home() / "state.db"


def codex_database() -> Path:
    data = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "plugins/data"
    found = os.environ.get("HERMES_CODEX_DB") or next(data.glob("*/hermes-codex-plugin.sqlite3"), None)
    return Path(found or Path.home() / ".hermes-codex-plugin/memory.sqlite3").expanduser()


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    if not path.is_file():
        raise BackstayError(Code.NOT_FOUND, f"There is no database at {path}. Give its path.")
    try:
        with contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda data: data.decode(errors="replace")
            yield database
    except sqlite3.Error as error:
        advice = "Give Hermes's state.db or the Codex plugin's database."
        raise BackstayError(Code.FAILED_PRECONDITION, f"Cannot read {path}: {error}. {advice}") from None


def _hermes_message(row: Any, chars: int) -> Json:
    """`content` is what was said; `api_content` also holds what was recalled."""
    content = row["content"]
    with contextlib.suppress(ValueError):
        content = json.loads(content.removeprefix(_PARTS)) if str(content).startswith(_PARTS) else content
    text = "" if text_of(content).startswith(HERMES_SUMMARIES) else prepared(text_of(content), chars)
    said = {"role": row["role"], "content": text, "time": timestamp(row["timestamp"])}
    return said | {"source": "hermes", "session_id": row["session_id"]}


def _excerpts(rows: Any) -> list[Json]:
    found = [{"id": f"hermes:{row['id']}"} | _hermes_message(row, 20_000) for row in rows]
    return [message for message in found if message["content"]]


def search_hermes(query: str, limit: int, but_session: str = "") -> list[Json]:
    """By Hermes's own index. Nothing if this machine has no Hermes."""
    if not hermes_database().is_file() or not (words := keywords(query)[:_MOST_WORDS]):
        return []
    spoken = f"{_SPOKEN} AND messages.session_id != ?"
    joined = "messages_fts JOIN messages ON messages.id = messages_fts.rowid"
    with _opened(hermes_database()) as database:
        # A word holds no quote. Its start stands in for its stem.
        match = " OR ".join(f'"{word[: max(5, len(word) - 3)]}"{"*" * (len(word) > 3)}' for word in words)
        ranked = f"SELECT messages.* FROM {joined} WHERE messages_fts MATCH ? AND {spoken} ORDER BY rank LIMIT ?"
        rows = database.execute(ranked, (match, but_session, limit)).fetchall()
        if not rows and not query.isascii():  # That index does not split Chinese or Japanese.
            held = " + ".join(["(instr(content, ?) > 0)"] * len(words))
            scanned = f"SELECT *, {held} AS held FROM messages WHERE held AND {spoken} ORDER BY held DESC LIMIT ?"
            rows = database.execute(scanned, (*words, but_session, limit)).fetchall()
        return _excerpts(rows)


def around_in_hermes(message_id: int) -> list[Json]:
    same = f"SELECT * FROM messages WHERE {_SPOKEN} AND session_id = (SELECT session_id FROM messages WHERE id = ?1)"
    with _opened(hermes_database()) as database:
        before = database.execute(f"{same} AND id < ?1 ORDER BY id DESC LIMIT 3", (message_id,)).fetchall()
        after = database.execute(f"{same} AND id >= ?1 ORDER BY id LIMIT 4", (message_id,)).fetchall()
        return _excerpts(before[::-1] + after)


def read_history(path: Path) -> Iterator[Json]:
    """The entries of either database, for `memory_restore`. Projects whose capture is turned off give no turns."""
    chars = MemoryClientSettings.load().capture_chars

    @functools.cache
    def place(folder: str) -> tuple[Project | None, bool]:
        project = project_at(Path(folder)) if folder else None
        return project, project is None or not switch.is_turned_off(project)

    with _opened(path) as database:
        is_hermes = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'messages'").fetchone()
        for folder, entry in (_of_hermes if is_hermes else _of_codex)(database, chars):
            project, captures = place(folder)
            if entry["content"] and (captures or entry["kind"] != "turn"):
                scope = entry.get("scope", "project") if project else "user"
                yield entry | {"scope": scope} | ({"project": project.keys[0]} if project else {})


def _of_hermes(database: sqlite3.Connection, chars: int) -> Iterator[tuple[str, Json]]:
    sessions = [dict(row) for row in database.execute("SELECT * FROM sessions")]
    folders = {session["id"]: session.get("git_repo_root") or session.get("cwd") or "" for session in sessions}
    for row in database.execute(f"SELECT * FROM messages WHERE {_SPOKEN} ORDER BY id"):
        # A message that is neither active nor compacted was taken back.
        if dict(row).get("active", 1) or dict(row).get("compacted"):
            yield folders.get(row["session_id"], ""), _hermes_message(row, chars) | {"kind": "turn"}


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
