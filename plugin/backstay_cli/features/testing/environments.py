"""The variables under which a runner sees the project's packages, and the code of the checkout that it runs in."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from backstay.features.code.runners.groups import Group, folders_above
from backstay.features.code.runners.python import environment_of, python_in
from backstay.sync import git
from backstay.sync.ecosystems.python import editable_folders
from backstay.sync.roots import git_root

REPORTERS = Path(__file__).with_name("reporters")
# Tests may print their environment; and inside a git hook, the others would point their own git at this repository.
_WITHHELD = ("BACKSTAY_TOKEN", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class Surroundings:
    """Of one group. Its packages are always those that are installed for the working tree."""

    def __init__(self, root: Path, group: Group, chosen_environment: str) -> None:
        self._root, self._group = root, group
        self._is_python = "{python}" in group.runner.command
        environment = environment_of(root, group.folder, chosen_environment) if self._is_python else None
        self._sites = environment.sites if environment else ()
        self.python = python_in(environment) or Path(shutil.which("python3") or "python")

    def package_folders(self) -> list[Path]:
        return [*self._sites, *self._node_modules(self._root)]

    def variables(self, checkout: Path) -> dict[str, str]:
        found = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
        programs = [folder / ".bin" for folder in self._node_modules(checkout)]
        if self._is_python:
            programs.insert(0, self.python.parent)
            found["PYTHONPATH"] = os.pathsep.join(map(str, dict.fromkeys([*self._python_path(checkout), REPORTERS])))
            # Python tells a stale cache by the second and the size, and an agent edits faster than that.
            found["PYTHONDONTWRITEBYTECODE"] = "1"
        found["PATH"] = os.pathsep.join([*map(str, programs), found.get("PATH", os.defpath)])
        return found | {"NO_COLOR": "1", "PWD": str(checkout / self._group.folder), **self._group.runner.environment}

    def _node_modules(self, checkout: Path) -> list[Path]:
        folders = (checkout / folder / "node_modules" for folder in folders_above(self._group.files[0]))
        return list(filter(Path.is_dir, folders))

    def _python_path(self, checkout: Path) -> Iterator[Path]:
        """An editable install names one checkout, and a plain one is a stale copy. Either would hide this code."""
        for entry in filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)):
            yield (self._counterpart(Path(entry), checkout) if os.path.isabs(entry) else None) or Path(entry)
        for site in self._sites:
            with contextlib.suppress(OSError):
                yield from filter(None, (self._counterpart(folder, checkout) for folder in editable_folders(site)))
        source = checkout / self._group.folder / "src"
        if source.is_dir() and not (source / "__init__.py").exists():
            yield source

    def _counterpart(self, folder: Path, checkout: Path) -> Path | None:
        """Of a folder in this working tree, or in another of the same repository."""
        folder = folder.resolve()
        owner = self._root if folder.is_relative_to(self._root) else git_root(folder)
        if not owner or git.shared_folder(owner) != git.shared_folder(self._root) or "site-packages" in folder.parts:
            return None
        return checkout / folder.relative_to(owner)
