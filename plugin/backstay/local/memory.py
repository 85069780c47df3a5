"""The client's part of the memory and vault tools: it adds the project and its files, and checks what comes back."""

import contextlib
import functools
from typing import TYPE_CHECKING

from ..common.catalog import Json
from ..common.errors import BackstayError, Code
from ..common.redaction import redact
from ..memory import files, spool, switch
from ..memory import recall as recalling
from ..memory.settings import MemoryClientSettings
from ..project import folder_at, project_at

if TYPE_CHECKING:
    from ..client import Client

_DRAIN_SECONDS = 10
_VAULT_MARKS = ("vault-manifest.json", ".obsidian")
# The stack refuses a longer text at once, so no time is spent on it here.
_SCANNED_CHARS = 1_000_000


def _in_project(tool: str, client: "Client", arguments: Json) -> Json:
    project = project_at(folder_at(client.cwd, arguments.pop("cwd", "")))
    # What waits in the spool belongs in the answer.
    spool.drain(client, _DRAIN_SECONDS)
    return files.checked(client.send(tool, arguments | {"projects": project.keys}), project.root)


def _about_files(tool: str, client: "Client", arguments: Json, text: str, named: list[str]) -> Json:
    folder = folder_at(client.cwd, arguments.get("cwd", ""))
    root = project_at(folder).root
    hashes = files.mentioned(root, folder, text[:_SCANNED_CHARS]) | files.hashes_of(root, folder, named)
    return _in_project(tool, client, arguments | {"hashes": hashes})


def _redacted(text: str) -> str:
    """The stack redacts too, but a secret should not even travel."""
    return redact(text) if len(text) <= _SCANNED_CHARS else text


def remember(client: "Client", arguments: Json) -> Json:
    folder, named = folder_at(client.cwd, arguments.get("cwd", "")), arguments.pop("files", [])
    root = project_at(folder).root
    if missing := [name for name in named if not files.hashes_of(root, folder, [name])]:
        message = f"{missing[0][:200]!r} is not a file in {root}. Correct it, or leave it out of `files`."
        raise BackstayError(Code.NOT_FOUND, message)
    content = _redacted(arguments["content"])
    return _about_files("remember", client, arguments | {"content": content}, content, named)


def remember_summary(client: "Client", arguments: Json) -> Json:
    text = " ".join([arguments["goal"], arguments.get("outcome", ""), *arguments.get("decisions", [])])
    return _about_files("hermes_codex_remember_summary", client, arguments, text, arguments.get("files_touched", []))


def capture(client: "Client", arguments: Json) -> Json:
    messages = [message | {"content": _redacted(message["content"])} for message in arguments["messages"]]
    text = " ".join(message["content"] for message in messages)
    return _about_files("tdai_capture", client, arguments | {"messages": messages}, text, [])


def recall(client: "Client", arguments: Json) -> Json:
    with contextlib.suppress(BackstayError):  # Hermes's history can answer without the stack.
        spool.drain(client, _DRAIN_SECONDS)
    return recalling.recall(client, arguments["query"])


def status(client: "Client", arguments: Json) -> Json:
    project = project_at(folder_at(client.cwd, arguments.get("cwd", "")))
    reply = _in_project("tdai_status", client, arguments)
    return reply | {"capture": switch.captures(project), "spooled": len(spool.waiting()), "dropped": spool.dropped()}


def _in_vault(tool: str, client: "Client", arguments: Json) -> Json:
    chosen, above = MemoryClientSettings.load().vault, (client.cwd, *client.cwd.parents)
    marked = (folder for folder in above if any((folder / mark).exists() for mark in _VAULT_MARKS))
    folder = folder_at(client.cwd, chosen) if chosen else next(marked, None)
    if folder is None or not folder.is_dir():
        cause = f"HERMES_VAULT_DIR is {chosen}, which is not a folder" if chosen else "There is no vault here"
        raise BackstayError(Code.FAILED_PRECONDITION, f"{cause}. Set HERMES_VAULT_DIR to your folder of notes.")
    return client.send(tool, arguments | {"vault": str(folder)})


search = functools.partial(_in_project, "hermes_codex_search")
search_chats = functools.partial(_in_project, "hermes_codex_search_chats")
search_conversations = functools.partial(_in_project, "tdai_conversations")
search_facts = functools.partial(_in_project, "tdai_search")
recall_layers = functools.partial(_in_project, "tdai_recall")
list_entries = functools.partial(_in_project, "memory_list")
show = functools.partial(_in_project, "memory_show")
brief = functools.partial(_in_project, "memory_brief")
propose_skill = functools.partial(_in_project, "hermes_codex_propose_skill")
list_scenarios = functools.partial(_in_project, "tdai_scenarios")
read_scenario = functools.partial(_in_project, "tdai_read_scenario")

search_vault = functools.partial(_in_vault, "vault_search")
get_note = functools.partial(_in_vault, "vault_get")
get_notes = functools.partial(_in_vault, "vault_multi_get")
reindex_vault = functools.partial(_in_vault, "vault_reindex")
describe_vault = functools.partial(_in_vault, "vault_status")
standup = functools.partial(_in_vault, "vault_standup")
