"""What git does to a file between its objects and the disk: line ends, `$Id$`, encodings and filters.

git would run a filter's program to answer, so it is asked only for the attributes, and they are applied here.
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from . import git, names
from .exclusions import LFS_POINTER

_ATTRIBUTES = ("text", "crlf", "eol", "ident", "working-tree-encoding", "filter")
_BEYOND_LINE_ENDS = re.compile(rb"\s(ident\b|filter=|working-tree-encoding=)")
_INDEX_ENTRY = re.compile(
    rb"\d+ (\w+) 0\t([^\0]*)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n[^\0]*?size: (\d+)\tflags: \w+\n"
)
_SECOND = 1_000_000_000


class Conversion(NamedTuple):
    line_ends: bool = False
    ident: bool = False
    encoding: str = ""
    filter: str = ""

    def is_same(self, on_disk: bytes, stored: bytes) -> bool:
        """Whether git would store the file as it is stored."""
        if pointer := LFS_POINTER.match(stored):
            return on_disk == stored or pointer[1].decode() == hashlib.sha256(on_disk).hexdigest()
        data = on_disk
        if self.encoding:
            with contextlib.suppress(LookupError, UnicodeError):
                data = data.decode(re.sub(r"(?i)[BL]E-BOM$", "", self.encoding)).encode()
        if self.ident:
            data = re.sub(rb"\$Id:[^$\n]*\$", b"$Id$", data)
        return stored in (on_disk, data) or (self.line_ends and stored == data.replace(b"\r\n", b"\n"))


def with_crlf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def go_beyond_line_ends(attribute_files: Iterable[Path]) -> bool:
    """If not, only a file that has CRLF can be a converted one, and git need not be asked about any other."""
    for file in attribute_files:
        with contextlib.suppress(OSError):
            if _BEYOND_LINE_ENDS.search(file.read_bytes()):
                return True
    return False


def conversions_of(checkout: Path, paths: Collection[str]) -> dict[str, Conversion]:
    """The paths are relative to the checkout."""
    asking = git.look(checkout, "check-attr", "--stdin", "-z", *_ATTRIBUTES)
    automatic = git.ask(checkout, "config", "--type=bool-or-str", "core.autocrlf") in ("true", "input")
    fields = names.from_bytes(git.finish(asking, b"\0".join(map(names.to_bytes, paths)))).split("\0")
    given: dict[str, dict[str, str]] = {path: {} for path in paths}
    for path, attribute, value in zip(fields[0::3], fields[1::3], fields[2::3], strict=False):
        if value != "unspecified":
            given[path][attribute] = value
    return {path: _conversion(attributes, automatic) for path, attributes in given.items()}


def _conversion(attributes: dict[str, str], automatic: bool) -> Conversion:
    text = attributes.get("text") or attributes.get("crlf")
    line_ends = text != "unset" and bool(text or automatic or attributes.get("eol") in ("lf", "crlf"))
    named = {name: value for name, value in attributes.items() if value not in ("set", "unset")}
    encoding, program = named.get("working-tree-encoding", ""), named.get("filter", "")
    return Conversion(line_ends, attributes.get("ident") == "set", encoding, program)


def untouched(checkout: Path) -> dict[str, str]:
    """The id of each file that has not been written since git stored it or checked it out, by its times and size."""
    found = {}
    for blob_id, name, *numbers in _INDEX_ENTRY.findall(git.finish(git.look(checkout, "ls-files", "-sz", "--debug"))):
        changed, changed_part, written, written_part, size = map(int, numbers)
        with contextlib.suppress(OSError):
            status = os.lstat(checkout / os.fsdecode(name))
            recorded = (changed * _SECOND + changed_part, written * _SECOND + written_part, size)
            if recorded == (status.st_ctime_ns, status.st_mtime_ns, status.st_size):
                found[names.from_bytes(name)] = blob_id.decode()
    return found


def lfs_content(checkout: Path, pointer: bytes, max_bytes: int) -> bytes | None:
    """The file that a pointer stands for, if Git LFS has it on this machine and it is small enough to send."""
    if found := LFS_POINTER.match(pointer):
        name = found[1].decode()
        file = git.shared_folder(checkout) / "lfs/objects" / name[:2] / name[2:4] / name
        with contextlib.suppress(OSError):
            return file.read_bytes() if file.stat().st_size <= max_bytes else None
    return None
