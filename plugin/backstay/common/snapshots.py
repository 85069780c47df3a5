"""Snapshots: manifests of path and content hash, named by their own hash."""

import hashlib
from collections.abc import Iterable, Mapping

Manifest = Mapping[str, str]

# In a dependency snapshot, `tree/...` lies in the working tree and `env/...` is a Python environment.
TREE = "tree/"
PYTHON_ENVIRONMENT = "env/"
# A JSON object in a dependency snapshot: symbolic links to make, both ends relative to the working tree.
LINKS = "links.json"


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def snapshot_id(manifest: Manifest) -> str:
    return content_hash("".join([f"{path}\0{manifest[path]}\0" for path in sorted(manifest)]).encode())


def difference(old: Manifest, new: Manifest) -> tuple[dict[str, str], list[str]]:
    """Return what changed or came, and what went."""
    known = old.get
    return {path: digest for path, digest in new.items() if known(path) != digest}, list(old.keys() - new.keys())


def apply_difference(old: Manifest, changed: Manifest, removed: Iterable[str]) -> dict[str, str]:
    new = dict(old)
    for path in removed:
        new.pop(path, None)
    new.update(changed)
    return new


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
