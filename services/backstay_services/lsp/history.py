"""A file beside its earlier self."""

import posixpath
from dataclasses import dataclass

from backstay.common.manifest import Manifest, difference

from ..runtime.snapshots import Snapshots
from ..runtime.text import decoded
from .mirror import Mirror
from .text import Block, Text, compare

_MOST_RENAME_CANDIDATES = 50
_LEAST_SHARED_LINES = 0.5


@dataclass(frozen=True)
class History:
    # Its name in the baseline; None for a file that the baseline lacks.
    path: str | None
    text: Text
    blocks: list[Block]

    @property
    def changed_lines(self) -> set[int]:
        """Of the new text, from 0."""
        return {number for block in self.blocks if not block.same for number in block.new}


def history_of(snapshots: Snapshots, old_files: Manifest, mirror: Mirror, path: str) -> History:
    text = mirror.text(path)
    old_path = path if path in old_files else _renamed_from(snapshots, old_files, mirror, path)
    if old_path is None:
        return History(None, Text(""), [Block(False, range(0), range(len(text.lines)))])
    if old_files[old_path] == mirror.files[path]:
        return History(old_path, text, [Block(True, range(len(text.lines)), range(len(text.lines)))])
    old = Text(decoded(snapshots.blob(old_files[old_path])))
    return History(old_path, old, compare(old.lines, text.lines))


def _renamed_from(snapshots: Snapshots, old_files: Manifest, mirror: Mirror, path: str) -> str | None:
    """A file that has gone and that shares most of its lines with this one."""
    digest, suffix = mirror.files[path], posixpath.splitext(path)[1]
    gone = [old for old in difference(old_files, mirror.files)[1] if old.endswith(suffix)]
    gone.sort(key=lambda old: (old_files[old] != digest, posixpath.basename(old) != posixpath.basename(path), old))
    paths = {old_files[old]: old for old in reversed(gone[:_MOST_RENAME_CANDIDATES])}
    lines, shares = {line.strip() for line in mirror.text(path).lines}, []
    for old_digest, data in snapshots.blobs(paths):
        old_lines = {line.strip() for line in Text(decoded(data)).lines}
        shares.append((len(lines & old_lines) / max(len(lines), len(old_lines)), paths[old_digest]))
    return max(shares)[1] if shares and max(shares)[0] > _LEAST_SHARED_LINES else None
