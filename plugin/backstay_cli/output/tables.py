"""Commands that are no tool, and print a reply as a table, as lines or as JSON."""

import argparse
import json
from collections.abc import Callable, Sequence
from typing import Any

from backstay.common.catalog import Json
from backstay.common.render import for_person


def add_report(commands: Any, name: str, text: str, report: Callable[[argparse.Namespace], Json]) -> Any:
    def run(options: argparse.Namespace) -> None:
        reply = report(options)
        if options.json:
            print(json.dumps(reply, indent=2))
            return
        rows = reply.pop("results") if reply.get("results") else []
        print("\n".join([table(rows)] * bool(rows) + [for_person(reply)] * bool(reply or not rows)))

    parser = commands.add_parser(name, help=text, description=text)
    parser.add_argument("--json", action="store_true", help="print the reply as JSON")
    parser.set_defaults(run=run)
    return parser


def table(rows: Sequence[Json]) -> str:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[name.replace("_", " ").upper() for name in columns]]
    cells += [[_cell(row.get(name, "")) for name in columns] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" * value
    return ", ".join(value) if isinstance(value, list) else str(value)
