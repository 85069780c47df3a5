"""Snapshots: manifests of path and content hash, named by their own hash."""

import hashlib
from collections.abc import Collection, Mapping

Manifest = Mapping[str, str]

# In a dependency snapshot, `tree/...` lies in the working tree and `env/...` is a Python environment.
TREE = "tree/"
PYTHON_ENVIRONMENT = "env/"
# A JSON object in a dependency snapshot: symbolic links to make, both ends relative to the working tree.
LINKS = "links.json"
_MOST_TOUCHED = 1000


class _Edited(dict[str, str]):
    """A manifest that knows where it may differ from others of its line, so comparing them costs what the edits do."""

    line: object
    touched: frozenset[str]


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def git_id(data: bytes) -> str:
    """The name that git gives a file of this content."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def snapshot_id(manifest: Manifest) -> str:
    """The hash of `path NUL hash NUL` for each file, in order. It runs at each edit, so the loops are left to C."""
    paths = sorted(manifest)
    parts = [""] * (2 * len(paths) + 1)
    parts[:-1:2] = paths
    parts[1::2] = manifest.values() if paths == list(manifest) else map(manifest.__getitem__, paths)
    return content_hash("\0".join(parts).encode())


def difference(old: Manifest, new: Manifest) -> tuple[dict[str, str], list[str]]:
    """Return what changed or came, and what went."""
    if isinstance(old, _Edited) and isinstance(new, _Edited) and old.line is new.line:
        touched = sorted(old.touched | new.touched)
        old, new = ({path: each[path] for path in touched if path in each} for each in (old, new))
    known = old.get
    return {path: digest for path, digest in new.items() if known(path) != digest}, list(old.keys() - new.keys())


def apply_difference(old: Manifest, changed: Manifest, removed: Collection[str] = ()) -> Manifest:
    new = _Edited(old)
    for path in removed:
        new.pop(path, None)
    new.update(changed)
    if isinstance(old, _Edited) and len(old.touched) + len(changed) + len(removed) <= _MOST_TOUCHED:
        new.line, new.touched = old.line, old.touched.union(changed, removed)
    else:
        # In order, which makes each later sort a single pass.
        new = _Edited(sorted(new.items()))
        new.line, new.touched = object(), frozenset()
    return new


def recently_edited(manifest: Manifest) -> list[str]:
    """The paths that are the likeliest to be asked for."""
    return [path for path in manifest.touched if path in manifest] if isinstance(manifest, _Edited) else []


def folders_of(manifest: Manifest) -> set[str]:
    folders = {path.rpartition("/")[0] for path in manifest}
    while parents := {folder.rpartition("/")[0] for folder in folders} - folders:
        folders |= parents
    return folders - {""}


def is_safe_path(path: str) -> bool:
    """Whether a path stays inside whatever folder it is joined to, and can be written there."""
    try:
        parts = path.encode().split(b"/")
    except UnicodeEncodeError:
        return False
    if "\0" in path or len(path) > 2048:
        return False
    return all(part.lower() not in (b"", b".", b"..", b".git") and len(part) <= 255 for part in parts)
