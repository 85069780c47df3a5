"""Reads a command's output of any size, with bounded memory."""

import codecs
import os
from typing import IO

from ..common.clipping import join_ends

_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MOST_BYTES_PER_CHAR = 4


def read_output(file: IO[bytes], limit: int) -> str:
    """Read a file that can seek. Of one with far more than `limit` characters, read only the two ends."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(_MOST_BYTES_PER_CHAR * limit)
    # Bytes that are no UTF-8 become escapes such as \xe9, so that none is lost.
    encoding = {_UTF16[0]: "utf-16-le", _UTF16[1]: "utf-16-be"}.get(head[:2], "utf-8")
    if len(head) == size:
        return head.decode(encoding, "backslashreplace")
    file.seek(size - 2 * limit)
    ends = (part.decode(encoding, "backslashreplace") for part in (head[: 2 * limit], file.read(2 * limit)))
    return join_ends(next(ends), next(ends), size, limit)
