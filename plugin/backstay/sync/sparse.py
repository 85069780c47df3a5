"""The files outside a sparse checkout. They are part of the project, so they are read from git's objects."""

from collections.abc import Mapping
from pathlib import Path

from . import fingerprints, names, objects
from .exclusions import reason_by_name
from .fingerprints import Fingerprint
from .objects import LINK_MODE, Blob

ABSENT = "outside_checkout"
# Past this, the checkout is sparse because the repository is too large to handle whole.
MOST_FILES = 20_000
_READ_AT_ONCE = 500


def take(root: Path, blobs: Mapping[str, Blob], max_bytes: int, *, is_readable: bool) -> dict[str, Fingerprint]:
    sizes: dict[str, int] = {}
    for owner in {blob.owner for blob in blobs.values()} if is_readable else ():
        sizes |= objects.sizes(root / names.native(owner), [blob.id for blob in blobs.values() if blob.owner == owner])
    found, wanted = {}, []
    for path, blob in blobs.items():
        if blob.mode == LINK_MODE:
            reason = "symlink"
        elif blob.id not in sizes:
            reason = ABSENT
        else:
            reason = "too_large" if sizes[blob.id] > max_bytes else ""
        if reason := reason_by_name(path) or reason:
            found[path] = Fingerprint(None, git_id=blob.id, skipped=reason)
        else:
            wanted.append(path)
    for start in range(0, len(wanted), _READ_AT_ONCE):
        batch = {path: blobs[path] for path in wanted[start : start + _READ_AT_ONCE]}
        contents = objects.read(root, batch.values())
        for path, blob in batch.items():
            found[path] = fingerprints.of_content(path, contents[blob.id], None, in_tree=True)._replace(git_id=blob.id)
    return found
