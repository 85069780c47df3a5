"""Remembers each file's hash for as long as its metadata proves that it has not changed."""

import os
import stat
import time
from collections.abc import Mapping
from typing import NamedTuple

from ..common.snapshots import content_hash, git_id
from .ecosystems import imported_packages
from .ecosystems.python_imports import imported_modules
from .exclusions import reason_by_content

Stamp = tuple[int, int, int, int]
# A file written this recently could be written again within the same tick of the file system's clock.
_RACY_NANOSECONDS = 50_000_000
_RACY_NANOSECONDS_COARSE = 2_100_000_000


class Fingerprint(NamedTuple):
    # None when the file must be read again next time.
    stamp: Stamp | None
    hash: str = ""
    # Empty for an installed package's file that is sent, as git never has one.
    git_id: str = ""
    size: int = 0
    # Why it is not sent; the hash is then empty.
    skipped: str = ""
    imports: tuple[str, ...] = ()
    # The rest is known only of the working tree's files. `lf_id` is set if every line ends in CRLF: the git id with LF.
    has_crlf: bool = False
    lf_id: str = ""
    # The Python modules that it imports, by their whole names, with spaces between.
    modules: str = ""


def stamp_of(status: os.stat_result) -> Stamp:
    """ctime is part of it, because a program can restore a file's size and mtime but not that."""
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def trusted_stamp(status: os.stat_result) -> Stamp | None:
    window = _RACY_NANOSECONDS if status.st_ctime_ns % 1_000_000_000 else _RACY_NANOSECONDS_COARSE
    return stamp_of(status) if time.time_ns() - max(status.st_ctime_ns, status.st_mtime_ns) > window else None


def is_current(location: str, stamp: Stamp | None) -> bool:
    try:
        return stamp_of(os.lstat(location)) == stamp
    except OSError:
        return False


def changed(prefix: str, files: Mapping[str, Fingerprint]) -> list[str]:
    """The files that must be read again. It is the hot loop of every call, so `is_current` is written out."""
    lstat, found = os.lstat, []
    for path, known in files.items():
        try:
            status = lstat(prefix + path)
            if known[0] == (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino):
                continue
        except (OSError, UnicodeError):  # A name that this locale cannot spell is found by the slower way.
            pass
        found.append(path)
    return found


def take(location: str, max_bytes: int, *, in_tree: bool = False) -> Fingerprint | None:
    """Read a file; None if there is none. A link is reported as such, for the caller to handle."""
    try:
        status = os.lstat(location)
        stamp = trusted_stamp(status)
        if stat.S_ISLNK(status.st_mode):
            return Fingerprint(None, skipped="symlink")
        if not stat.S_ISREG(status.st_mode):
            return None if stat.S_ISDIR(status.st_mode) else Fingerprint(None, skipped="unreadable")
        if status.st_size > max_bytes:
            return Fingerprint(stamp, skipped="too_large")
        with open(location, "rb") as file:
            data = file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return Fingerprint(None, skipped="unreadable")
    return of_content(location, data, stamp, in_tree=in_tree)


def of_content(path: str, data: bytes, stamp: Stamp | None, *, in_tree: bool) -> Fingerprint:
    if reason := reason_by_content(data):
        return Fingerprint(stamp, git_id=git_id(data), skipped=reason, has_crlf=b"\r\n" in data)
    found = Fingerprint(stamp, content_hash(data), size=len(data), imports=imported_packages(path, data))
    if not in_tree:
        return found
    crlf = data.count(b"\r\n")
    lf_id = git_id(data.replace(b"\r\n", b"\n")) if crlf and crlf == data.count(b"\n") else ""
    return found._replace(git_id=git_id(data), has_crlf=bool(crlf), lf_id=lf_id, modules=imported_modules(path, data))


def of_unsent_source(location: str, reason: str) -> Fingerprint:
    """It stays on this machine, but a verdict must know whether it has changed."""
    try:
        status = os.lstat(location)
        if not stat.S_ISREG(status.st_mode):
            return Fingerprint(None, skipped=reason)
        with open(location, "rb") as file:
            data = file.read()
    except OSError:
        return Fingerprint(None, skipped=reason)
    return Fingerprint(trusted_stamp(status), git_id=git_id(data), skipped=reason, has_crlf=b"\r\n" in data)
