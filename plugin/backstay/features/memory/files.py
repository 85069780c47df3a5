"""The files that a memory is about: what they hold when it is written, and whether they still do when it is read."""

import contextlib
import functools
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import cast

from ...common.catalog import Json
from ...common.memories import check_files
from ...common.signature import Reply
from ...common.snapshots import content_hash, is_safe_path
from ...sync.names import native, portable

_PATH = re.compile(r"[\w./@+~\\-]+")
_MOST_LOOKUPS = 200
_MOST_MENTIONED = 20
_LARGEST_FILE = 20_000_000
_LISTS = ("results", "sources", "history", "replaced_by", "conversation", "similar")


def _inside(root: Path, path: Path) -> str:
    """The path from the root, or nothing if it leads elsewhere."""
    with contextlib.suppress(ValueError):
        if is_safe_path(relative := portable(Path(os.path.realpath(path)).relative_to(root).as_posix())):
            return relative
    return ""


def hash_now(root: Path, path: str) -> str | None:
    """None for a file that is gone, and nothing for one that cannot be looked at."""
    file = root / native(path)
    try:
        if not _inside(root, file):
            return ""
        if not file.is_file():
            return None
        return content_hash(file.read_bytes()) if file.stat().st_size <= _LARGEST_FILE else ""
    except OSError:
        return ""


def hashes_of(root: Path, folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Names start at the agent's folder or at the root. Those that are no file of the project are left out."""
    hashes = {}
    for name in names:
        for start in (folder, root):
            if os.path.isfile(file := start / os.path.expanduser(native(name.replace("\0", "")))):
                if (path := _inside(root, file)) and (digest := hash_now(root, path)):
                    hashes[path] = digest
                break
    return hashes


def within(root: Path, folder: Path, names: Iterable[str]) -> list[str]:
    """Those that are files of the project, from its root. It reads none of them."""
    places = (folder / os.path.expanduser(native(name.replace("\0", ""))) for name in names)
    return list(dict.fromkeys(path for place in places if os.path.isfile(place) and (path := _inside(root, place))))


def mentioned(root: Path, folder: Path, text: str) -> dict[str, str]:
    words = dict.fromkeys(word.rstrip(".").lstrip("@") for word in _PATH.findall(text))
    names = [word for word in words if "." in word or "/" in word or word.endswith("file")][:_MOST_LOOKUPS]
    return dict(list(hashes_of(root, folder, names).items())[:_MOST_MENTIONED])


def checked(reply: Reply, root: Path) -> Reply:
    """Mark each memory of a reply whose files have changed or gone."""
    look, fields = functools.cache(functools.partial(hash_now, root)), cast(Json, reply)
    marked: Json = {name: [check_files(memory, look) for memory in fields[name]] for name in _LISTS if name in fields}
    if "entry" in fields:
        marked["entry"] = check_files(fields["entry"], look)
    return cast(Reply, fields | marked)
