"""`inventory`: keeps a list of Backstay's tools in a marked section of SOUL.md or AGENTS.md."""

import difflib
from collections import Counter
from pathlib import Path

import click

from backstay import BackstayError
from backstay.common import catalog
from backstay.common.errors import Code
from backstay.common.files import decode, encoded_like, is_binary
from backstay.common.hermes import hermes_home

from ...client import Client
from ...files.changes import FileChange, content_of
from ...output.options import open_client

START, END = "<!-- backstay:inventory -->", "<!-- /backstay:inventory -->"


@click.command()
@click.argument("files", nargs=-1, type=Path)
@click.option("--dry-run", is_flag=True, help="Only show the difference.")
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file is out of date.")
def inventory(files: tuple[Path, ...], dry_run: bool, check: bool) -> int:
    """Write the list of tools into SOUL.md or AGENTS.md.

    With no FILES, into Hermes's SOUL.md and ./AGENTS.md, where they exist.
    """
    if dry_run and check:
        raise click.UsageError("Give --dry-run or --check, not both.")
    usual = (hermes_home() / "SOUL.md", Path("AGENTS.md"))
    if not (paths := files or [path for path in usual if path.exists()]):
        raise BackstayError(Code.NOT_FOUND, f"Neither {usual[0]} nor ./AGENTS.md exists; name the file to write.")
    lines = _section(open_client())
    changes = [FileChange(path, _with_section(path, lines)) for path in paths]
    stale = [change for change in changes if change.is_needed()]
    for change in changes:
        if change not in stale:
            print(f"{change.path} is up to date.")
        elif check:
            print(f"{change.path} is out of date; run `backstay inventory`.")
        elif dry_run:
            old, new = (decode(data).splitlines() for data in (content_of(change.path), change.content))
            print("\n".join(difflib.unified_diff(old, new, str(change.path), str(change.path), lineterm="")))
        else:
            change.apply()
            print(f"Updated {change.path}.")
    return 1 if check and stale else 0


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


def _with_section(path: Path, section: list[str]) -> bytes:
    """Every byte outside the markers stays as it is."""
    if is_binary(data := content_of(path)):
        raise BackstayError(Code.INVALID_ARGUMENT, f"{path} is not text; name a Markdown file.")
    text = decode(data)
    newline, lines = "\r\n" if "\r\n" in text else "\n", text.splitlines(keepends=True)
    starts, ends = ([n for n, line in enumerate(lines) if line.strip() == marker] for marker in (START, END))
    if not starts and not ends:
        before, after = text, newline
        if text:
            before += newline if text.endswith("\n") else 2 * newline
    elif len(starts) == len(ends) == 1 and starts < ends:
        before, after = "".join(lines[: starts[0]]), "".join(lines[ends[0] :]).partition(END)[2]
    else:
        advice = f"It must have one line {START} and, below it, one line {END}; or neither."
        raise BackstayError(
            Code.FAILED_PRECONDITION, f"The markers in {path} do not pair up, so nothing was changed. {advice}"
        )
    return encoded_like(data, before + newline.join(section) + after)
