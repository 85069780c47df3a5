"""The snapshot that a patch would give. git applies it to copies, so the user's files are never touched."""

import tempfile
from pathlib import Path

from ..common.errors import BackstayError, Code
from ..common.snapshots import is_safe_path
from . import git, names
from .exclusions import reason_by_content, reason_by_name
from .snapshot import Snapshot
from .upload import TreeChanged

# As git writes it; then with the miscounted hunks and lost line endings of one written by hand; then without a/ and b/.
_LENIENT = ("--recount", "--ignore-whitespace")
_READINGS = ((), _LENIENT, ("-p0", *_LENIENT))


def patched(snapshot: Snapshot, patch: str) -> Snapshot:
    text = (patch if patch.endswith("\n") else patch + "\n").encode()
    has_prefixes = any(line.startswith((b"--- a/", b"+++ b/", b"diff --git ")) for line in text.splitlines())
    complaint = ""
    for options in _READINGS[:2] if has_prefixes else (_READINGS[2], _LENIENT):
        try:
            with tempfile.TemporaryDirectory() as folder:
                return _apply(snapshot, text, Path(folder), options)
        except BackstayError as error:
            complaint = complaint or error.message.removeprefix("git failed: ")[:600]
    advice = "Give a unified diff against the files as they are now, with paths from the repository root."
    raise BackstayError(Code.INVALID_ARGUMENT, f"The patch does not apply: {complaint}. {advice}")


def _apply(snapshot: Snapshot, patch: bytes, folder: Path, options: tuple[str, ...]) -> Snapshot:
    def apply(*more: str) -> bytes:
        command = ("-c", "core.autocrlf=false", "-c", "core.symlinks=false", "apply", "--whitespace=nowarn")
        return git.finish(git.start(folder, *command, *options, *more), patch)

    # Otherwise git would look for a repository further up.
    git.new_empty_repository(folder)
    # In reverse, it lists the old names of renamed files.
    rows = (apply("--numstat", "-z") + apply("--numstat", "-z", "-R")).split(b"\0")
    paths = {path for row in rows if is_safe_path(path := names.from_bytes(row.split(b"\t", 2)[-1]))}
    present = {path: snapshot.manifest[path] for path in paths if path in snapshot.manifest}
    blobs = snapshot.read(list(present.values()))
    for path, digest in present.items():
        if digest not in blobs:
            raise TreeChanged
        (folder / names.native(path)).parent.mkdir(parents=True, exist_ok=True)
        (folder / names.native(path)).write_bytes(blobs[digest])
    apply()
    after = {
        path: (folder / names.native(path)).read_bytes() for path in paths if (folder / names.native(path)).is_file()
    }
    sendable = {path: data for path, data in after.items() if not (reason_by_name(path) or reason_by_content(data))}
    return Snapshot(snapshot.manifest.edited({}, paths), snapshot.read).with_files(sendable)
