"""Reads a command's output of any size, with bounded memory."""

import os
from typing import IO

from ...common.clipping import join_ends
from ...common.files import encoding_of

_MOST_BYTES_PER_CHAR = 4


def read_output(file: IO[bytes], limit: int) -> str:
    """Read a file that can seek. Of one with far more than `limit` characters, read only the two ends."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(_MOST_BYTES_PER_CHAR * limit)
    encoding = encoding_of(head)
    # Bytes that are not of that encoding become escapes such as \xe9, so that none is lost.
    if len(head) == size:
        return head.decode(encoding, "backslashreplace")
    file.seek(size - 2 * limit)
    ends = (part.decode(encoding, "backslashreplace") for part in (head[: 2 * limit], file.read(2 * limit)))
    return join_ends(next(ends), next(ends), size, limit)
