"""Which files a verdict is about. One of these that cannot be sent leaves a gap; an image or a data dump does not."""

import functools
import re

from ..common.languages import program_in

_SETTINGS = re.compile(
    r"(pyproject\.toml|setup\.cfg|\.?(mypy\.ini|ruff\.toml)|ty\.toml|go\.(mod|work)|Cargo\.toml"
    r"|(package|pyrightconfig|biome|[jt]sconfig[^/]*)\.jsonc?)"
)


def family_of(path: str) -> str:
    """Empty if the file is no program's text."""
    program = program_in(path)
    return program.family if program else ""


@functools.lru_cache(4096)
def is_source(path: str) -> bool:
    """A program's text, or the settings by which it is checked."""
    return bool(family_of(path) or _SETTINGS.fullmatch(path.rpartition("/")[2]))
