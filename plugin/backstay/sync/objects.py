"""Reads a repository's objects. A partial clone would fetch those that it lacks, so they are never asked for."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from . import git, names

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"


class Blob(NamedTuple):
    """A file in git's objects, or the commit that is recorded for a submodule."""

    # The checkout that has it, from the root: empty, or a submodule's path with a closing slash.
    owner: str
    mode: str
    id: str


def _is_partial(checkout: Path) -> bool:
    return any((git.shared_folder(checkout) / "objects/pack").glob("*.promisor"))


def sizes(checkout: Path, ids: Collection[str], tree: str | None = None) -> dict[str, int]:
    """Of those blobs that are here. They are looked for under `tree`, or else in the index."""
    present = set(ids)
    if present and _is_partial(checkout):
        # Unlike other commands, this one passes over what is missing.
        start = (tree,) if tree else ("--indexed-objects",)
        command = ("rev-list", "--objects", "--no-object-names", "--missing=allow-any", *start)
        present.intersection_update(git.finish(git.look(checkout, *command)).decode().split())
    if not present:
        return {}
    output = git.finish(git.look(checkout, "cat-file", "--batch-check"), "\n".join(present).encode())
    rows = [line.split() for line in output.decode().splitlines()]
    return {row[0]: int(row[-1]) for row in rows if row[-1].isdigit()}


def list_tree(checkout: Path, owner: str, tree: str) -> tuple[dict[str, Blob], dict[str, int]]:
    """A tree's entries by their paths from the root, and the size of each blob that is here."""
    is_partial = _is_partial(checkout)
    output = git.finish(git.look(checkout, "ls-tree", "-rz" if is_partial else "-rlz", tree))
    blobs, found = {}, {}
    for line in names.from_bytes(output).split("\0")[:-1]:
        facts, _, path = line.partition("\t")
        mode, _, blob_id, *size = facts.split()
        blobs[owner + path] = Blob(owner, mode, blob_id)
        if size and size[0].isdigit():
            found[blob_id] = int(size[0])
    if is_partial:
        found = sizes(checkout, [blob.id for blob in blobs.values() if blob.mode != SUBMODULE_MODE], tree)
    return blobs, found


def read(root: Path, blobs: Collection[Blob]) -> dict[str, bytes]:
    """By id. Each must be here."""
    found: dict[str, bytes] = {}
    for owner in {blob.owner for blob in blobs}:
        found |= git.read_blobs(root / names.native(owner), list({blob.id for blob in blobs if blob.owner == owner}))
    return found
