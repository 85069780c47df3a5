"""`backstay memory`, `backstay recall` and `backstay vault`."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from backstay.common.catalog import Json
from backstay.common.render import harmless

from ...client import Client
from ...output.verbs import Verb, add_group, add_verbs

VERBS = {
    "remember": Verb("remember", ("content",)),
    "status": Verb("tdai_status", ()),
}
VAULT_VERBS = {
    "search": Verb("vault_search", ("query",)),
    "get": Verb("vault_get", ("title",)),
    "standup": Verb("vault_standup", ()),
    "status": Verb("vault_status", ()),
}


def register(commands: Any) -> None:
    add_verbs(add_group(commands, "vault", "search and read your notes"), VAULT_VERBS)
    verbs = add_group(commands, "memory", "list, search, trace, forget, export and import memories")
    add_verbs(verbs, VERBS)

    def verb(name: str, text: str, run: Callable[[argparse.Namespace], None], among: Any = verbs) -> Any:
        parser = among.add_parser(name, help=text)
        parser.add_argument("--json", action="store_true", help="print the reply as JSON")
        parser.set_defaults(run=run)
        return parser

    verb("recall", "ask about earlier conversations", recall, commands).add_argument("query", nargs="+")
    searching, listing = verb("search", "search memory", search), verb("list", "list the newest", list_entries)
    searching.add_argument("query", nargs="+")
    listing.add_argument("--kind", help="such as rule or turn; default: all but turns")
    listing.add_argument("--after", type=int, help="continue after this id")
    for parser in (searching, listing):
        parser.add_argument("--limit", type=int)
        parser.add_argument("--all-projects", action="store_true")
    verb("show", "show a memory and where it came from", show).add_argument("id", type=int)
    verb("forget", "delete a memory, and what was derived from it", forget).add_argument("id", type=int)
    verb("skill", "draft a SKILL.md from your rules", skill).add_argument("query", nargs="*")
    parser = verb("export", "write all that you stored as JSON lines", export)
    parser.add_argument("file", nargs="?", default="-", help="default: stdout")
    parser = verb("import", "read an export, Hermes's state.db or the Codex plugin's database", import_)
    parser.add_argument("source", help="a file, - for stdin, or `hermes` or `codex` for their usual place")
    parser.add_argument("--learn", action="store_true", help="have the model learn facts from the imported turns")
    parser = verb("capture", "turn automatic capture on or off for this project", capture)
    parser.add_argument("state", choices=("on", "off"))
    parser.add_argument("--everywhere", action="store_true", help="for all projects on this machine")


def _lines(memory: Json) -> str:
    about = [
        memory.get(name) for name in ("role" if "role" in memory else "kind", "name", "scope", "source", "project")
    ]
    marks = ["superseded"] * memory.get("superseded", 0) + [f"STALE: {memory.get('stale')}"] * ("stale" in memory)
    head = "  ".join(filter(None, [f"#{memory['id']}", memory["time"][:16].replace("T", " "), *about, *marks]))
    return "\n    ".join([head, *memory["content"].splitlines()])


def _print(options: argparse.Namespace, reply: Json, text: str) -> None:
    print(json.dumps(reply, indent=2) if options.json else harmless(text))
    if reply.get("note") and not options.json:
        print(reply["note"], file=sys.stderr)


def _print_results(options: argparse.Namespace, reply: Json) -> None:
    _print(options, reply, "\n".join([*map(_lines, reply["results"]), reply.get("cut", "")]).strip() or "No results.")


def recall(options: argparse.Namespace) -> None:
    reply = Client().call("recall", {"query": " ".join(options.query)})
    sources = ["", *map(_lines, reply["sources"])] if reply["method"] == "model" else []
    _print(options, reply, "\n".join([reply["answer"], *sources]))


def search(options: argparse.Namespace) -> None:
    tool = "hermes_codex_search_chats" if options.all_projects else "hermes_codex_search"
    _print_results(options, Client().call(tool, {"query": " ".join(options.query), "limit": options.limit}))


def list_entries(options: argparse.Namespace) -> None:
    arguments = {name: getattr(options, name) for name in ("kind", "after", "limit", "all_projects")}
    _print_results(options, Client().call("memory_list", arguments))


def show(options: argparse.Namespace) -> None:
    reply = Client().call("memory_show", {"id": options.id})
    entry = reply["entry"]
    lines = [_lines(entry), *[f"session: {entry.get('session_id')}"] * ("session_id" in entry)]
    lines += [f"file: {path} ({state})" for path, state in entry.get("files", {}).items()]
    for name in ("sources", "history", "replaced_by", "conversation"):
        lines += [f"\n{name.replace('_', ' ').capitalize()}:", *map(_lines, reply[name])] if reply[name] else []
    _print(options, reply, "\n".join(lines))


def forget(options: argparse.Namespace) -> None:
    reply = Client().call("hermes_codex_forget", {"id": options.id})
    _print(options, reply, f"Forgot {', '.join(f'#{each}' for each in [reply['id'], *reply['derived']])}.")


def skill(options: argparse.Namespace) -> None:
    query = " ".join(options.query)
    reply = Client().call("hermes_codex_propose_skill", {"query": query, "name": query})
    _print(options, reply, reply["text"].rstrip())


def export(options: argparse.Namespace) -> None:
    from backstay.common.files import write_atomically

    from .transfer import exported

    lines = (json.dumps(entry, ensure_ascii=False).encode() + b"\n" for entry in exported(Client()))
    if options.file == "-":
        sys.stdout.buffer.writelines(lines)
    else:
        write_atomically(Path(options.file), b"".join(lines))


def import_(options: argparse.Namespace) -> None:
    from .transfer import import_from

    counts = import_from(Client(), options.source, options.learn)
    _print(options, counts, f"Stored {counts['stored']}; {counts['skipped']} were already there or forgotten.")


def capture(options: argparse.Namespace) -> None:
    from backstay.features.memory import switch
    from backstay.sync.project import project_at

    project = project_at(Path.cwd())
    switch.set_capture(None if options.everywhere else project, options.state == "on")
    on = switch.captures(project)
    why = " BACKSTAY_CAPTURE, --everywhere or a folder above turns it off." * (options.state == "on" and not on)
    place = "everywhere" if options.everywhere and not on and not why else f"in {project.root}"
    _print(options, {"capture": on}, f"Capture is {'on' if on else 'off'} {place}.{why}")
