"""What other packages add through the entry point `backstay.commands`. A stack adds `serve` and the like.

An entry point names a module with `COMMANDS`, a list of click commands, or with `register(subparsers)` for argparse.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import click

from backstay import BackstayError
from backstay.common.errors import Code

from .groups import Unparsed
from .options import WANTS_JSON


def modules() -> Iterator[dict[str, Any]]:
    """The names that each module defines."""
    from importlib.metadata import entry_points

    return (vars(entry.load()) for entry in entry_points(group="backstay.commands"))


def commands() -> dict[str, click.Command]:
    found: dict[str, click.Command] = {}
    for module in modules():
        added = module["COMMANDS"] if "COMMANDS" in module else _from_argparse(module["register"])
        for command in added:
            found.setdefault(command.name or "", command)
    found.setdefault("serve", Unparsed("serve", _refuse_to_serve, "Not in this thin install."))
    return found


def no_stack() -> BackstayError:
    advice = "Use a remote one with `backstay connect HOST --url URL --token TOKEN`, or install the whole of Backstay."
    return BackstayError(Code.FAILED_PRECONDITION, f"This is the thin client, which has no stack to run. {advice}")


def _refuse_to_serve(words: list[str]) -> None:
    raise no_stack()


def _from_argparse(register: Callable[[object], None]) -> list[click.Command]:
    import argparse

    parser = argparse.ArgumentParser(prog="backstay")
    register(subparsers := parser.add_subparsers())
    # argparse has no public way to read a command's line of help.
    summaries = {action.dest: action.help or "" for action in subparsers._get_subactions()}

    def run(name: str, words: list[str]) -> int:
        options = parser.parse_args([name, *words])
        click.get_current_context().meta[WANTS_JSON] = vars(options).get("json")
        return int(options.run(options) or 0)

    return [Unparsed(name, functools.partial(run, name), summaries.get(name, "")) for name in subparsers.choices]
