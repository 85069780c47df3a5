"""Commands that take a verb, and commands that read their own words."""

import importlib
from collections.abc import Callable, Mapping

import click

from backstay.core.verbs import Verb

from .verbs import verb_command

# A text is `module:name` of either of the others, and is imported when it is needed.
Entry = click.Command | Verb | str


class Commands(click.Group):
    """A group whose verbs are a table, by the titles under which `--help` lists them."""

    def __init__(self, name: str, summary: str, sections: Mapping[str, Mapping[str, Entry]]) -> None:
        super().__init__(name, help=summary)
        self._sections = sections

    def names_by_section(self) -> dict[str, list[str]]:
        return {title: list(entries) for title, entries in self._sections.items()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in self.names_by_section().values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        entry = next((entries[cmd_name] for entries in self._sections.values() if cmd_name in entries), None)
        if isinstance(entry, str):
            module, _, name = entry.partition(":")
            entry = vars(importlib.import_module(module))[name]
        if isinstance(entry, Verb):
            return verb_command(cmd_name, entry)
        assert not isinstance(entry, str)
        return entry

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in self.names_by_section().items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [(name, each.get_short_help_str(200)) for name, each in commands.items() if each and not each.hidden]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


def group(name: str, summary: str, verbs: Mapping[str, Entry]) -> Commands:
    return Commands(name, summary, {"Commands": verbs})


class Unparsed(click.Command):
    """Hands all of its words, `--help` included, to a function."""

    def __init__(self, name: str, run: Callable[[list[str]], int | None], summary: str = "") -> None:
        settings = {"allow_interspersed_args": False}
        super().__init__(name, settings, callback=run, help=summary, hidden=not summary, add_help_option=False)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.params["words"] = args
        return []
