"""One module for each kind of installed package."""

from . import c, go, java, node, python, rust
from .base import Ecosystem

ECOSYSTEMS: tuple[Ecosystem, ...] = (node, python, go, rust, java, c)


def ecosystem_of(path: str) -> Ecosystem | None:
    return next((ecosystem for ecosystem in ECOSYSTEMS if ecosystem.reads(path)), None)


def imported_packages(path: str, data: bytes) -> tuple[str, ...]:
    ecosystem = ecosystem_of(path)
    return tuple(sorted(name.decode() for name in ecosystem.imports(path, data) if name)) if ecosystem else ()
