"""Prints a reply as a table, as lines or as JSON."""

import functools
import io
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from backstay.common.render import for_person, harmless

from .options import json_option

# Wider than any row, so that a program that reads the table finds each row whole, on one line.
_UNLIMITED = 1_000_000


def report(make: Callable[..., Mapping[str, Any]]) -> Callable[..., None]:
    """For a command that returns its reply. It gains `--json`."""

    @functools.wraps(make)
    def run(as_json: bool, **options: object) -> None:
        print_report(make(**options), as_json)

    return json_option(run)


def print_report(reply: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(reply, indent=2))
    elif rows := reply.get("results"):
        print(table(rows))
        if rest := {name: value for name, value in reply.items() if name != "results"}:
            print(for_person(rest))
    else:
        print(for_person(dict(reply)))


def table(rows: Sequence[Mapping[str, object]]) -> str:
    """On a terminal, long cells wrap. Nothing in a cell is read as markup."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    columns = list(dict.fromkeys(name for row in rows for name in row))
    grid = Table(box=None, pad_edge=False)
    for name in columns:
        grid.add_column(name.replace("_", " ").upper(), overflow="fold")
    for row in rows:
        grid.add_row(*(Text(harmless(_cell(row.get(name, "")))) for name in columns))
    output = io.StringIO()
    Console(file=output, width=None if sys.stdout.isatty() else _UNLIMITED, force_terminal=False).print(grid)
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines())


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    return ", ".join(value) if isinstance(value, list) else str(value)
