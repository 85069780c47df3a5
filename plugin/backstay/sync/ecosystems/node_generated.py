"""The files that git ignores and that TypeScript reads: declarations, and what an import or a tsconfig names."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.snapshots import TREE
from .. import names
from ..exclusions import TOOL_FOLDERS, looks_private, reason_by_name
from ..ignoring import watched_rules
from .git_files import ignored_entries

if TYPE_CHECKING:
    from ..collector import Collector

_DECLARATIONS = re.compile(r"\.d\.[cm]?ts$|(^|/)tsconfig[^/]*\.json$")
_MODULE = re.compile(r"\.([cm]?[jt]sx?|json)$")
_TYPED = re.compile(r"\.[cm]?tsx?$")
# Frameworks keep their caches and bundles beside the types that they generate.
_UNREAD_FOLDERS = (*TOOL_FOLDERS, "cache", "static", "standalone", "output")


def add_generated(root: Path, parts: set[str], outputs: set[str], collector: "Collector") -> list[tuple[str, str]]:
    """`parts` are the names in the paths of imports, and `outputs` the folders that imported packages are built into.

    Returns the packages that these files import, by folder.
    """
    if not (root / ".git").exists():
        return []

    def is_named(path: str) -> bool:
        name = path.rstrip("/").rpartition("/")[2]
        return name[0] + name[1:].partition(".")[0] in parts

    def is_wanted(path: str) -> bool:
        if not set(path.split("/")).isdisjoint(TOOL_FOLDERS):
            return False
        if path.endswith("/"):
            return is_named(path) or path in outputs
        return bool(_DECLARATIONS.search(path) or (_MODULE.search(path) and is_named(path)))

    def entries() -> list[str]:
        return sorted(filter(is_wanted, ignored_entries(root)))

    paths = []
    for entry in collector.probe_git(entries):
        paths += _files_in(root, entry, collector) if entry.endswith("/") else [entry]
    imported = []
    for path in sorted(watched_rules(root, collector.watch).kept(paths)):
        location = root / names.native(path)
        if reason_by_name(path) or location.is_symlink():
            continue
        if _DECLARATIONS.search(path) or ((_TYPED.search(path) or is_named(path)) and not looks_private(path)):
            found = collector.add(location, TREE + path, lambda name: True)
            imported += [(path.rpartition("/")[0], name) for name in found if name == name.strip("/")]
    return imported


def _files_in(root: Path, entry: str, collector: "Collector") -> list[str]:
    found = []
    for folder, subfolders, files in os.walk(root / names.native(entry)):
        collector.watch(Path(folder))
        subfolders[:] = [name for name in subfolders if name not in _UNREAD_FOLDERS]
        inner = names.portable(Path(folder).relative_to(root).as_posix())
        found += [f"{inner}/{names.portable(name)}" for name in files if _MODULE.search(name)]
    return found
