"""Reading text as people save it, and writing files so that no reader sees half of one."""

import codecs
import io
import json
import os
import re
from pathlib import Path


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def encoding_of(data: bytes) -> str:
    """UTF-8, or what a byte-order mark says: Windows saves UTF-16 too."""
    return json.detect_encoding(data)


def decode(data: bytes) -> str:
    """A file's text, less its byte-order mark. Bytes that are no UTF-8 are kept, so `encoded_like` loses none.

    Damaged UTF-16 raises UnicodeDecodeError.
    """
    return data.decode(encoding_of(data), "surrogateescape")


def encoded_like(original: bytes, text: str) -> bytes:
    """The inverse of `decode`, for writing an edited file back."""
    return text.encode(encoding_of(original), "surrogateescape")


def printable(text: str) -> str:
    """Decoded text as a reply can carry it. A byte that `decode` kept shows as its character in Windows-1252."""
    return re.sub("[\udc80-\udcff]+", lambda kept: encoded_like(b"", kept[0]).decode("cp1252", "replace"), text)


def detect_encoding(data: bytes) -> tuple[bytes, str]:
    """`encoding_of`, for programs that expect the mark apart. The encoding reads and writes the mark itself."""
    return b"", encoding_of(data)


def declared_encoding(data: bytes) -> str:
    """What Python would read the file as: UTF-8, unless a `# coding:` comment names an encoding that it knows."""
    import tokenize

    try:
        return tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    except SyntaxError:
        return "utf-8"


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def text_of(data: bytes) -> str:
    """For reading only: whatever ended its lines, a line feed does now."""
    return with_line_feeds(printable(decode(data)))


def write_atomically(path: Path, data: bytes, mode: int = 0o600) -> None:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
