"""Slash commands. Each verb is a tool call, with the rest of the line as one of its arguments."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..common import catalog
from ..common.errors import BackstayError
from ..common.render import for_person
from ..core.verbs import FreeCommand, Verb
from ..features.slash_commands import COMMANDS
from .agent import Agent

if TYPE_CHECKING:
    from .context import Context


def register(ctx: "Context", agent: Agent) -> None:
    for name, command in COMMANDS.items():
        if isinstance(command, FreeCommand):
            add_command(ctx, name, functools.partial(_run_free, agent, command), command.description, command.usage)
        else:
            handler = functools.partial(_run, agent, name, command.verbs)
            add_command(ctx, name, handler, command.description, "|".join(command.verbs))


def add_command(ctx: "Context", name: str, handler: Callable[[str], str], description: str, hint: str) -> None:
    def answer(line: str) -> str:
        try:
            return handler(line)
        except (BackstayError, OSError) as error:
            return str(error)

    ctx.register_command(name, answer, description=description, args_hint=hint)


def _run_free(agent: Agent, command: FreeCommand, line: str) -> str:
    return command.answer(agent.client(), line)


def _run(agent: Agent, name: str, verbs: dict[str, Verb], line: str) -> str:
    word, _, rest = line.strip().partition(" ")
    verb = verbs.get(word.lower() or next(iter(verbs)))
    if verb is None:
        return "Usage: " + "\n       ".join(f"/{name} {word} {v.takes.upper()}".rstrip() for word, v in verbs.items())
    rest = rest.strip()
    if len(rest) > 1 and rest[0] == rest[-1] and rest[0] in "'\"":
        rest = rest[1:-1]
    names = verb.takes.split()
    words = rest.split(None, len(names) - 1)
    given = {name: _value(verb.tool, name, text) for name, text in zip(names, words, strict=False)}
    return for_person(agent.client().call(verb.tool, {**(verb.arguments or {}), **given}))


def _value(tool: str, argument: str, text: str) -> str | list[str]:
    """A list is typed with commas, or as JSON."""
    schema = catalog.find(tool).input_schema["properties"].get(argument, {})
    if schema.get("items", {}).get("type") == "string" and not text.startswith('["'):
        return [item.strip() for item in text.split(",") if item.strip()]
    return text
