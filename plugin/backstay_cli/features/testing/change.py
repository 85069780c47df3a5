"""The working tree beside its baseline, with the files that the stack never sees."""

from pathlib import Path

from backstay.common.manifest import difference
from backstay.core.caller import Caller
from backstay.sync import git, names, objects
from backstay.sync.pins import PREFIX
from backstay.sync.sources import is_source
from backstay.sync.workspace import workspace_at

# Left in git or in LFS, or too private to compare.
_NOT_COMPARED = ("outside_checkout", "lfs_pointer", "secret")


class Change:
    def __init__(self, client: Caller, root: Path, baseline: str) -> None:
        self.root = root
        self._workspace = workspace = workspace_at(root, client.home, client.settings)
        tree = workspace.tree
        with workspace.lock:
            self.current = tree.scan()
            self.baseline = workspace.baseline(baseline, self.current)
            self.in_git = tree.in_git
            listed = tree.listing.paths if tree.listing else tree.skipped.keys()
            # Such as images and databases that tests read.
            self.unsent = sorted(path for path in listed if path not in self.current.manifest)
            # A pin keeps none of them, so they are compared with HEAD.
            revision = workspace.baselines.tree_id("HEAD" if baseline.startswith(PREFIX) else baseline)
            # Those that differ, each with its id in the baseline: empty if it is new.
            self.unsent_changes = self._unsent_changes(revision) if revision and self.baseline else {}

    def _unsent_changes(self, revision: str) -> dict[str, str]:
        assert self.baseline
        tree, (blobs, _) = self._workspace.tree, objects.list_tree(self.root, "", revision)
        submodules = tuple(f"{path}/" for path in self._workspace.baselines.submodules())
        # Unlike `git diff`, it never writes the index. But it also names files that were only touched.
        suspects = git.finish(git.look(self.root, "diff-index", "--name-only", "-z", revision))
        found = {path: "" for path in self.unsent if path not in blobs and not path.startswith(submodules)}
        for path in names.from_bytes(suspects).split("\0")[:-1]:
            known, blob = tree.files.get(path), blobs.get(path)
            is_sent = path in self.current.manifest or path in self.baseline.manifest
            if blob and blob.mode.startswith("100") and not is_sent and not (known and known.git_id == blob.id):
                found[path] = blob.id
        return {path: blob for path, blob in found.items() if tree.skipped.get(path) not in _NOT_COMPARED}

    def sources_edited_since(self) -> list[str]:
        with self._workspace.lock:
            changed, removed = difference(self.current.manifest, self._workspace.tree.scan().manifest)
        return sorted(filter(is_source, [*changed, *removed]))
