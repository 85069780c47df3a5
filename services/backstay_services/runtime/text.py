"""Bytes become text as in Firefox: by a byte-order mark, or else by its detector, which takes valid UTF-8 as such."""

import codecs

import webencodings

from backstay.common.files import with_line_feeds

_MOST_STRAY_SHARE = 1 / 3


def read(data: bytes) -> tuple[str, codecs.CodecInfo]:
    """The text, without a byte-order mark and with U+FFFD for what cannot be read, and the codec that read it."""
    # Most files are ASCII, which needs no library.
    if data.isascii():
        return data.decode(), webencodings.UTF8.codec_info
    # An idle service does without the detector's memory.
    import chardetng_py

    # charset-normalizer takes a short `café` for Urdu, and often misreads valid UTF-8 that has symbols in it.
    guess = chardetng_py.detect(_without_stray_bytes(data), allow_utf8=True)
    # Of its names, only the one for Thai is not a label of the web's.
    text, encoding = webencodings.decode(data, guess.replace("cp874", "windows-874"))
    return text, encoding.codec_info


def _without_stray_bytes(data: bytes) -> bytes:
    """One bad byte would make the detector rule out UTF-8. In a legacy encoding, most bytes past ASCII are bad."""
    valid = data.decode(errors="ignore").encode()
    beyond_ascii = len(data) - len(data.decode("ascii", "ignore"))
    return valid if len(data) - len(valid) <= beyond_ascii * _MOST_STRAY_SHARE else data


def decoded(data: bytes) -> str:
    """With its line endings as they are."""
    return read(data)[0]


def shown(data: bytes) -> str:
    """Whatever ended its lines, a line feed does now."""
    return with_line_feeds(decoded(data))
