"""The files of a checkout and of its submodules, as git lists them."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from . import git, names
from .exclusions import TOOL_FOLDERS
from .objects import SUBMODULE_MODE, Blob

if TYPE_CHECKING:
    import subprocess

_COMMAND = ("ls-files", "-zt", "--stage", "--others", "--exclude-standard", *(f"-x{f}/" for f in TOOL_FOLDERS))
_UNTRACKED, _LEFT_IN_GIT = "?", "S"


def start_listing(checkout: Path) -> "subprocess.Popen[bytes]":
    return git.look(checkout, *_COMMAND)


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder above these paths. The root is the empty one."""
    folders = {""}
    for folder in {path.rpartition("/")[0] for path in paths}:
        while folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


class Listing:
    def __init__(self, root: Path, output: bytes) -> None:
        self.paths: set[str] = set()
        # Those that git does not expect on disk, as they lie outside a sparse checkout.
        self.outside: dict[str, Blob] = {}
        # By path, the commit that the index records.
        self.submodules: dict[str, str] = {}
        self._root = root
        # By owner, what git printed.
        self._outputs: dict[str, bytes] = {}
        self._add("", output)

    @property
    def owners(self) -> list[str]:
        """The checkout itself, as "", and each submodule that is checked out, with a closing slash."""
        return list(self._outputs)

    def is_checked_out(self, submodule: str) -> bool:
        return f"{submodule}/" in self._outputs

    def is_current(self, output: bytes) -> bool:
        """`output` is what git lists at the root now."""
        return output == self._outputs[""] and all(
            self._list(path) == self._outputs.get(f"{path}/") for path in self.submodules
        )

    def _list(self, submodule: str) -> bytes | None:
        folder = self._root / names.native(submodule)
        if folder.is_symlink() or not os.path.exists(git.own_folder(folder) / "HEAD"):
            return None
        return git.finish(start_listing(folder))

    def _add(self, owner: str, output: bytes) -> None:
        self._outputs[owner] = output
        inner = {}
        for row in names.from_bytes(output).split("\0")[:-1]:
            if row[0] == _UNTRACKED:
                # A name that ends in a slash is another checkout, and so another workspace.
                if row[-1] != "/":
                    self.paths.add(owner + row[2:])
                continue
            facts, _, name = row.partition("\t")
            if facts.startswith(SUBMODULE_MODE, 2):
                inner[owner + name] = facts.split()[2]
                continue
            self.paths.add(owner + name)
            if row[0] == _LEFT_IN_GIT:
                self.outside[owner + name] = Blob(owner, *facts.split()[1:3])
        self.submodules |= inner
        for path in inner:
            if (listed := self._list(path)) is not None:
                self._add(f"{path}/", listed)
