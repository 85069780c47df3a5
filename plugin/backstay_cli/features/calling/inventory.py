"""`inventory`: keeps a list of Backstay's tools in a marked section of SOUL.md or AGENTS.md."""

import argparse
import difflib
from collections import Counter
from pathlib import Path
from typing import Any

from backstay import BackstayError
from backstay.common import catalog
from backstay.common.errors import Code
from backstay.common.files import decode, encoded_like, is_binary
from backstay.common.hermes import hermes_home

from ...client import Client
from ...hosts.changes import FileChange

START, END = "<!-- backstay:inventory -->", "<!-- /backstay:inventory -->"


def register(commands: Any) -> None:
    parser = commands.add_parser("inventory", help="write the list of tools into SOUL.md or AGENTS.md")
    parser.add_argument(
        "files", nargs="*", type=Path, help="default: Hermes's SOUL.md and ./AGENTS.md, where they exist"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--dry-run", action="store_true", help="only show the difference")
    mode.add_argument("--check", action="store_true", help="change nothing, and exit with 1 if a file is out of date")
    parser.set_defaults(run=inventory)


def inventory(options: argparse.Namespace) -> int:
    usual = (hermes_home() / "SOUL.md", Path("AGENTS.md"))
    if not (paths := options.files or [path for path in usual if path.exists()]):
        raise BackstayError(Code.NOT_FOUND, f"Neither {usual[0]} nor ./AGENTS.md exists; name the file to write.")
    lines = _section(Client())
    changes = [FileChange(path, _with_section(path, lines)) for path in paths]
    stale = [change for change in changes if change.is_needed()]
    for change in changes:
        if change not in stale:
            print(f"{change.path} is up to date.")
        elif options.check:
            print(f"{change.path} is out of date; run `backstay inventory`.")
        elif options.dry_run:
            old, new = (decode(data).splitlines() for data in (_content(change.path), change.content))
            print("\n".join(difflib.unified_diff(old, new, str(change.path), str(change.path), lineterm="")))
        else:
            change.apply()
            print(f"Updated {change.path}.")
    return int(options.check and bool(stale))


def _section(client: Client) -> list[str]:
    """The model reads this on every request, so the tools that are not listed are only counted."""
    listed = client.tools()
    lines = [START, "## Backstay's tools", ""]
    lines += [f"- `{tool.name}`: {tool.description.partition('. ')[0].rstrip('.')}." for tool in listed]
    others = Counter(
        tool.toolset for tool in catalog.listed("all", client.settings.exclude_tools) if tool not in listed
    )
    if others:
        counts = ", ".join(f"{toolset} ({count})" for toolset, count in sorted(others.items()))
        lines += ["", f"`dev_tool_search` finds the rest: {counts}."]
    return [*lines, END]


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _with_section(path: Path, section: list[str]) -> bytes:
    """Every byte outside the markers stays as it is."""
    if is_binary(data := _content(path)):
        raise BackstayError(Code.INVALID_ARGUMENT, f"{path} is not text; name a Markdown file.")
    text = decode(data)
    newline, lines = "\r\n" if "\r\n" in text else "\n", text.splitlines(keepends=True)
    starts, ends = ([n for n, line in enumerate(lines) if line.strip() == marker] for marker in (START, END))
    if not starts and not ends:
        before, after = text + newline * (0 if not text else 1 if text.endswith("\n") else 2), newline
    elif len(starts) == len(ends) == 1 and starts < ends:
        before, after = "".join(lines[: starts[0]]), "".join(lines[ends[0] :]).partition(END)[2]
    else:
        advice = f"It must have one line {START} and, below it, one line {END}; or neither."
        raise BackstayError(
            Code.FAILED_PRECONDITION, f"The markers in {path} do not pair up, so nothing was changed. {advice}"
        )
    return encoded_like(data, before + newline.join(section) + after)
