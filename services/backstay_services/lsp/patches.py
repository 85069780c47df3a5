"""Patches that `git apply` takes, whatever a file's encoding and line endings."""

import base64
import bisect
import difflib
import re
import string
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from backstay.common.snapshots import git_id

from ..runtime.text import read
from .text import Position, Text

_BINARY_LINE_BYTES = 52
_LONGEST_CHARACTER_BYTES = 4


@dataclass(frozen=True, order=True)
class Edit:
    start: Position
    end: Position
    text: str

    def clashes_with(self, other: "Edit") -> bool:
        return self != other and self.start < other.end and other.start < self.end


def _edited(original: bytes, edits: Iterable[Edit]) -> bytes:
    """Only the new text is encoded. The bytes around it are copied, so they stay even where they were misread."""
    content, codec = read(original)
    text, newline = Text(content), "\r\n" if "\r\n" in content else "\n"
    # The byte-order mark is not part of the text.
    mark = "\ufeff".encode(codec.name, "ignore")
    done = len(mark) if codec.name.startswith("utf") and original.startswith(mark) else 0
    pieces, characters_done = [original[:done]], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
        first = max(characters_done, text.offset(edit.start))
        last = max(first, text.offset(edit.end))
        start = _after(original, codec.name, done, first - characters_done)
        pieces += [original[done:start], re.sub(r"\r?\n", newline, edit.text).encode(codec.name)]
        done, characters_done = _after(original, codec.name, start, last - first), last
    return b"".join([*pieces, original[done:]])


def _after(data: bytes, encoding: str, start: int, characters: int) -> int:
    """The offset at which so many characters from `start` end."""
    ends = range(start, min(len(data), start + _LONGEST_CHARACTER_BYTES * characters) + 1)
    return ends[
        bisect.bisect_right(ends, characters, key=lambda end: len(data[start:end].decode(encoding, "replace"))) - 1
    ]


def patch_for(path: str, original: bytes, edits: Iterable[Edit], new_path: str = "") -> str:
    changed, new_path = _edited(original, edits), new_path or path
    old_name, new_name = _quoted(f"a/{path}"), _quoted(f"b/{new_path}")
    header = f"diff --git {old_name} {new_name}\n"
    if new_path != path:
        header += f"rename from {_quoted(path)}\nrename to {_quoted(new_path)}\n"
    if changed == original:
        return header if new_path != path else ""
    try:
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", data.decode()) for data in (original, changed))
    except UnicodeDecodeError:
        return header + _binary(original, changed)
    lines = difflib.unified_diff(old, new, old_name, new_name)
    return header + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _quoted(name: str) -> str:
    if re.fullmatch(r"[!#-\[\]-~]+", name):
        return name
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in name.encode()) + '"'


def _binary(old: bytes, new: bytes) -> str:
    """A reply is UTF-8, so a file in another encoding can be patched only in git's binary form."""
    packed, lines = zlib.compress(new), []
    for start in range(0, len(packed), _BINARY_LINE_BYTES):
        chunk = packed[start : start + _BINARY_LINE_BYTES]
        lines.append(string.ascii_letters.swapcase()[len(chunk) - 1] + base64.b85encode(chunk, pad=True).decode())
    return f"index {git_id(old)}..{git_id(new)}\nGIT binary patch\nliteral {len(new)}\n" + "\n".join(lines) + "\n\n"
