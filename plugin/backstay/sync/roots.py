"""Decides which folder is the workspace of a call."""

import functools
from pathlib import Path

from ..common.errors import BackstayError, Code
from . import git


def _is_too_broad(folder: Path) -> bool:
    user_home = Path.home().resolve()
    return folder == user_home or folder in user_home.parents or folder == folder.parent


def _is_ignored(root: Path, folder: Path) -> bool:
    if folder == root:
        return False
    files = [above / ".gitignore" for above in folder.parents if above.is_relative_to(root)]
    return _git_ignores(folder, tuple(map(_content, [*files, root / ".git/info/exclude"])))


@functools.lru_cache(maxsize=256)
def _git_ignores(folder: Path, rules: tuple[bytes, ...]) -> bool:
    """The rules are only part of the cache's key, so that git is asked again when they change."""
    return git.ask(folder, "check-ignore", "-q", ".") is not None


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


def git_root(folder: Path) -> Path | None:
    """The nearest checkout around a folder. One that tracks the whole home folder is no project."""
    folder = folder.resolve()
    root = next((parent for parent in (folder, *folder.parents) if _is_checkout(parent)), None)
    return None if root is None or _is_too_broad(root) else root


def _is_checkout(folder: Path) -> bool:
    return (folder / ".git/HEAD").is_file() or (folder / ".git").is_file()


def _is_submodule(checkout: Path, root: Path) -> bool:
    return git.own_folder(checkout).resolve().is_relative_to(git.own_folder(root).resolve() / "modules")


def workspace_root(folder: Path, file: Path | None = None) -> Path:
    """The root for a call made in `folder`, about `file` if it names one. Both paths are resolved."""
    if not folder.is_dir():
        raise BackstayError(Code.NOT_FOUND, f"{folder} is not a folder; name the repository's folder.")
    root = git_root(folder)
    if root is None or _is_ignored(root, folder):
        root = folder
    if file is not None:
        own = git_root(file.parent)
        inside = file.is_relative_to(root) and not _is_too_broad(root)
        if not inside or (own and own.is_relative_to(root) and not _is_submodule(own, root)):
            root = own or next(parent for parent in file.parents if parent.is_dir())
    if _is_too_broad(root):
        advice = "Change to a project's folder, or name one."
        raise BackstayError(Code.FAILED_PRECONDITION, f"{root} is a home or system folder, not a project. {advice}")
    return root
