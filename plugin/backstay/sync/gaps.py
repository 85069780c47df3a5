"""Puts into words what an answer could not see."""

from collections.abc import Iterable

from ..common.catalog import Json
from ..common.files import printable
from ..common.manifest import difference
from ..common.units import counted
from .snapshot import Baseline, Snapshot
from .sources import family_of, is_source
from .sparse import ABSENT
from .tree import WorkingTree

REASONS = {
    "ignored": "it is ignored by git or .backstayignore, or lies in another checkout",
    "secret": "it looks like a key or credential file",
    "binary": "it is binary",
    "too_large": "it is larger than BACKSTAY_MAX_FILE_BYTES",
    "symlink": "it is a link that leaves the repository",
    "unreadable": "it cannot be read",
    "unusable_name": "its path is not valid UTF-8, is too long or deep, or is reserved",
    "lfs_pointer": "it is a Git LFS pointer (run `git lfs pull`)",
    "not_fetched": "git has not fetched its baseline version (`git diff` or `git submodule update` would)",
    "submodule": "it is a submodule that has changed and is not checked out",
    ABSENT: "it lies outside the sparse checkout (run `git sparse-checkout add`)",
}
_MOST_NAMED = 5
# The tools that promise every use of a name.
_FIND_USES = ("lsp_references", "lsp_rename")


def _described(reasons: dict[str, str]) -> str:
    named = [f"{printable(path)[:200]}, as {REASONS[reasons[path]]}" for path in sorted(reasons)[:_MOST_NAMED]]
    if len(reasons) > len(named):
        named.append(f"and {counted(len(reasons) - len(named), 'more file')}")
    return "; ".join(named)


def _related(reasons: dict[str, str], paths: Iterable[str]) -> dict[str, str]:
    """Those files that could use what is in the `paths`."""
    families = set(map(family_of, paths)) - {""}
    return {path: reason for path, reason in reasons.items() if family_of(path) in families}


def in_change(tree: WorkingTree, baseline: Baseline | None, current: Snapshot, unsendable: dict[str, str]) -> str:
    """What keeps a change from passing; empty if nothing does. `unsendable` has what a patch made so."""
    # A baseline knows which of the skipped files have changed. Without one, any of them may have.
    unsent = unsendable if baseline else tree.skipped | unsendable
    found = {path: why for path, why in unsent.items() if is_source(path)}
    if baseline:
        found |= baseline.gaps
        if absent := {path: reason for path, reason in tree.skipped.items() if reason == ABSENT}:
            changed, removed = difference(baseline.manifest, current.manifest)
            # Nothing that was there before can be using a new file.
            found |= _related(absent, [path for path in (*changed, *removed) if path in baseline.manifest])
    return _described(found)


def with_caveats(tool: str, reply: Json, tree: WorkingTree) -> Json:
    """The stack cannot know that a use may lie in a file that it was never sent."""
    if tool not in _FIND_USES:
        return reply
    paths = reply.get("files") or [result["file_path"] for result in reply.get("results", ())]
    notes, more = [reply.get("note", "")], {}
    if unseen := _related(tree.skipped, paths):
        notes.append(f"This may be incomplete. Not searched: {_described(unseen)}.")
        more = {"complete": False} if "complete" in reply else {}
    if "patch" in reply and (outside := list(filter(tree.is_only_in_git, paths))):
        where = f"{counted(len(outside), 'file')} outside the sparse checkout, such as {outside[0]}"
        notes.append(f"The patch changes {where}; run `git sparse-checkout add` before you apply it.")
    note = " ".join(filter(None, notes))
    return reply | more | ({"note": note} if note else {})
