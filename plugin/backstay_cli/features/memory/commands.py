"""`backstay memory`, `backstay recall` and `backstay vault`."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from backstay.common import api
from backstay.common.render import harmless
from backstay.features.memory import verbs

from ...output.groups import group
from ...output.options import json_option, open_client


def _lines(memory: Mapping[str, Any]) -> str:
    about = [
        memory.get(name) for name in ("role" if "role" in memory else "kind", "name", "scope", "source", "project")
    ]
    marks = []
    if memory.get("superseded"):
        marks.append("superseded")
    if "expires" in memory:
        marks.append(f"until {memory['expires'][:10]}")
    if "stale" in memory:
        marks.append(f"STALE: {memory['stale']}")
    head = "  ".join(filter(None, [f"#{memory['id']}", memory["time"][:16].replace("T", " "), *about, *marks]))
    return "\n    ".join([head, *memory["content"].splitlines()])


def _print(as_json: bool, reply: Mapping[str, Any], text: str) -> None:
    print(json.dumps(reply, indent=2) if as_json else harmless(text))
    for note in ("note", "mode_note"):
        if reply.get(note) and not as_json:
            print(reply[note], file=sys.stderr)


def _print_results(as_json: bool, reply: Mapping[str, Any]) -> None:
    _print(as_json, reply, "\n".join([*map(_lines, reply["results"]), reply.get("cut", "")]).strip() or "No results.")


@click.command()
@click.argument("query", nargs=-1, required=True)
@json_option
def recall(query: tuple[str, ...], as_json: bool) -> None:
    """Ask about earlier conversations and decisions."""
    reply = api.RECALL.call(open_client(), {"query": " ".join(query)})
    sources = ["", *map(_lines, reply["sources"])] if reply["method"] == "model" else []
    _print(as_json, reply, "\n".join([reply["answer"], *sources]))


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=int, help="How many to show.")
@click.option("--all-projects", is_flag=True, help="Look in all of your projects.")
@json_option
def search(query: tuple[str, ...], limit: int | None, all_projects: bool, as_json: bool) -> None:
    """Search facts and conversations."""
    arguments = {"query": " ".join(query), "limit": limit}
    tool = api.HERMES_CODEX_SEARCH_CHATS if all_projects else api.HERMES_CODEX_SEARCH
    _print_results(as_json, open_client().call(tool.name, arguments))


@click.command()
@click.option("--kind", help="Such as rule or turn. Default: all but turns.")
@click.option("--after", type=int, help="Continue after this id.")
@click.option("--limit", type=int, help="How many to show.")
@click.option("--all-projects", is_flag=True, help="Look in all of your projects.")
@click.option("--stale", is_flag=True, help="Only what has expired, may be outdated, or is about changed files.")
@json_option
def list_entries(
    kind: str | None, after: int | None, limit: int | None, all_projects: bool, stale: bool, as_json: bool
) -> None:
    """List the newest memories."""
    arguments: api.MemoryListRequest = {"all_projects": all_projects}
    if stale:
        arguments["stale"] = True
    if kind is not None:
        arguments["kind"] = kind
    if after is not None:
        arguments["after"] = after
    if limit is not None:
        arguments["limit"] = limit
    _print_results(as_json, api.MEMORY_LIST.call(open_client(), arguments))


@click.command()
@click.argument("entry_id", type=int, metavar="ID")
@json_option
def show(entry_id: int, as_json: bool) -> None:
    """Show a memory, and where it came from."""
    reply = api.MEMORY_SHOW.call(open_client(), {"id": entry_id})
    entry = reply["entry"]
    lines = [_lines(entry)]
    if "session_id" in entry:
        lines.append(f"session: {entry['session_id']}")
    lines += [f"file: {path} ({state})" for path, state in entry.get("files", {}).items()]
    related = {
        "Sources": reply["sources"],
        "History": reply["history"],
        "Replaced by": reply["replaced_by"],
        "Conversation": reply["conversation"],
    }
    for title, entries in related.items():
        if entries:
            lines += [f"\n{title}:", *map(_lines, entries)]
    _print(as_json, reply, "\n".join(lines))


@click.command()
@click.argument("entry_id", type=int, metavar="ID")
@json_option
def forget(entry_id: int, as_json: bool) -> None:
    """Delete a memory, and what was derived from it."""
    reply = api.HERMES_CODEX_FORGET.call(open_client(), {"id": entry_id})
    _print(as_json, reply, f"Forgot {', '.join(f'#{each}' for each in [reply['id'], *reply['derived']])}.")


@click.command()
@click.argument("words", nargs=-1, metavar="[QUERY]...")
@json_option
def skill(words: tuple[str, ...], as_json: bool) -> None:
    """Draft a SKILL.md from your rules."""
    query = " ".join(words)
    reply = api.HERMES_CODEX_PROPOSE_SKILL.call(open_client(), {"query": query, "name": query})
    _print(as_json, reply, reply["text"].rstrip())


@click.command()
@click.argument("file", default="-")
@json_option
def export(file: str, as_json: bool) -> None:
    """Write all that you stored as JSON lines, to a file or to stdout."""
    from backstay.common.files import write_atomically

    from .transfer import exported

    lines = (json.dumps(entry, ensure_ascii=False).encode() + b"\n" for entry in exported(open_client()))
    if file == "-":
        sys.stdout.buffer.writelines(lines)
    else:
        write_atomically(Path(file), b"".join(lines))


@click.command()
@click.argument("source")
@click.option("--learn", is_flag=True, help="Have the model learn facts from the imported turns.")
@click.option("--dry-run", is_flag=True, help="Say how much would be stored, and store nothing.")
@json_option
def import_(source: str, learn: bool, dry_run: bool, as_json: bool) -> None:
    """Read an export, or the store of Hermes, Codex or the four-layer memory.

    SOURCE is a file or folder, - for stdin, or `hermes`, `codex` or `tdai` for their usual place.
    """
    from .transfer import import_from

    counts = import_from(open_client(), source, learn=learn, dry_run=dry_run)
    verb = "Would store" if dry_run else "Stored"
    _print(as_json, counts, f"{verb} {counts['stored']}; {counts['skipped']} were already there or forgotten.")


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]))
@click.option("--everywhere", is_flag=True, help="For all projects on this machine.")
@json_option
def capture(state: str, everywhere: bool, as_json: bool) -> None:
    """Turn automatic capture on or off for this project."""
    from backstay.features.memory import switch
    from backstay.sync.project import project_at

    project = project_at(Path.cwd())
    switch.set_capture(None if everywhere else project, state == "on")
    on = switch.captures(project)
    why = " BACKSTAY_CAPTURE, --everywhere or a folder above turns it off." if state == "on" and not on else ""
    place = "everywhere" if everywhere and not on and not why else f"in {project.root}"
    _print(as_json, {"capture": on}, f"Capture is {'on' if on else 'off'} {place}.{why}")


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]))
@click.option("--everywhere", is_flag=True, help="For all projects on this machine.")
@json_option
def share(state: str, everywhere: bool, as_json: bool) -> None:
    """Let the team see this project's new fixes and commands, or stop that."""
    from backstay.features.memory import switch
    from backstay.sync.project import project_at

    project = project_at(Path.cwd())
    switch.set_share(None if everywhere else project, state == "on")
    place = "in all projects, but for those where you turned it off" if state == "on" else "in all projects"
    said = f"Sharing of new fixes and commands is {state} {place if everywhere else f'in {project.root}'}."
    _print(as_json, {"share": switch.shares(project)}, f"{said} `backstay memory edit ID --scope` moves older ones.")


memory = group(
    "memory",
    "Save, search, trace, forget, export and import memories.",
    {
        "remember": verbs.REMEMBER,
        "search": search,
        "list": list_entries,
        "show": show,
        "edit": verbs.EDIT,
        "forget": forget,
        "skill": skill,
        "capture": capture,
        "share": share,
        "export": export,
        "import": import_,
        "status": verbs.STATUS,
    },
)
vault = group(
    "vault",
    "Search and read your Markdown notes.",
    {
        "search": verbs.VAULT_SEARCH,
        "get": verbs.VAULT_GET,
        "standup": verbs.VAULT_STANDUP,
        "status": verbs.VAULT_STATUS,
    },
)
