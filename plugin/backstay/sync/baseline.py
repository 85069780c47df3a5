"""The snapshot of a git revision, against which new problems are told from old ones."""

from ..common.errors import BackstayError, Code
from . import git
from .revision import Revision
from .snapshot import Baseline, Snapshot
from .tree import WorkingTree


class Baselines:
    def __init__(self, tree: WorkingTree) -> None:
        self._tree = tree
        self._latest: tuple[object, Revision] | None = None
        # The commit that HEAD last named, and its tree.
        self._head = ("", "")

    def at(self, revision: str, current: Snapshot) -> Baseline | None:
        """None when there is nothing to compare with."""
        if revision.lower() == "none":
            return None
        revision = "HEAD" if revision.lower() == "head" else revision
        if (tree_id := self.tree_id(revision)) is None:
            if revision == "HEAD":
                return None
            advice = 'Give a commit, branch or tag that has been fetched, `pin:NAME`, or "none".'
            raise BackstayError(Code.INVALID_ARGUMENT, f"The baseline {revision!r} is no git revision here. {advice}")
        return self.revision(tree_id).against(current)

    def tree_id(self, revision: str) -> str | None:
        if not self._tree.in_git or "\0" in revision:
            return None
        if revision != "HEAD" or not (head := git.head_commit(self._tree.root)):
            return self._ask_git(revision)
        if self._head[0] != head and (tree_id := self._ask_git(head)):
            self._head = head, tree_id
        return self._head[1] if self._head[0] == head else None

    def _ask_git(self, revision: str) -> str | None:
        asking = git.look(self._tree.root, "rev-parse", "-q", "--verify", "--end-of-options", revision + "^{tree}")
        output, _ = asking.communicate()
        return None if asking.returncode else output.decode().strip()

    def revision(self, tree_id: str) -> Revision:
        key = (tree_id, self._tree.rules.text, self.submodules())
        if self._latest is None or self._latest[0] != key or not self._latest[1].is_whole:
            self._latest = key, Revision(self._tree, tree_id)
        return self._latest[1]

    def submodules(self) -> dict[str, str]:
        """By path, the commit that is recorded for each. It is empty for those whose files are on disk."""
        listing = self._tree.listing
        recorded = listing.submodules if listing else {}
        return {path: "" if listing and listing.is_checked_out(path) else commit for path, commit in recorded.items()}
