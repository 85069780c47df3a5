"""Installed packages' files, shared by hard links among one user's mirrors. They are most of what a mirror holds."""

import contextlib
import os
from pathlib import Path


class PackageFiles:
    """Named by their hashes. Where links cannot be made, each mirror writes its own."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def link(self, digest: str, location: str) -> bool:
        """Whether the file is now at `location`."""
        try:
            os.link(f"{self._folder}/{digest}", location)
        except OSError:
            return False
        return True

    def offer(self, locations: dict[str, str]) -> None:
        """By hash, files that a mirror has just written."""
        if locations:
            self._folder.mkdir(parents=True, exist_ok=True)
        for digest, location in locations.items():
            with contextlib.suppress(OSError):
                os.link(location, f"{self._folder}/{digest}")

    def forget_unused(self) -> None:
        for file in self._folder.glob("*"):
            with contextlib.suppress(OSError):
                if file.stat().st_nlink == 1:
                    file.unlink()
        with contextlib.suppress(OSError):
            self._folder.rmdir()
