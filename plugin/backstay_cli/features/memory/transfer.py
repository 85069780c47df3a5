"""Export and import of memory. An export is JSON lines, oldest first, so an entry mostly follows those it links to."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from backstay import BackstayError, Client
from backstay.common import catalog
from backstay.common.arguments import validate
from backstay.common.catalog import Json
from backstay.common.errors import Code
from backstay.common.files import decode
from backstay.features.memory.history import hermes_database

from . import four_layers, history

_BATCH_ENTRIES, _BATCH_CHARS = 500, 4_000_000
_LINKS = ("cites", "replaces", "outdates")


def exported(client: Client) -> Iterator[Json]:
    after = 0
    while page := client.send("memory_list", {"export": True, "limit": 200, "after": after})["results"]:
        yield from ({name: value for name, value in entry.items() if value} for entry in page)
        after = page[-1]["id"]


def import_from(client: Client, source: str, *, learn: bool, dry_run: bool) -> Json:
    usual = {"hermes": hermes_database, "codex": history.codex_database, "tdai": four_layers.usual_folder}
    path = usual[source]() if source in usual else Path(source).expanduser()
    options = {"learn": learn, "dry_run": dry_run}
    if source == "-":
        return _restore(client, _parsed(source, sys.stdin.buffer.read()), options)
    if source == "tdai" or path.is_dir() or (path.name == four_layers.DATABASE and path.exists()):
        entries = four_layers.read_store(path.parent if path.name == four_layers.DATABASE else path)
        return _restore(client, _beside_own_persona(client, entries), options | {"skip_forgotten": True})
    if source in usual or _is_database(path):
        return _restore(client, history.read_history(path), options | {"skip_forgotten": True})
    return _restore(client, _parsed(source, path.read_bytes()), options)


def _beside_own_persona(client: Client, entries: list[Json]) -> list[Json]:
    """A persona that the user has written here stays theirs, and the imported one becomes a plain memory."""
    personas = client.call("memory_list", {"kind": "persona"})["results"]
    sources = {persona["source"] for persona in personas} - {"learned"}
    if not sources or four_layers.SOURCE in sources:
        return entries
    return [each | {"kind": "memory", "tags": ["persona"]} if each["kind"] == "persona" else each for each in entries]


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _parsed(name: str, data: bytes) -> list[Json]:
    """All lines are checked before any is sent."""
    entries: list[Json] = []
    tool = catalog.find("memory_restore")
    for number, line in enumerate(re.split(r"\r\n?|\n", decode(data)), 1):
        if not line.strip():
            continue
        try:
            entries += validate(tool, {"entries": [json.loads(line)]})["entries"]
        except (ValueError, RecursionError, BackstayError) as error:
            advice = "Nothing was imported. Each line must be a JSON object, as `backstay memory export` writes them."
            raise BackstayError(
                Code.INVALID_ARGUMENT, f"Line {number} of {name}: {str(error).rstrip('.')}. {advice}"
            ) from None
    return entries


def _restore(client: Client, entries: Iterable[Json], options: Json) -> Json:
    new_ids: dict[int, int] = {}
    batch: list[Json] = []
    counts = Counter(stored=0, skipped=0)

    def relinked(entry: Json) -> Json:
        return entry | {
            name: [new_ids[old] for old in entry[name] if new_ids.get(old)] for name in _LINKS if name in entry
        }

    def send() -> None:
        try:
            reply = client.send("memory_restore", options | {"entries": batch})
        except BackstayError as error:
            done = f"{counts.total()} entries were imported before that; importing again skips them."
            raise BackstayError(error.code, f"{error.message} {done}") from None
        counts.update(stored=reply["stored"], skipped=reply["skipped"])
        new_ids.update((entry["id"], new) for entry, new in zip(batch, reply["ids"], strict=True) if "id" in entry)
        batch.clear()

    chars = 0
    again: list[Json] = []
    for entry in entries:
        linked = {old for name in _LINKS for old in entry.get(name, ())}
        awaits_ids = linked and any(sent.get("id") in linked for sent in batch)
        if batch and (awaits_ids or len(batch) >= _BATCH_ENTRIES or chars > _BATCH_CHARS):
            send()
            chars = 0
        batch.append(relinked(entry))
        if "id" in entry and max(linked, default=0) > entry["id"]:
            again.append(entry)
        chars += len(entry["content"])
    if batch:
        send()
    # These were made to replace entries that came after them. A repeat adds only its links.
    for entry in again:
        client.send("memory_restore", options | {"entries": [relinked(entry)]})
    return dict(counts)
