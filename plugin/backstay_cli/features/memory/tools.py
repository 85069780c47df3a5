"""The nine `cross_memory_` tools."""

import functools
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from backstay.common import api, disk
from backstay.common.errors import BackstayError, Code
from backstay.common.files import with_line_feeds
from backstay.common.hermes import hermes_home
from backstay.common.redaction import redact
from backstay.common.signature import Arguments, Reply
from backstay.common.words import comparable, excerpt, keywords, words
from backstay.core.caller import Caller, LocalTool
from backstay.features.memory.settings import CrossMemorySettings
from backstay.sync.project import folder_at, main_checkout, project_at

from .cross.claude import INDEX_LINES, ClaudeFolder, Fact, namesakes, slug
from .cross.hermes import FILES, HermesFile, size, topic
from .cross.sync import Sync

_LONGEST_FACT = 200_000
_RESULT_CHARS = 1000
_MOST_RESULTS = 50


class _Places:
    """Where a call's files are: as its arguments say, else the settings, else the hosts' own rules."""

    def __init__(self, cwd: Path, arguments: Mapping[str, Any]) -> None:
        settings, at = CrossMemorySettings.load(), functools.partial(folder_at, cwd)
        claude_home = at(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")
        chosen = at(arguments["claude_dir"]) if arguments.get("claude_dir") else None
        root = main_checkout(project_at(at(arguments.get("cwd") or settings.cwd)).root)
        self.projects = at(settings.claude_dir or str(claude_home / "projects"))
        if chosen and (chosen.name == "projects" or (chosen / slug(root)).is_dir()):
            self.projects, chosen = chosen, None
        self.claude = ClaudeFolder(chosen) if chosen else ClaudeFolder(self.projects / slug(root) / "memory", root)
        self.global_claude = at(settings.global_claude or str(claude_home / "CLAUDE.md"))
        self.hermes_dir = at(arguments.get("hermes_dir") or settings.hermes_dir or str(hermes_home() / "memories"))
        self.hermes = {name: HermesFile(self.hermes_dir / name) for name in FILES}


def _tool(work: Callable[[_Places, Arguments], Reply]) -> Callable[[Caller, Arguments], Reply]:
    def run(client: Caller, arguments: Arguments) -> Reply:
        try:
            return work(_Places(client.cwd, arguments), arguments)
        except OSError as error:
            message = f"Cannot use {error.filename}: {error.strerror}. Check that path and its permissions."
            raise BackstayError(Code.FAILED_PRECONDITION, message) from None

    return run


def _body(given: str) -> str:
    if not 0 < len(text := given.strip()) <= _LONGEST_FACT:
        raise BackstayError(Code.INVALID_ARGUMENT, f"`body` must have 1 to {_LONGEST_FACT:,} characters.")
    return redact(with_line_feeds(text))


def _entry(store: str, path: Path, name: str, body: str) -> api.CrossEntriesEntry:
    return {"store": store, "path": str(path), "name": name, "body": body}


def _hermes_entries(places: _Places) -> list[api.CrossEntriesEntry]:
    return [_entry("hermes", file.path, topic(e), e) for file in places.hermes.values() for e in file.entries()]


def _described(fact: Fact, indexed: set[str]) -> api.ClaudeFact:
    return {"name": fact.name, "description": fact.description, "type": fact.type, "indexed": fact.name in indexed}


@_tool
def status(places: _Places, arguments: api.CrossPlaces) -> api.CrossStatus:
    files: list[api.CrossStatusFile] = [
        {"file": name, "entries": len(file.entries()), "characters": size(file.entries()), "limit": file.limit()}
        for name, file in places.hermes.items()
    ]
    reply: api.CrossStatus = {"hermes_dir": str(places.hermes_dir), "hermes_files": files}
    reply |= {"claude_dir": str(places.claude.path), "claude_facts": len(places.claude.facts())}
    shared_with = namesakes(places.claude.root) if places.claude.root else []
    if shared_with:
        reply["note"] = f"Claude Code uses the same folder for {shared_with[0]}."
    return reply


@_tool
def search(places: _Places, arguments: api.CrossQuery) -> api.CrossEntries:
    if not (query := arguments["query"]).strip():
        raise BackstayError(Code.INVALID_ARGUMENT, "`query` is empty; give a few words.")
    only_one = arguments.get("cwd") or not places.claude.root
    folders = [places.claude] if only_one else list(map(ClaudeFolder, sorted(places.projects.glob("*/memory"))))
    texts = [(entry, entry["body"]) for entry in _hermes_entries(places)]
    texts += [
        (
            _entry("claude", folder.path / f"{fact.name}.md", fact.name, fact.body),
            f"{fact.name} {fact.description} {fact.body}",
        )
        for folder in folders
        for fact in folder.facts()
    ]
    texts += [(_entry("claude", places.global_claude, "", p), p) for p in disk.read(places.global_claude).split("\n\n")]
    wanted = keywords(query)[:100]

    def score(text: str) -> tuple[int, int]:
        """How many of the words it has, then how often. A longer word also counts as the start of one."""
        held = words(text)
        counts = [sum(each == word or (len(word) > 3 and each.startswith(word)) for each in held) for word in wanted]
        return sum(map(bool, counts)), sum(counts)

    scored = sorted(((score(text), entry) for entry, text in texts), key=lambda pair: pair[0], reverse=True)
    limit = min(arguments.get("limit") or CrossMemorySettings.load().search_limit, _MOST_RESULTS)
    best = [entry for (matches, _), entry in scored[:limit] if matches]
    return {"results": [entry | {"body": excerpt(entry["body"], query, _RESULT_CHARS)} for entry in best]}


@_tool
def claude_list(places: _Places, arguments: api.ClaudePlace) -> api.ClaudeFacts:
    indexed = places.claude.indexed()
    return {"results": [_described(fact, indexed) for fact in places.claude.facts()]}


@_tool
def claude_read(places: _Places, arguments: api.ClaudeReadRequest) -> api.ClaudeFact:
    fact = places.claude.fact(arguments["name"])
    return _described(fact, places.claude.indexed()) | {"body": fact.body}


@_tool
def claude_write(places: _Places, arguments: api.ClaudeWriteRequest) -> api.CrossChange:
    fact = Fact(
        redact(arguments["name"]), redact(arguments.get("description", "")), arguments["type"], _body(arguments["body"])
    )
    with places.claude.locked():
        changed = places.claude.save(fact)
    reply: api.CrossChange = {"path": str(places.claude.file(fact.name)), "changed": changed}
    if len(places.claude.index()) > INDEX_LINES:
        reply["note"] = (
            f"Claude Code reads only {INDEX_LINES} lines of its index, which is now longer. Forget some facts."
        )
    return reply


@_tool
def hermes_list(places: _Places, arguments: api.HermesPlace) -> api.CrossEntries:
    return {"results": _hermes_entries(places)}


@_tool
def hermes_add(places: _Places, arguments: api.HermesAddRequest) -> api.CrossChange:
    file, body = places.hermes[arguments["file"]], _body(arguments["body"])
    tags = " ".join(redact(", ".join(arguments.get("tags", []))).split())
    entry = f"{body} [tags: {tags}]" if tags else body
    with file.locked():
        entries = file.entries()
        if changed := comparable(body) not in {comparable(each.partition(" [tags: ")[0]) for each in entries}:
            if refusal := file.refusal(entries, entry):
                raise BackstayError(Code.TOO_LARGE if "§" not in refusal else Code.INVALID_ARGUMENT, refusal)
            file.save([*entries, entry])
    return {"path": str(file.path), "changed": changed}


@_tool
def sync(places: _Places, arguments: api.CrossSyncRequest) -> api.CrossSync:
    if not arguments.get("dry_run") and not arguments.get("confirm"):
        raise BackstayError(
            Code.INVALID_ARGUMENT, "Pass `dry_run` to see what would be copied, or `confirm` to copy it."
        )
    return Sync(places.hermes["MEMORY.md"], places.claude).run(bool(arguments.get("dry_run")))


@_tool
def forget(places: _Places, arguments: api.CrossForgetRequest) -> api.CrossChange:
    name = arguments["name"].strip()
    if arguments["store"] == "claude":
        with places.claude.locked():
            places.claude.delete(name)
        return {"path": str(places.claude.file(name)), "changed": True}
    held = [(f, e) for key, f in places.hermes.items() if arguments.get("file", key) == key for e in f.entries()]
    found = [(file, entry) for file, entry in held if comparable(entry) == comparable(name)]
    found = found or [(file, entry) for file, entry in held if topic(entry) == topic(name)]
    found = found or [(file, entry) for file, entry in held if name and topic(entry).startswith(topic(name))]
    if not found:
        raise BackstayError(Code.NOT_FOUND, f"No entry starts with {name[:80]!r}; cross_memory_hermes_list shows them.")
    if len(set(found)) > 1:
        message = f"{len(found)} entries start with {name[:80]!r}. Give more of one, or all of it, and its `file`."
        raise BackstayError(Code.CONFLICT, message)
    file, entry = found[0]
    if not arguments.get("confirm"):
        raise BackstayError(
            Code.INVALID_ARGUMENT, f"Pass `confirm` to delete this from {file.path.name}: {entry[:200]}"
        )
    with file.locked():
        file.save([each for each in file.entries() if each != entry])
    return {"path": str(file.path), "changed": True}


TOOLS: dict[str, LocalTool] = dict(
    [
        api.CROSS_MEMORY_CLAUDE_LIST.answered_by(claude_list),
        api.CROSS_MEMORY_CLAUDE_READ.answered_by(claude_read),
        api.CROSS_MEMORY_CLAUDE_WRITE.answered_by(claude_write),
        api.CROSS_MEMORY_FORGET.answered_by(forget),
        api.CROSS_MEMORY_HERMES_ADD.answered_by(hermes_add),
        api.CROSS_MEMORY_HERMES_LIST.answered_by(hermes_list),
        api.CROSS_MEMORY_SEARCH.answered_by(search),
        api.CROSS_MEMORY_STATUS.answered_by(status),
        api.CROSS_MEMORY_SYNC.answered_by(sync),
    ]
)
