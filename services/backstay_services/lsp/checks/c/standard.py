"""Which checks a tree's C and C++ projects have."""

from ..files import Files
from ..model import Check

LANGUAGES: tuple[str, ...] = ()


def is_setting(path: str) -> bool:
    return False


def checks(files: Files) -> list[Check]:
    return []
