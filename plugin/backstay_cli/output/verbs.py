"""Readable commands for daily use. Their options and help come from the tools' schemas."""

import argparse
import json
import sys
from dataclasses import dataclass
from typing import Any

from backstay.common import catalog
from backstay.common.render import for_person

from ..client import Client
from .progress import call_with_progress

_EXIT_CODES = {"failed": 1, "inconclusive": 2}


@dataclass(frozen=True)
class Verb:
    tool: str
    positional: tuple[str, ...]


def add_group(commands: Any, name: str, summary: str) -> Any:
    """A command that takes a verb."""
    return commands.add_parser(name, help=summary, description=summary).add_subparsers(metavar="VERB", required=True)


def add_verbs(commands: Any, verbs: dict[str, Verb]) -> None:
    for name, verb in verbs.items():
        tool = catalog.find(verb.tool)
        summary = tool.description.partition(". ")[0].rstrip(".")
        parser = commands.add_parser(name, help=summary[0].lower() + summary[1:], description=tool.description)
        properties = tool.input_schema["properties"]
        for argument in verb.positional:
            words = "+" if argument in ("query", "task") else None
            parser.add_argument(argument, nargs=words, help=properties[argument].get("description"))
        for argument, schema in properties.items():
            if argument not in verb.positional:
                _add_option(parser, argument, schema)
        parser.add_argument("--json", action="store_true", help="print the reply as JSON")
        parser.set_defaults(run=run, verb=verb)


def _add_option(parser: argparse.ArgumentParser, name: str, schema: dict[str, Any]) -> None:
    default = f" Default: {schema['default']}." if "default" in schema else ""
    action = {"array": "append", "boolean": argparse.BooleanOptionalAction}.get(schema.get("type", ""), "store")
    choices = {"choices": schema["enum"]} if "enum" in schema else {}
    text = (schema.get("description", "") + default).replace("%", "%%")
    parser.add_argument(f"--{name.replace('_', '-')}", action=action, help=text, **choices)  # type: ignore[arg-type]


def run(options: argparse.Namespace) -> int:
    verb: Verb = options.verb
    arguments = {name: getattr(options, name) for name in catalog.find(verb.tool).input_schema["properties"]}
    arguments |= {name: " ".join(arguments[name]) for name in verb.positional if isinstance(arguments[name], list)}
    reply = call_with_progress(Client(), verb.tool, arguments)
    if options.json:
        print(json.dumps(reply, indent=2))
    elif "patch" in reply:
        # The patch alone goes to stdout, so that it can be piped into `git apply`.
        print(for_person(reply | {"patch": ""}), file=sys.stderr)
        sys.stdout.buffer.write(reply["patch"].encode())
    else:
        print(for_person(reply))
    return _EXIT_CODES.get(reply.get("verdict", ""), 0)
