"""What ESLint and Biome have in common: where the project runs them, and on which files."""

import posixpath
import re
from dataclasses import dataclass

from .. import commands
from ..commands import Command
from ..files import Files, is_within, joined
from ..model import Check
from . import globs, packages

_WITH_VALUE = re.compile(
    r"-[cfo]|--(config|config-path|ext|format|max-\w+|cache-\w+|ignore-\w+|rule\w*|parser|reporter|concurrency)"
)


@dataclass(frozen=True)
class Linter(Check):
    # Patterns from the repository's root.
    targets: tuple[str, ...]
    # Whether its command takes a warning for a failure.
    is_strict: bool

    def covers(self, path: str) -> bool:
        return globs.matches(path, self.targets)

    def is_reconfigured(self, settings: list[str]) -> bool:
        folders = map(posixpath.dirname, settings)
        return any(is_within(self.folder, folder) or is_within(folder, self.folder) for folder in folders)


def uses(files: Files, program: str, package: str, configs: tuple[str, ...]) -> list[Command]:
    """A project that installs and configures a linter and has no command for it runs it from a hook or a framework."""
    found = commands.uses_of(files, program)
    if not found:
        folders = {posixpath.dirname(path) for path in files.named(*configs)}
        found = [Command(folder, ()) for folder in sorted(folders) if package in packages.declared(files, folder)]
    return [each for each in found if not packages.is_aside(each.folder) or packages.is_workspace(files, each.folder)]


def targets_of(command: Command) -> tuple[str, ...]:
    pairs = zip(("", *command.words), command.words, strict=False)
    named = [word for before, word in pairs if not word.startswith("-") and not _WITH_VALUE.fullmatch(before)]
    return tuple(joined(command.folder, word) for word in named) or (command.folder,)
