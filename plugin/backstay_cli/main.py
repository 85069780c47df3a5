"""Builds the command line from each module's `register`, and turns errors into messages and exit codes."""

import argparse
import importlib
import io
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from backstay import BackstayError, __version__

_INTERRUPTED = 130
_MODULES = [
    "doctor.commands",
    "features.calling.commands",
    "features.code.commands",
    "features.code.graph",
    "features.connect.commands",
    "features.memory.commands",
    "features.omni.commands",
    "features.web.commands",
    "features.admin.backup",
    "features.calling.inventory",
    "features.steering.commands",
    "features.dsh.commands",
    "features.agency.commands",
    "features.agency.staff.commands",
    "features.agency.staff.model_commands",
    "features.agency.specs.commands",
]


def _modules(wanted: str) -> Iterator[Any]:
    yield from (importlib.import_module(f"{__package__}.{name}") for name in _MODULES)
    from importlib.metadata import entry_points

    # A stack, where one is installed, adds `serve`, `token` and the like.
    yield from (entry.load() for entry in entry_points(group="backstay.commands"))


def build_parser(wanted: str = "") -> argparse.ArgumentParser:
    """Loading stops once the wanted command is there, as loading all takes longer than most of them run."""
    parser = argparse.ArgumentParser(prog="backstay", description="The backend of a coding agent.")
    parser.add_argument("--version", action="version", version=f"backstay {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in _modules(wanted or "--help"):
        module.register(commands)
        if wanted in commands.choices:
            return parser
    if "serve" not in commands.choices:
        commands.add_parser("serve", help="not in this thin install").set_defaults(run=_no_stack, background=False)
        commands.choices["serve"].add_argument("--background", action="store_true", help=argparse.SUPPRESS)
    return parser


def _no_stack(options: argparse.Namespace) -> None:
    advice = "Use a remote one with `backstay connect HOST --url URL --token TOKEN`, or install the whole of Backstay."
    raise BackstayError("failed_precondition", f"This is the thin client, which has no stack to run. {advice}")


def _fail(options: argparse.Namespace, error: BackstayError) -> int:
    if getattr(options, "json", False):
        print(json.dumps(error.to_json(), indent=2))
    print(f"backstay: {error.message}", file=sys.stderr)
    return 1


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = build_parser("".join(sys.argv[1:2])).parse_args()
    try:
        return int(options.run(options) or 0)
    except BackstayError as error:
        return _fail(options, error)
    except ModuleNotFoundError as error:
        advice = "Install the thin client with its extra: `backstay-plugin[cli]`."
        return _fail(options, BackstayError("failed_precondition", f"This needs the library {error.name}. {advice}"))
    except BrokenPipeError:  # As under `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"backstay: {f'{error.filename}: {error.strerror}.' if error.filename else error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
