"""The few things that the client asks of git."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..common.errors import BackstayError, Code
from .names import native, portable

if TYPE_CHECKING:
    import subprocess

# Set inside git's own hooks, where they would point every command at the hook's repository.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
# A partial clone fetches each object that it lacks. Older versions of git know only the second way to stop it.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


def start(root: Path, *arguments: str, variables: Mapping[str, str] | None = None) -> "subprocess.Popen[bytes]":
    # Most hooks find the project in a cache, and run nothing.
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}
    environment.update(variables or {})
    # A repository's settings can name a program as its file monitor; looking at files must run nothing.
    command = ["git", "-C", str(root), "-c", "core.fsmonitor=false", *map(native, arguments)]
    try:
        pipe = subprocess.PIPE
        return subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
    except FileNotFoundError:
        raise BackstayError(Code.FAILED_PRECONDITION, "git is not on the PATH; install it and try again.") from None


def look(root: Path, *arguments: str) -> "subprocess.Popen[bytes]":
    """Start a command that must not reach a remote."""
    return start(root, *arguments, variables=_OFFLINE)


def own_folder(checkout: Path) -> Path:
    """Where git keeps a checkout's index. In a worktree or a submodule, `.git` is a file that names the folder."""
    with contextlib.suppress(OSError):
        return checkout / os.fsdecode((checkout / ".git").read_bytes()).removeprefix("gitdir:").strip()
    return checkout / ".git"


def shared_folder(checkout: Path) -> Path:
    """Where git keeps the objects and settings, which worktrees share."""
    folder = own_folder(checkout)
    with contextlib.suppress(OSError):
        folder = folder / os.fsdecode((folder / "commondir").read_bytes()).strip()
    return folder.resolve()


def head_commit(checkout: Path) -> str:
    """Read from git's files, which spares a process. Empty where they are not plain, and git must be asked."""
    with contextlib.suppress(OSError, ValueError):
        head = (own_folder(checkout) / "HEAD").read_text("utf-8").strip()
        if branch := head.partition("ref: ")[2]:
            head = _branch_commit(shared_folder(checkout), branch)
        return head if bytes.fromhex(head) else ""
    return ""


def _branch_commit(folder: Path, branch: str) -> str:
    with contextlib.suppress(FileNotFoundError):
        return (folder / branch).read_text("ascii").strip()
    before, is_packed, _ = (folder / "packed-refs").read_bytes().partition(f" {branch}\n".encode())
    return before.rpartition(b"\n")[2].decode() if is_packed else ""


def finish(process: "subprocess.Popen[bytes]", given: bytes = b"", *, allowing: int = 0) -> bytes:
    """`allowing` is an exit code that is an answer too, and no failure."""
    output, complaint = process.communicate(given)
    if process.returncode not in (0, allowing):
        raise BackstayError(Code.FAILED_PRECONDITION, f"git failed: {complaint.decode(errors='replace').strip()}")
    return output


def new_empty_repository(folder: Path) -> Path:
    """All that git needs to take a folder for a repository. `git init` would cost one more process."""
    for part in ("objects", "refs"):
        (folder / ".git" / part).mkdir(parents=True)
    (folder / ".git/HEAD").write_bytes(b"ref: refs/heads/main\n")
    return folder


def ask(root: Path, *arguments: str) -> str | None:
    """Run a command whose failure means "no"."""
    process = start(root, *arguments)
    output, _ = process.communicate()
    return None if process.returncode else os.fsdecode(output).strip()


def paths_by_commit(log: bytes) -> list[list[str]]:
    """Reads `git log --name-only -z --format=format:%x00`: a NUL ends a path, and a line feed after it a commit."""
    commits = (commit.split("\0") for commit in os.fsdecode(log).split("\0\n"))
    return [paths for commit in commits if (paths := [portable(path) for path in commit if path])]


def read_blobs(root: Path, ids: Sequence[str]) -> dict[str, bytes]:
    output = finish(look(root, "cat-file", "--batch"), "\n".join(ids).encode()) if ids else b""
    blobs, offset = {}, 0
    for blob_id in ids:
        end = output.index(b"\n", offset)
        size = output[offset:end].split()[-1]
        if not size.isdigit():
            raise BackstayError(Code.FAILED_PRECONDITION, f"git lacks the object {blob_id}; run `git fetch`.")
        blobs[blob_id] = output[end + 1 : end + 1 + int(size)]
        offset = end + int(size) + 2
    return blobs
