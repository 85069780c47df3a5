"""The client's part of the memory and vault tools: it adds the project and its files, and checks what comes back."""

import contextlib
from pathlib import Path
from typing import cast

from ...common import api
from ...common.errors import BackstayError, Code
from ...common.redaction import redact
from ...common.signature import Arguments, Reply, Signature
from ...core.caller import Caller, LocalTool
from ...sync.project import folder_at, project_at
from . import files, spool, switch
from . import recall as recalling
from .settings import MemoryClientSettings
from .skill import write_skill

_DRAIN_SECONDS = 10
_PAGE = 200
_VAULT_MARKS = ("vault-manifest.json", ".obsidian")
# The stack refuses a longer text at once, so no time is spent on it here.
_SCANNED_CHARS = 1_000_000


def _in_project(client: Caller, tool: Signature[Arguments, Reply], arguments: Arguments) -> Reply:
    """For any tool that has `projects`. Most have a `cwd` to find them by."""
    given = dict(arguments)
    project = project_at(folder_at(client.cwd, str(given.pop("cwd", ""))))
    # What waits in the spool belongs in the answer.
    spool.drain(client, _DRAIN_SECONDS)
    return files.checked(tool.send(client, cast(Arguments, given | {"projects": project.keys})), project.root)


def _of_project(tool: Signature[Arguments, Reply]) -> tuple[str, LocalTool]:
    return tool.name, lambda client, arguments: _in_project(client, tool, arguments)


def _hashes(folder: Path, text: str, named: list[str]) -> dict[str, str]:
    root = project_at(folder).root
    return files.mentioned(root, folder, text[:_SCANNED_CHARS]) | files.hashes_of(root, folder, named)


def _redacted(text: str) -> str:
    """The stack redacts too, but a secret should not even travel."""
    return redact(text) if len(text) <= _SCANNED_CHARS else text


def remember(client: Caller, arguments: api.RememberRequest) -> api.MemorySaved:
    folder, named = folder_at(client.cwd, arguments.get("cwd", "")), arguments.pop("files", [])
    root = project_at(folder).root
    if missing := [name for name in named if not files.hashes_of(root, folder, [name])]:
        message = f"{missing[0][:200]!r} is not a file in {root}. Correct it, or leave it out of `files`."
        raise BackstayError(Code.NOT_FOUND, message)
    arguments["content"] = _redacted(arguments["content"])
    arguments["hashes"] = _hashes(folder, arguments["content"], named)
    return _in_project(client, api.REMEMBER, arguments)


def edit(client: Caller, arguments: api.MemoryEditRequest) -> api.MemorySaved:
    if "content" in arguments:
        arguments["content"] = _redacted(arguments["content"])
    if arguments.get("content") or arguments.get("confirm"):
        folder = folder_at(client.cwd, arguments.get("cwd", ""))
        root, known = project_at(folder).root, api.MEMORY_SHOW.send(client, {"id": arguments["id"]})["entry"]
        still_there = files.hashes_of(root, root, known.get("files", {}))
        arguments["hashes"] = still_there | _hashes(folder, arguments.get("content", ""), [])
    return _in_project(client, api.MEMORY_EDIT, arguments)


def list_entries(client: Caller, arguments: api.MemoryListRequest) -> api.MemoryResults:
    if not arguments.get("stale") or arguments.get("export"):
        return _in_project(client, api.MEMORY_LIST, arguments)
    # The stack gives every entry that has files, as it cannot see them.
    stale: list[api.Memory] = []
    wanted, page = min(arguments["limit"], _PAGE), arguments | {"limit": _PAGE}
    while len(stale) < wanted and (found := _in_project(client, api.MEMORY_LIST, page)["results"]):
        stale += [each for each in found if each.get("stale") or "unchecked" in each.get("files", {}).values()]
        page["after"] = found[-1]["id"]
    return {"results": stale[:wanted]}


def remember_summary(client: Caller, arguments: api.RememberSummaryRequest) -> api.MemorySaved:
    text = " ".join([arguments["goal"], arguments.get("outcome", ""), *arguments.get("decisions", [])])
    folder = folder_at(client.cwd, arguments.get("cwd", ""))
    arguments["hashes"] = _hashes(folder, text, arguments.get("files_touched", []))
    return _in_project(client, api.HERMES_CODEX_REMEMBER_SUMMARY, arguments)


def capture(client: Caller, arguments: api.CaptureRequest) -> api.MemoryStored:
    for message in arguments["messages"]:
        message["content"] = _redacted(message["content"])
    text = " ".join(message["content"] for message in arguments["messages"])
    arguments["hashes"] = _hashes(folder_at(client.cwd, arguments.get("cwd", "")), text, [])
    return _in_project(client, api.TDAI_CAPTURE, arguments)


def recall(client: Caller, arguments: api.RecallRequest) -> api.RecallAnswer:
    with contextlib.suppress(BackstayError):  # Hermes's history can answer without the stack.
        spool.drain(client, _DRAIN_SECONDS)
    return recalling.recall(client, arguments["query"])


def status(client: Caller, arguments: api.MemoryPlace) -> api.MemoryStatus:
    project = project_at(folder_at(client.cwd, arguments.get("cwd", "")))
    reply = _in_project(client, api.TDAI_STATUS, arguments)
    reply["capture"], reply["share"] = switch.captures(project), switch.shares(project)
    return reply | {"spooled": len(spool.waiting()), "dropped": spool.dropped()}


def _vault(cwd: Path) -> Path:
    chosen = MemoryClientSettings.load().vault
    marked = (folder for folder in (cwd, *cwd.parents) if any((folder / mark).exists() for mark in _VAULT_MARKS))
    folder = folder_at(cwd, chosen) if chosen else next(marked, None)
    if folder is None or not folder.is_dir():
        cause = f"HERMES_VAULT_DIR is {chosen}, which is not a folder" if chosen else "There is no vault here"
        raise BackstayError(Code.FAILED_PRECONDITION, f"{cause}. Set HERMES_VAULT_DIR to your folder of notes.")
    return folder


def _of_vault(tool: Signature[Arguments, Reply]) -> tuple[str, LocalTool]:
    return tool.name, lambda client, arguments: tool.send(client, arguments | {"vault": str(_vault(client.cwd))})


TOOLS = dict(
    [
        api.REMEMBER.answered_by(remember),
        api.RECALL.answered_by(recall),
        api.HERMES_CODEX_REMEMBER_SUMMARY.answered_by(remember_summary),
        api.HERMES_CODEX_WRITE_SKILL.answered_by(write_skill),
        api.TDAI_CAPTURE.answered_by(capture),
        api.TDAI_STATUS.answered_by(status),
        _of_project(api.HERMES_CODEX_SEARCH),
        _of_project(api.HERMES_CODEX_SEARCH_CHATS),
        _of_project(api.HERMES_CODEX_PROPOSE_SKILL),
        api.MEMORY_EDIT.answered_by(edit),
        api.MEMORY_LIST.answered_by(list_entries),
        _of_project(api.MEMORY_SHOW),
        _of_project(api.MEMORY_BRIEF),
        _of_project(api.MEMORY_REMIND),
        _of_project(api.MEMORY_OBSERVE),
        _of_project(api.TDAI_CONVERSATIONS),
        _of_project(api.TDAI_SEARCH),
        _of_project(api.TDAI_RECALL),
        _of_project(api.TDAI_SCENARIOS),
        _of_project(api.TDAI_READ_SCENARIO),
        _of_vault(api.VAULT_SEARCH),
        _of_vault(api.VAULT_GET),
        _of_vault(api.VAULT_MULTI_GET),
        _of_vault(api.VAULT_REINDEX),
        _of_vault(api.VAULT_STATUS),
        _of_vault(api.VAULT_STANDUP),
    ]
)
