"""Code that a manifest takes from a folder beside the checkout, and files of the checkout that git does not list."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.snapshots import TREE
from .. import git, names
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


def ignored_entries(root: Path) -> set[str]:
    """A folder that is ignored as a whole is one entry, with a closing slash."""
    return _listed(root, "--others", "--ignored", "--directory")


def folders_with(root: Path, name: str) -> list[str]:
    """For `doctor`, which makes no scan. Outside git, only the root is looked at."""
    paths = {name} | _listed(root, "--cached", "--others", "--", f"*/{name}")
    return sorted(posixpath.dirname(path) for path in paths if (root / names.native(path)).is_file())


def _listed(root: Path, *options: str) -> set[str]:
    if not (root / ".git").exists():
        return set()
    output = git.finish(git.start(root, "ls-files", "-z", "--exclude-standard", *options))
    return set(names.from_bytes(output).split("\0")) - {""}
