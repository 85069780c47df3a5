"""Which checks a tree's Rust projects have."""

from ..files import Files
from ..model import Check

LANGUAGES: tuple[str, ...] = ()


def is_setting(path: str) -> bool:
    return False


def checks(files: Files) -> list[Check]:
    return []
