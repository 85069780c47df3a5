"""Names a file that nearly always changes with the changed ones, and was left out."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...common import api
from ...common.manifest import difference
from ...common.snapshots import short_hash
from ...core.caller import Caller
from ...sync.workspace import workspace_at

_LEAST_COMMITS, _LEAST_SHARE, _MOST_NAMED = 4, 0.75, 3


def notes_on_left_out(
    client: Caller, root: Path, arguments: api.CheckChangeRequest, changed: Sequence[str], commits: Sequence[str]
) -> list[str]:
    """Each of `commits` has the hashes of one commit's paths, with spaces between."""
    by_hash = {short_hash(path): path for path in changed}
    together: dict[str, Counter[str]] = {}
    for files in map(str.split, commits):
        for own in by_hash.keys() & files:
            together.setdefault(own, Counter()).update(files)
    usual = {
        other: f"in {count} of the last {counts[own]} commits to {by_hash[own]}"
        for own, counts in sorted(together.items())
        for other, count in counts.items()
        if other not in by_hash and count >= max(_LEAST_COMMITS, _LEAST_SHARE * counts[own])
    }
    # The reply's list leaves out prose, such as a changelog, so only the files can tell whether that was changed.
    if not usual or arguments.get("patch"):
        return []
    workspace = workspace_at(root, client.home, client.settings)
    with workspace.lock:
        current = workspace.tree.scan()
        baseline = workspace.baseline(arguments.get("baseline", "HEAD"), current)
    edited = difference(baseline.manifest if baseline else {}, current.manifest)[0]
    untouched = [path for path in current.manifest if short_hash(path) in usual and path not in edited]
    return [f"{path} is unchanged, though it changed {usual[short_hash(path)]}." for path in untouched[:_MOST_NAMED]]
