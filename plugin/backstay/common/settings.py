"""Limits that client and stack both apply."""

from .environment import Settings, setting


class SnapshotLimits(Settings):
    """Snapshots (client and stack)."""

    max_files: int = setting(200_000, "Files in one snapshot. A larger tree is refused.")
    max_file_bytes: int = setting(2_000_000, "Size of one file. Larger files are skipped and counted.")
