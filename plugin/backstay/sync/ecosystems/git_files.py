"""Files that git is asked for: the ignored ones, which no scan lists, and any for `doctor`, which makes no scan."""

import posixpath
from pathlib import Path

from .. import git, names
from ..listing import Listing, start_listing


def ignored_entries(root: Path) -> set[str]:
    """A folder that is ignored as a whole is one entry, with a closing slash."""
    return _listed(root, "--others", "--ignored", "--directory")


def all_paths(root: Path) -> set[str]:
    """Those that git does not ignore, in submodules too. Outside git there are none."""
    if not (root / ".git").exists():
        return set()
    return Listing(root, git.finish(start_listing(root))).paths


def folders_with(root: Path, name: str) -> list[str]:
    """The folders that hold a file of this name. Outside git, only the root is looked at."""
    paths = {name} | _listed(root, "--cached", "--others", "--", f"*/{name}")
    return sorted(posixpath.dirname(path) for path in paths if (root / names.native(path)).is_file())


def _listed(root: Path, *options: str) -> set[str]:
    if not (root / ".git").exists():
        return set()
    output = git.finish(git.start(root, "ls-files", "-z", "--exclude-standard", *options))
    return set(names.from_bytes(output).split("\0")) - {""}
