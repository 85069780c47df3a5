"""The snapshot that a patch would give. git applies it to copies, so the user's files are never touched."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from ..common.errors import BackstayError, Code
from . import git, names
from .conversions import with_crlf
from .exclusions import reason_by_content, reason_by_name
from .hunks import recounted
from .snapshot import Snapshot
from .tree import WorkingTree
from .upload import TreeChanged

# As git writes it, then with the lost line endings of one written by hand.
_READINGS = ((), ("--ignore-whitespace",))


class Patched(NamedTuple):
    snapshot: Snapshot
    contents: dict[str, bytes]
    # By path, why a file as the patch leaves it cannot be sent.
    unsendable: dict[str, str]


def patched(tree: WorkingTree, snapshot: Snapshot, patch: str) -> Patched:
    diff = recounted(patch)
    context = ("--unidiff-zero",) if diff.lacks_context else ()
    depths = ("-p1",) if diff.has_prefixes else ("-p0", "-p1")
    complaint = ""
    for options in [(depth, *context, *reading) for depth in depths for reading in _READINGS]:
        try:
            with tempfile.TemporaryDirectory() as folder:
                after = _apply(snapshot, names.to_bytes(diff.text), Path(folder), options)
        except BackstayError as error:
            complaint = complaint or error.message.removeprefix("git failed: ")[:600]
        else:
            return _sent(tree, snapshot, after)
    advice = "Give a unified diff against the files as they are now, with paths from the repository root."
    raise BackstayError(Code.INVALID_ARGUMENT, f"The patch does not apply: {complaint}. {advice}")


def _apply(snapshot: Snapshot, patch: bytes, folder: Path, options: tuple[str, ...]) -> dict[str, bytes | None]:
    """Each file that the patch names, as it leaves it; None if it is gone."""

    def apply(*more: str) -> bytes:
        # No attribute of the user's own may convert the copies, or run a filter on them.
        settings = ("-c", "core.autocrlf=false", "-c", "core.symlinks=false", "-c", f"core.attributesFile={os.devnull}")
        return git.finish(git.start(folder, *settings, "apply", "--whitespace=nowarn", *options, *more), patch)

    # Otherwise git would look for a repository further up.
    git.new_empty_repository(folder)
    # In reverse, it lists the old names of renamed files.
    rows = (apply("--numstat", "-z") + apply("--numstat", "-z", "-R")).split(b"\0")
    files = {path: folder / names.native(path) for row in rows if (path := names.from_bytes(row.split(b"\t", 2)[-1]))}
    present = {path: snapshot.manifest[path] for path in files if path in snapshot.manifest}
    blobs = snapshot.read(list(present.values()))
    for path, digest in present.items():
        if digest not in blobs:
            raise TreeChanged
        files[path].parent.mkdir(parents=True, exist_ok=True)
        files[path].write_bytes(blobs[digest])
    # It refuses a path that leaves the folder.
    apply()
    after = {path: file.read_bytes() if os.path.isfile(file) else None for path, file in files.items()}
    for path, digest in present.items():
        # Under autocrlf, `git diff` writes LF for a file that has CRLF.
        if (data := after[path]) and 0 < blobs[digest].count(b"\r\n") == blobs[digest].count(b"\n"):
            after[path] = with_crlf(data) if b"\r\n" in data else data
    return after


def _sent(tree: WorkingTree, snapshot: Snapshot, after: dict[str, bytes | None]) -> Patched:
    contents, unsendable = {}, {}
    kept = tree.rules.kept(after)
    for path, data in after.items():
        if data is None:
            continue
        if path not in kept:
            unsendable[path] = "ignored"
        elif len(data) > tree.limits.max_file_bytes:
            unsendable[path] = "too_large"
        elif reason := reason_by_name(path) or reason_by_content(data):
            unsendable[path] = reason
        else:
            contents[path] = data
    result = Snapshot(snapshot.manifest.edited({}, after), snapshot.read).with_files(contents)
    return Patched(result, contents, unsendable)
