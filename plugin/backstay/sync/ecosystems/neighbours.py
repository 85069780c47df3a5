"""Code that a manifest takes from a folder beside the checkout."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.snapshots import TREE
from ..exclusions import TOOL_FOLDERS, reason_by_name

if TYPE_CHECKING:
    from ..collector import Collector


def place_beside(path: str) -> str:
    """Where `../NAME/...` goes in a dependency snapshot, so that it lies beside the mirror's tree too.

    Empty for a path that does not leave the checkout, or that goes further up.
    """
    up, _, rest = posixpath.normpath(path).partition("/")
    return rest if up == ".." and rest and rest.partition("/")[0] not in ("..", TREE.rstrip("/")) else ""


def sources_in(folder: Path, suffixes: tuple[str, ...], collector: "Collector") -> Iterator[str]:
    """Relative to the folder. A repository chose it, so no link is followed and nothing but source is taken."""
    for inner, subfolders, files in os.walk(folder):
        collector.watch(Path(inner))
        subfolders[:] = [name for name in subfolders if name[0] != "." and name not in (*TOOL_FOLDERS, "target")]
        for file in (Path(inner, name) for name in files if name.endswith(suffixes)):
            if not file.is_symlink() and not reason_by_name(path := file.relative_to(folder).as_posix()):
                yield path
