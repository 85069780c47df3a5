"""One module for each kind of installed package."""

import sys

from . import c, go, java, node, python, rust
from .base import Ecosystem

ECOSYSTEMS: tuple[Ecosystem, ...] = (node, python, go, rust, java, c)


def ecosystem_of(path: str) -> Ecosystem | None:
    return next((ecosystem for ecosystem in ECOSYSTEMS if ecosystem.reads(path)), None)


def imported_packages(path: str, data: bytes) -> tuple[str, ...]:
    ecosystem = ecosystem_of(path)
    names = ecosystem.imports(path, data) if ecosystem else set()
    # Thousands of files import the same few names, and a resident client keeps them all.
    return tuple(sorted(sys.intern(name.decode()) for name in names if name))
