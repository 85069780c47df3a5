"""A coding task's own git worktree, and the patch that comes out of it."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from backstay.common.errors import BackstayError, Code
from backstay.sync import git
from backstay.sync.project import project_at

_COMMIT = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")
_FETCH_SECONDS = 120
# Whatever the owner's settings say, the sender must be able to `git apply` it.
_PLAIN_DIFF = ("--binary", "--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", "-U3")
_PACKAGE_FOLDERS = (".venv", "venv", "node_modules")
_LITTER = (":!*.pyc", ":!*.pytest_cache/*")


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    return git.finish(git.start(folder, "-c", "core.hooksPath=/dev/null", *arguments), given)


def repository_for(projects: Sequence[str], repositories: Sequence[Path]) -> Path:
    """Only a checkout that the owner has named is used: a task cannot point at a folder."""
    for folder in repositories:
        if set((project := project_at(folder)).keys) & set(projects):
            return project.root
    advice = "Its owner can add one with `backstay agency allow USER --full --repo PATH`."
    raise BackstayError(Code.PERMISSION_DENIED, f"This node has no checkout of the task's repository. {advice}")


def _require_commit(repository: Path, commit: str) -> None:
    def is_there() -> bool:
        return git.ask(repository, "cat-file", "-e", f"{commit}^{{commit}}") is not None

    if not _COMMIT.fullmatch(commit):
        raise BackstayError(Code.PERMISSION_DENIED, f"{commit[:80]!r} is not the id of a commit.")
    if not is_there():
        with git.start(repository, "fetch", "--quiet", "--all") as fetch:
            with contextlib.suppress(subprocess.TimeoutExpired):
                fetch.communicate(timeout=_FETCH_SECONDS)
            fetch.kill()
    if not is_there():
        raise BackstayError(Code.NOT_FOUND, f"The node cannot fetch the commit {commit[:12]}. Push it, then retry.")


@contextlib.contextmanager
def worktree(repository: Path, commit: str, folder: Path) -> Iterator[None]:
    """The owner's own files, index and branches are left as they are."""
    _require_commit(repository, commit)
    # Forced, as git may still list the folder after a crash.
    _git(repository, "worktree", "add", "--quiet", "--force", "--detach", str(folder), commit)
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        git.ask(repository, "worktree", "remove", "--force", str(folder))


def apply(folder: Path, patch: bytes) -> bool:
    with contextlib.suppress(BackstayError):
        _git(folder, "apply", "--whitespace=nowarn", given=patch)
        return True
    return False


def patch_since(folder: Path, commit: str) -> bytes:
    """New files and whatever the agent committed are in it."""
    _git(folder, "add", "--all")
    return _git(folder, "diff", "--cached", *_PLAIN_DIFF, commit, "--", ".", *_LITTER)


def lend_packages(repository: Path, folder: Path) -> None:
    """So that a check can resolve imports. Only after the agent has ended, which might install into them."""
    for name in _PACKAGE_FOLDERS:
        if (repository / name).is_dir() and not os.path.lexists(folder / name):
            (folder / name).symlink_to(repository / name)
