"""Patches that `git apply` takes, whatever a file's encoding and line endings."""

import base64
import difflib
import re
import string
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from backstay.common.files import decode, detect_encoding
from backstay.common.snapshots import git_id

from .text import Position, Text

_BINARY_LINE_BYTES = 52


@dataclass(frozen=True, order=True)
class Edit:
    start: Position
    end: Position
    text: str

    def clashes_with(self, other: "Edit") -> bool:
        return self != other and self.start < other.end and other.start < self.end


def patch_for(path: str, original: bytes, edits: Iterable[Edit]) -> str:
    text = Text(decode(original))
    newline = "\r\n" if "\r\n" in text.content else "\n"
    pieces, done = [], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
        pieces += [text.content[done : text.offset(edit.start)], re.sub(r"\r?\n", newline, edit.text)]
        done = max(done, text.offset(edit.end))
    bom, encoding = detect_encoding(original)
    changed = bom + "".join([*pieces, text.content[done:]]).encode(encoding)
    if changed == original:
        return ""
    old_name, new_name = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    header = f"diff --git {old_name} {new_name}\n"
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
