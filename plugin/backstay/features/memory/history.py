"""Searches Hermes's own history, its `state.db`."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...common.catalog import Json
from ...common.errors import BackstayError, Code
from ...common.hermes import HERMES_SUMMARIES, hermes_home
from ...common.words import keywords
from ...core.messages import text_of
from .conversation import prepared, timestamp

# How Hermes stores a message that has several parts.
_PARTS = "\0json:"
SPOKEN = "messages.role IN ('user', 'assistant') AND length(CAST(messages.content AS BLOB)) > 0"
_MOST_WORDS = 20


def hermes_database() -> Path:
    return hermes_home() / "state.db"


@contextlib.contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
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


def hermes_message(row: Any, chars: int) -> Json:
    """`content` is what was said; `api_content` also holds what was recalled."""
    content = row["content"]
    with contextlib.suppress(ValueError):
        content = json.loads(content.removeprefix(_PARTS)) if str(content).startswith(_PARTS) else content
    text = "" if text_of(content).startswith(HERMES_SUMMARIES) else prepared(text_of(content), chars)
    said = {"role": row["role"], "content": text, "time": timestamp(row["timestamp"])}
    return said | {"source": "hermes", "session_id": row["session_id"]}


def _excerpts(rows: Any) -> list[Json]:
    found = [{"id": f"hermes:{row['id']}"} | hermes_message(row, 20_000) for row in rows]
    return [message for message in found if message["content"]]


def search_hermes(query: str, limit: int, but_session: str = "") -> list[Json]:
    """By Hermes's own index. Nothing if this machine has no Hermes."""
    if not hermes_database().is_file() or not (words := keywords(query)[:_MOST_WORDS]):
        return []
    spoken = f"{SPOKEN} AND messages.session_id != ?"
    joined = "messages_fts JOIN messages ON messages.id = messages_fts.rowid"
    with opened(hermes_database()) as database:
        # A word holds no quote. Its start stands in for its stem.
        match = " OR ".join(f'"{word[: max(5, len(word) - 3)]}"*' if len(word) > 3 else f'"{word}"' for word in words)
        ranked = f"SELECT messages.* FROM {joined} WHERE messages_fts MATCH ? AND {spoken} ORDER BY rank LIMIT ?"
        rows = database.execute(ranked, (match, but_session, limit)).fetchall()
        if not rows and not query.isascii():  # That index does not split Chinese or Japanese.
            held = " + ".join(["(instr(content, ?) > 0)"] * len(words))
            scanned = f"SELECT *, {held} AS held FROM messages WHERE held AND {spoken} ORDER BY held DESC LIMIT ?"
            rows = database.execute(scanned, (*words, but_session, limit)).fetchall()
        return _excerpts(rows)


def around_in_hermes(message_id: int) -> list[Json]:
    same = f"SELECT * FROM messages WHERE {SPOKEN} AND session_id = (SELECT session_id FROM messages WHERE id = ?1)"
    with opened(hermes_database()) as database:
        before = database.execute(f"{same} AND id < ?1 ORDER BY id DESC LIMIT 3", (message_id,)).fetchall()
        after = database.execute(f"{same} AND id >= ?1 ORDER BY id LIMIT 4", (message_id,)).fetchall()
        return _excerpts(before[::-1] + after)
