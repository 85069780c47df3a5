"""Finds the packages that Go code imports in the user's module cache."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.settings import ClientSettings
from .base import Need

if TYPE_CHECKING:
    from ..collector import Collector

# Before a pattern of `//go:embed`, among the imports of a file.
EMBEDS = "embed "
_IMPORTS = re.compile(rb"(?m)(?:^|;)[ \t]*import\b(?:\s*\((?://[^\n]*|[^)])*+|[^\n]*)")
# The standard library's paths start with a name that has no dot.
_PATH = re.compile(rb'["`](C|[\w-]+\.[\w.~+/-]+)["`]')
_EMBED = re.compile(rb"(?m)^\s*//go:embed\s+(.*)")


def reads(path: str) -> bool:
    return path.endswith((".go", "go.mod", "go.work"))


def imports(path: str, data: bytes) -> set[bytes]:
    if not path.endswith(".go"):
        return set()
    found = {name for statement in _IMPORTS.findall(data) for name in _PATH.findall(statement)}
    for line in _EMBED.findall(data) if b"//go:embed" in data else ():
        patterns = re.findall(r'"([^"]+)"|`([^`]+)`|(\S+)', line.decode(errors="replace"))
        found |= {(EMBEDS + "".join(groups).removeprefix("all:")).encode() for groups in patterns}
    return found


def needs(path: str, imports: tuple[str, ...]) -> list[Need]:
    folder, _, file = path.rpartition("/")
    if "/vendor/" in f"/{path}":
        return []
    if file in ("go.mod", "go.work"):
        return [Need("manifest", folder, file)]
    return [Need("import", "", name) for name in imports if not name.startswith(EMBEDS)]


def collect(root: Path, needs: set[Need], settings: ClientSettings, collector: "Collector") -> Iterator[None]:
    if not (manifests := sorted(f"{n.folder}/{n.name}".lstrip("/") for n in needs if n.kind == "manifest")):
        return
    # The scan of a file imports this module, and most scans collect nothing.
    from .go_cache import Packages
    from .go_manifests import Requirements

    packages = Packages(Requirements(root, manifests, collector.watch), collector, EMBEDS)
    yield from packages.add({need.name for need in needs if need.kind == "import"})


def faults(root: Path) -> list[str]:
    """What keeps Go in this checkout from being checked, each with its cure."""
    import shutil

    from .git_files import folders_with
    from .go_manifests import Requirements

    found = []
    for folder in (folders := folders_with(root, "go.mod")):
        # The go command passes over these.
        if not re.search(r"(^|/)([_.]|testdata(/|$)|vendor/)", folder):
            found += Requirements(root, [f"{folder}/go.mod".lstrip("/")], Path.exists).faults(folder)
    if folders and not shutil.which("go"):
        found.append("go is not on the PATH, and tests and an embedded stack need it. Install Go.")
    return found
