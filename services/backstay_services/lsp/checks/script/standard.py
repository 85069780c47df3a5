"""The checks of a TypeScript or JavaScript project."""

import functools

from .. import commands
from ..files import Files
from ..model import Check
from . import biome, eslint, reach
from .stand_in import StandIn, own_checks

LANGUAGES = ("typescript", "javascript")


def is_setting(path: str) -> bool:
    """A module may import any JSON file, and a tsconfig may extend one."""
    if path.endswith((".json", ".jsonc")) or reach.is_setting(path):
        return True
    return eslint.is_setting(path) or commands.defines_commands(path)


@functools.lru_cache(8)
def checks(files: Files) -> list[Check]:
    if not reach.sources(files) and not files.named("package.json"):
        return [StandIn("tsc", "", False)]  # For scripts that have no suffix.
    return [*own_checks(files), *eslint.checks(files), *biome.checks(files), StandIn("tsc", "", False)]
