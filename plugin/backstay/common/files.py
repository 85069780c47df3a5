"""Reading text as people save it, and writing files so that no reader sees half of one."""

import codecs
import os
import re
from pathlib import Path

_BOMS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))


_DECLARATION = re.compile(rb"(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")


def declared_encoding(data: bytes) -> str:
    """What a `# coding:` comment in the first two lines says, and otherwise UTF-8."""
    declaration = _DECLARATION.match(data[:1000])
    return declaration.group(1).decode() if declaration else "utf-8"


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def detect_encoding(data: bytes) -> tuple[bytes, str]:
    """Return the byte-order mark and an encoding that decodes the rest: marked, declared, UTF-8 or else Latin-1."""
    bom, encoding = next(((bom, name) for bom, name in _BOMS if data.startswith(bom)), (b"", "utf-8"))
    try:
        if not bom and not data.isascii():
            encoding = declared_encoding(data)
        data[len(bom) :].decode(encoding)
    except (UnicodeError, LookupError):
        return b"", "latin-1"
    return bom, encoding


def decode(data: bytes) -> str:
    """Turn a file into text, without its byte-order mark and with its line endings as they are."""
    bom, encoding = detect_encoding(data)
    return data[len(bom) :].decode(encoding)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def text_of(data: bytes) -> str:
    """For reading only: whatever ended its lines, a line feed does now."""
    return with_line_feeds(decode(data))


def write_atomically(path: Path, data: bytes, mode: int = 0o600) -> None:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
