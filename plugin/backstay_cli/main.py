"""Builds the command line from each module's `register`, and turns errors into messages and exit codes."""

import argparse
import importlib
import io
import json
import os
import pkgutil
import sys
from importlib.metadata import entry_points

from backstay import BackstayError, __version__

from . import commands as own

_INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="backstay", description="The backend of a coding agent.")
    parser.add_argument("--version", action="version", version=f"backstay {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    # A stack, where one is installed, adds `serve`, `token` and the like.
    modules = [entry.load() for entry in entry_points(group="backstay.commands")]
    modules += [importlib.import_module(f"{own.__name__}.{found.name}") for found in pkgutil.iter_modules(own.__path__)]
    for module in modules:
        module.register(commands)
    if "serve" not in commands.choices:
        commands.add_parser("serve", help="not in this thin install").set_defaults(run=_no_stack, background=False)
        commands.choices["serve"].add_argument("--background", action="store_true", help=argparse.SUPPRESS)
    return parser


def _no_stack(options: argparse.Namespace) -> None:
    advice = "Use a remote one with `backstay connect HOST --url URL --token TOKEN`, or install the whole of Backstay."
    raise BackstayError("failed_precondition", f"This is the thin client, which has no stack to run. {advice}")


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = build_parser().parse_args()
    try:
        return int(options.run(options) or 0)
    except BackstayError as error:
        if getattr(options, "json", False):
            print(json.dumps(error.to_json(), indent=2))
        print(f"backstay: {error.message}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # As under `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"backstay: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
