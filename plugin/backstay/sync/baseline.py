"""The snapshot of a git revision, against which new problems are told from old ones."""

import os
from collections.abc import Sequence

from ..common.errors import BackstayError, Code
from ..common.snapshots import content_hash
from . import git, names
from .exclusions import reason_by_content, reason_by_name
from .snapshot import Snapshot
from .tree import WorkingTree


class Baselines:
    def __init__(self, tree: WorkingTree) -> None:
        self._tree = tree
        self._latest: tuple[tuple[str, str], Snapshot] | None = None

    def at(self, revision: str, current: Snapshot) -> Snapshot | None:
        """None when there is nothing to compare with."""
        if revision.lower() == "none":
            return None
        revision = "HEAD" if revision.lower() == "head" else revision
        if (tree_id := self.tree_id(revision)) is None:
            if revision == "HEAD":
                return None
            advice = 'Give a commit, branch or tag, `pin:NAME`, or "none".'
            raise BackstayError(Code.INVALID_ARGUMENT, f"The baseline {revision!r} is no git revision here. {advice}")
        key = (tree_id, self._tree.rules.text)
        if self._latest is None or self._latest[0] != key:
            self._latest = key, self._build(tree_id, current)
        return self._latest[1]

    def tree_id(self, revision: str) -> str | None:
        if not self._tree.in_git or "\0" in revision:
            return None
        return git.ask(self._tree.root, "rev-parse", "-q", "--verify", "--end-of-options", revision + "^{tree}")

    def is_borrowed(self, path: str) -> bool:
        """A submodule has a history of its own, so a baseline takes its files from the working tree."""
        return path.startswith(tuple(self._tree.submodules))

    def _build(self, tree_id: str, current: Snapshot) -> Snapshot:
        tree = self._tree
        git_ids, links = {}, []
        for line in git.finish(git.start(tree.root, "ls-tree", "-rlz", tree_id)).split(b"\0")[:-1]:
            facts, _, path = names.from_bytes(line).partition("\t")
            mode, kind, git_id, size = facts.split()
            if mode == "120000":
                links.append(path)
            elif kind == "blob" and int(size) <= tree.limits.max_file_bytes:
                git_ids[path] = git_id
        git_ids = {path: git_ids[path] for path in tree.rules.kept(git_ids) if not reason_by_name(path)}

        # Most blobs are files that the scan has hashed already.
        hashes = {known.git_id: known.hash for known in tree.files.values()}
        for git_id, data in git.read_blobs(tree.root, list(set(git_ids.values()) - hashes.keys())).items():
            hashes[git_id] = "" if reason_by_content(data) else content_hash(data)
        manifest = {path: hashes[git_id] for path, git_id in git_ids.items() if hashes[git_id]}
        stored = {digest: git_ids[path] for path, digest in manifest.items()}

        for path in links:
            target = tree.path_of(os.path.realpath(tree.locate(path)))
            if path in current.manifest and target in manifest:
                manifest[path] = manifest[target]
        manifest.update({path: digest for path, digest in current.manifest.items() if self.is_borrowed(path)})

        def read(wanted: Sequence[str]) -> dict[str, bytes]:
            blobs = git.read_blobs(tree.root, [stored[digest] for digest in wanted if digest in stored])
            from_disk = current.read([digest for digest in wanted if digest not in stored])
            return from_disk | {digest: blobs[stored[digest]] for digest in wanted if digest in stored}

        return Snapshot(current.manifest.moved_to(manifest), read)
