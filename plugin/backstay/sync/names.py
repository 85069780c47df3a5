"""File names travel as UTF-8, whatever Python takes this machine's names to be: in some locales, ASCII."""

import os


def from_bytes(name: bytes) -> str:
    return name.decode(errors="surrogateescape")


def to_bytes(name: str) -> bytes:
    return name.encode(errors="surrogateescape")


def portable(native_name: str) -> str:
    """A name from the file system, as snapshots and replies have it."""
    return native_name if native_name.isascii() else from_bytes(os.fsencode(native_name))


def native(name: str) -> str:
    """A name of a snapshot or an argument, as the file system takes it."""
    return name if name.isascii() else os.fsdecode(to_bytes(name))
