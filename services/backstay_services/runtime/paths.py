"""Paths in a snapshot: relative to its root, with slashes."""

import fnmatch
from collections.abc import Iterator


def folders_above(path: str) -> Iterator[str]:
    """Nearest first; the root is ""."""
    while path:
        yield (path := path.rpartition("/")[0])


def is_under(path: str, pattern: str) -> bool:
    """A caller's filter is a file, a folder or a glob. An empty one admits everything."""
    folder = pattern.removeprefix("./").rstrip("/")
    if not folder or f"{path}/".startswith(f"{folder}/"):
        return True
    return any(fnmatch.fnmatchcase(path, glob) for glob in (folder, f"{folder}/*", folder.replace("**/", "")))
