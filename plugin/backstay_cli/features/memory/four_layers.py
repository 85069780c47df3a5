"""Reads the data folder of the four-layer memory (TencentDB Agent Memory) for an import.

It knows no projects, so everything gets the scope `user`.
"""

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.common.files import decode
from backstay.common.hermes import hermes_home
from backstay.features.memory.conversation import prepared, timestamp
from backstay.features.memory.history import opened
from backstay.features.memory.settings import MemoryClientSettings

SOURCE = "tdai"
DATABASE = "vectors.db"
_META = re.compile(r"(?s)-----META-START-----(.*?)-----META-END-----")
# An index of files that the persona ends with.
_NAVIGATION = re.compile(r"(?s)(?:---\s*)?## \S* ?Scene Navigation.*")


def usual_folder() -> Path:
    return Path(os.environ.get("TDAI_DATA_DIR") or hermes_home() / "tdai/data").expanduser()


def read_store(folder: Path) -> list[Json]:
    chars = MemoryClientSettings.load().capture_chars
    entries = [*_messages_and_facts(folder), *_digests(folder)]
    if not entries and not (folder / DATABASE).exists():
        advice = "Give the four-layer memory's data folder, usually ~/.hermes/tdai/data."
        raise BackstayError(Code.NOT_FOUND, f"{folder} has no {DATABASE}, conversations or persona.md. {advice}")
    cleaned = (
        entry | {"content": prepared(entry["content"], chars), "scope": "user", "source": SOURCE} for entry in entries
    )
    return [entry for entry in cleaned if entry["content"]]


def _messages_and_facts(folder: Path) -> Iterator[Json]:
    """The JSON lines are a log, which still has what was corrected or deleted. They serve only without a database."""
    databases = [
        path for path in (folder / DATABASE, *sorted(folder.glob(f"instances/*/{DATABASE}"))) if path.is_file()
    ]
    for path in databases:
        with opened(path) as database:
            for row in _rows(database, "l0_conversations"):
                said = {"role": row["role"], "content": row["message_text"], "sessionId": row.get("session_id")}
                yield _turn(said | {"timestamp": row.get("timestamp"), "recordedAt": row["recorded_at"]}, path)
            for row in _rows(database, "l1_records"):
                yield _fact(row | {"updatedAt": row["updated_time"] or row["created_time"]}, path)
    if not databases:
        for layer, read in (("conversations", _turn), ("records", _fact)):
            for path in sorted(folder.glob(f"{layer}/*.jsonl")):
                yield from (read(record, path) for record in _lines(path))


def _rows(database: sqlite3.Connection, table: str) -> list[Json]:
    return [dict(row) for row in database.execute(f"SELECT * FROM {table} ORDER BY rowid")]


def _lines(path: Path) -> Iterator[Json]:
    for number, line in enumerate(re.split(r"\r\n?|\n", decode(path.read_bytes())), 1):
        try:
            if line.strip():
                record = json.loads(line)
                if not isinstance(record["content"], str):
                    raise TypeError("`content` is not text")
                yield record
        except (ValueError, TypeError, KeyError, RecursionError):
            message = f"Line {number} of {path} is not a JSON object with `content`. Mend or delete it."
            raise BackstayError(Code.INVALID_ARGUMENT, f"{message} Nothing was imported.") from None


def _time(path: Path, *given: object) -> str:
    """The first that is a time, in milliseconds or as text; else the file's."""
    for value in filter(None, given):
        try:
            return timestamp(
                value / 1000
                if isinstance(value, int | float)
                else datetime.fromisoformat(str(value).strip()).timestamp()
            )
        except (ValueError, OverflowError, OSError):
            continue
    return timestamp(path.stat().st_mtime)


def _turn(record: Json, path: Path) -> Json:
    time = _time(path, record.get("timestamp"), record.get("recordedAt"))
    session = str(record.get("sessionId") or record.get("sessionKey") or "")
    return {
        "kind": "turn",
        "role": str(record.get("role") or "user"),
        "content": record["content"],
        "time": time,
        "session_id": session,
    }


def _fact(record: Json, path: Path) -> Json:
    about = {"topic": str(record.get("scene_name") or "")[:200], "tags": [str(record.get("type") or "episodic")]}
    return {"kind": "fact", "content": record["content"], "time": _time(path, record.get("updatedAt"))} | about


def _digests(folder: Path) -> Iterator[Json]:
    """Each agent's are in a folder of their own under `profiles`; an older store has them at its top."""
    for place in (folder, *sorted(folder.glob("profiles/*"))):
        for path in sorted(place.glob("scene_blocks/*.md")):
            text = decode(path.read_bytes())
            summary = re.search(r"(?m)^summary:(.*)", meta[1]) if (meta := _META.search(text)) else None
            content = "\n".join([summary[1].strip() if summary else "", _META.sub("", text).strip()])
            yield {"kind": "scenario", "topic": path.stem, "content": _unix(content), "time": _time(path)}
        if (path := place / "persona.md").is_file():
            yield {
                "kind": "persona",
                "content": _unix(_NAVIGATION.sub("", decode(path.read_bytes()))),
                "time": _time(path),
            }


def _unix(text: str) -> str:
    return "\n".join(text.splitlines())
