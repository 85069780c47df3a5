"""Which project a folder belongs to. Reading and writing both ask here, so they cannot disagree."""

import contextlib
import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from ..common.environment import home
from ..common.errors import BackstayError, Code
from ..common.files import write_atomically
from ..common.snapshots import content_hash
from . import git
from .names import native, portable
from .roots import git_root

_REMOTE = re.compile(r"(?:[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d*)?|(?:[^/:]*@)?([^/:\\]{2,}):(?!//))/*(.+)")
_MOST_HOPS = 5


class Project(NamedTuple):
    root: Path
    # By its remote, its root commit and its path, as far as it has these. Memory is written under the first and read
    # under all, so nothing is lost when a folder gains a commit or a remote.
    keys: list[str]


def folder_at(cwd: Path, given: str = "") -> Path:
    try:
        return Path(os.path.realpath(cwd / os.path.expanduser(native(given))))
    except ValueError:
        raise BackstayError(Code.INVALID_ARGUMENT, f"{given[:200]!r} is not a usable path.") from None


def project_at(folder: Path) -> Project:
    """The folder need not exist any more, as in imported history."""
    folder, root = folder_at(folder), None
    with contextlib.suppress(OSError):
        root = git_root(folder)
    if root is None:
        return Project(folder, [_path_key(folder)])
    return Project(root, [*_git_keys(root), _path_key(main_checkout(root))])


def main_checkout(root: Path) -> Path:
    """The checkout that a worktree was added to."""
    shared = git.shared_folder(root)
    return shared.parent if shared.name == ".git" else root


def _path_key(folder: Path) -> str:
    return "path:" + portable(str(folder)).encode(errors="backslashreplace").decode()


def _git_keys(root: Path) -> list[str]:
    """Kept until git's settings change, as finding the root commit of a long history takes longer than a hook may."""
    cache, stamp = home() / "memory/projects" / content_hash(os.fsencode(root))[:24], None
    with contextlib.suppress(OSError, ValueError):
        status = (git.shared_folder(root) / "config").stat()
        stamp = [status.st_ino, status.st_ctime_ns, status.st_size]
        cached_stamp, keys = json.loads(cache.read_bytes())
        if cached_stamp == stamp:
            return list(keys)
    keys = [remote] if (remote := _remote(root)) else []
    if commit := git.ask(root, "rev-list", "--max-parents=0", "--first-parent", "HEAD"):
        keys.append(f"commit:{commit}")
        with contextlib.suppress(OSError):
            write_atomically(cache, json.dumps([stamp, keys]).encode())
    return keys


def _remote(checkout: Path) -> str:
    """`origin`, or else the first remote, without its scheme, user, port and `.git`. A local one is followed."""
    for _ in range(_MOST_HOPS):
        listed = git.ask(checkout, "config", "--local", "--get-regexp", r"^remote\..*\.url$") or ""
        urls = {name: url for line in listed.splitlines() for name, _, url in [line.partition(" ")]}
        if not (url := urls.get("remote.origin.url") or next(iter(urls.values()), "")):
            break
        if parts := _REMOTE.fullmatch(url):
            key = f"{parts[1] or parts[2]}/{parts[3].rstrip('/').removesuffix('.git')}".lower()
            return key.encode(errors="backslashreplace").decode()
        checkout = checkout / url.removeprefix("file://")
    return ""
