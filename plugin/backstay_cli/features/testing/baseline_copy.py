"""The baseline as files, in a folder of Backstay's own. The working tree, the index and the stash are only read."""

import contextlib
import functools
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from backstay.common.errors import BackstayError, Code
from backstay.common.files import write_atomically
from backstay.sync import git, names
from backstay.sync.fingerprints import stamp_of

from .change import Change

# Made anew in the copy. Those of the working tree hold the change, and often its absolute paths.
_BUILT = ("target", "build", "_build", ".gradle", "__pycache__", "htmlcov", "coverage", ".tox", ".nox", ".next")
_CACHES = (".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".cache", ".vite", ".vite-temp", ".turbo")
# Of one ignored file or folder. A larger one is left out, as through a link the tests could write into it.
_MOST_IGNORED_BYTES = 100_000_000
_MOST_IGNORED_FILES = 10_000
_READ_AT_ONCE = 256


class BaselineCopy:
    """It is kept between runs, so that only what differs is written, and builds in it stay warm."""

    def __init__(self, change: Change, folder: Path) -> None:
        self._change = change
        self._root = change.root
        # Some tests look at the name of the project's folder.
        self._copy = folder.resolve() / "baseline" / self._root.name
        self._record = folder / "baseline.json"

    @functools.cached_property
    def checkout(self) -> Path:
        change, baseline = self._change, self._change.baseline
        assert baseline
        ignored = self._ignored()
        on_disk = [*change.unsent, *(path for entry in ignored for path in self._files_to_copy(entry))]
        # By path, what tells the file that belongs there from any other.
        wanted = {
            path: _identity(self._root / names.native(path)) for path in on_disk if path not in change.unsent_changes
        }
        wanted |= {path: blob for path, blob in change.unsent_changes.items() if blob}
        wanted |= dict(baseline.manifest.items())
        held = self._load()
        for path in held.keys() - wanted.keys():
            self._remove(path)
        stale = [path for path, what in wanted.items() if held.get(path) != [what, _identity(self._at(path))]]
        for start in range(0, len(stale), _READ_AT_ONCE):
            self._write(stale[start : start + _READ_AT_ONCE])
        for entry in ignored:
            self._lend_packages(entry.rstrip("/"))
        write_atomically(self._record, json.dumps({p: [w, _identity(self._at(p))] for p, w in wanted.items()}).encode())
        return self._copy

    def _at(self, path: str) -> Path:
        return self._copy / names.native(path)

    def _load(self) -> dict[str, list[str]]:
        """The record is gone while the copy changes, so a copy that was left half made is made anew."""
        with contextlib.suppress(OSError, ValueError):
            held: dict[str, list[str]] = json.loads(self._record.read_bytes())
            self._record.unlink()
            return held
        shutil.rmtree(self._copy, ignore_errors=True)
        self._copy.mkdir(parents=True, exist_ok=True)
        return {}

    def _remove(self, path: str) -> None:
        """With its folder if that is then empty, as Python would take it for a package."""
        target = self._at(path)
        if target.is_dir() and not target.is_symlink():
            shutil.rmtree(target)
        with contextlib.suppress(OSError):
            target.unlink(missing_ok=True)
            for folder in list(Path(path).parents)[:-1]:
                self._at(folder.as_posix()).rmdir()

    def _write(self, paths: list[str]) -> None:
        change, baseline = self._change, self._change.baseline
        assert baseline
        hashes = baseline.manifest
        texts = baseline.read([hashes[path] for path in paths if path in hashes])
        for path in paths:
            source, target = self._root / names.native(path), self._at(path)
            self._remove(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            if path in hashes and hashes[path] not in texts:
                raise BackstayError(Code.CONFLICT, f"{path} changed while the baseline was copied. Try again.")
            if path in hashes:
                target.write_bytes(texts[hashes[path]])
            elif blob := change.unsent_changes.get(path):
                target.write_bytes(git.finish(git.look(self._root, "cat-file", "--filters", f"--path={path}", blob)))
            elif source.is_symlink():
                target.symlink_to(self._destination(source))
            elif source.is_file():
                shutil.copyfile(source, target)
            if os.access(source, os.X_OK) and not target.is_symlink() and target.exists():
                target.chmod(0o755)

    def _destination(self, link: Path) -> Path:
        """A link to the project's own code, as to a workspace's package, must lead to the copy's."""
        real = link.resolve()
        if real.is_relative_to(self._root) and "node_modules" not in real.relative_to(self._root).parts:
            return self._copy / real.relative_to(self._root)
        return real

    def _ignored(self) -> list[str]:
        """Files, and folders with a closing slash. Installed packages count, whether or not git ignores them."""
        if not self._change.in_git:
            return [f"{name}/" for name in ("node_modules", ".venv", "venv") if (self._root / name).is_dir()]
        command = ("ls-files", "-z", "--others", "--ignored", "--directory", "--exclude-standard")
        listing = git.look(self._root, *command, "-xnode_modules", "-x.venv", "-xvenv")
        entries = set(names.from_bytes(git.finish(listing)).split("\0")[:-1])
        # git also names a folder that is not ignored, if all in it is.
        return sorted(entries - {f"{parent.as_posix()}/" for entry in entries for parent in Path(entry).parents})

    def _files_to_copy(self, entry: str) -> list[str]:
        """Generated code, local settings and the like. A revision has none, so the working tree's must do."""
        found, size = [], 0
        for file in _files_under(self._root / names.native(entry)):
            found.append(names.portable(file.relative_to(self._root).as_posix()))
            size += file.lstat().st_size
            if size > _MOST_IGNORED_BYTES or len(found) > _MOST_IGNORED_FILES:
                return []
        return found

    def _lend_packages(self, path: str) -> None:
        source, target = self._root / names.native(path), self._at(path)
        if not _holds_packages(source) or not source.is_dir():
            return
        self._remove(path)
        if source.name != "node_modules":
            target.parent.mkdir(parents=True, exist_ok=True)
            target.symlink_to(source)
            return
        for package in (*source.glob("[!@]*"), *source.glob("@*/*")):
            if package.name not in _CACHES:
                link = target / package.relative_to(source)
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(self._destination(package))


def _holds_packages(folder: Path) -> bool:
    return folder.name == "node_modules" or (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()


def _files_under(entry: Path) -> Iterator[Path]:
    if _holds_packages(entry):
        return
    if entry.is_symlink() or entry.is_file():
        yield entry
    elif entry.is_dir() and not _is_left_out(entry):
        for inner in entry.iterdir():
            yield from _files_under(inner)


def _is_left_out(folder: Path) -> bool:
    """A build of CMake's may have any name, and so may another checkout."""
    return folder.name in (*_BUILT, *_CACHES) or (folder / "CMakeCache.txt").exists() or (folder / ".git").exists()


def _identity(file: Path) -> str:
    with contextlib.suppress(OSError):
        return str(stamp_of(file.lstat()))
    return ""
