"""Finds the dependencies of Java projects."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.settings import ClientSettings
from .base import Need

if TYPE_CHECKING:
    from ..collector import Collector


def reads(path: str) -> bool:
    return False


def imports(path: str, data: bytes) -> set[bytes]:
    return set()


def needs(path: str, imports: tuple[str, ...]) -> list[Need]:
    return []


def collect(root: Path, needs: set[Need], settings: ClientSettings, collector: "Collector") -> Iterator[None]:
    yield
