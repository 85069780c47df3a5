"""The top-level group: the table's commands, and those that other packages add."""

import functools
import json
import os
from collections.abc import Mapping

import click

from backstay import BackstayError, __version__

from . import spelling
from .output import extensions
from .output.groups import Commands, Entry
from .output.options import WANTS_JSON

_HELP = """The backend of a coding agent.

Start with `backstay connect HOST`. `backstay COMMAND --help` explains a command.
"""


class Root(Commands):
    def __init__(self, table: Mapping[str, Mapping[str, Entry]]) -> None:
        super().__init__("backstay", _HELP, table)
        self.context_settings = {"help_option_names": ["-h", "--help"], "max_content_width": 110}
        click.version_option(__version__, message="backstay %(version)s")(self)

    @functools.cached_property
    def _added(self) -> dict[str, click.Command]:
        """Looked for only when the table lacks a name, as reading entry points is slow."""
        return extensions.commands()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, cmd_name) or self._added.get(cmd_name)

    def names_by_section(self) -> dict[str, list[str]]:
        sections = super().names_by_section()
        own = {name for names in sections.values() for name in names}
        last = list(sections)[-1]
        return sections | {last: [*(name for name in self._added if name not in own), *sections[last]]}


def run(table: Mapping[str, Mapping[str, Entry]], words: list[str]) -> int:
    """Not by click's `main`, which exits with 1 on an interrupt or a broken pipe, and expands `*` on Windows."""
    root = Root(table)
    if instruction := os.environ.get("_BACKSTAY_COMPLETE"):
        from click.shell_completion import shell_complete

        return shell_complete(root, {}, "backstay", "_BACKSTAY_COMPLETE", instruction)
    try:
        with root.make_context("backstay", spelling.spelled_out(root, words)) as context:
            try:
                return int(root.invoke(context) or 0)
            except BackstayError as error:
                if context.meta.get(WANTS_JSON):
                    print(json.dumps(error.to_json(), indent=2))
                raise
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
