"""Test files that only a user's own row of runners.toml knows, such as shell scripts."""

import re
from pathlib import Path

from ...common import api
from ...core.caller import Caller
from ...sync.sources import family_of
from ...sync.workspace import workspace_at
from .runners.groups import grouped, takes
from .runners.table import added_by_users, runners_for

# A row may take `*.sh`, and not every script is a test.
_NAMED_AS_TEST = re.compile(r"(?i)test|spec|check")


def users_tests(client: Caller, root: Path, listed: list[api.Row]) -> list[api.Row]:
    """Those that are not listed yet. Nothing is known of what they read, so any change can reach them."""
    runners = runners_for(client.home, root)
    if not (added := added_by_users(runners)):
        return []
    workspace = workspace_at(root, client.home, client.settings)
    with workspace.lock:
        others = sorted(workspace.tree.files.keys() - {row["file_path"] for row in listed})
    likely = (path for path in others if _NAMED_AS_TEST.search(path) or not family_of(path))
    groups, _ = grouped(root, runners, (path for path in likely if any(takes(runner, path) for runner in added)))
    return [
        {"name": path.rpartition("/")[2], "file_path": path, "line": 1, "reason": f"is run by {group.runner.name}"}
        for group in groups
        if group.runner in added
        for path in group.files
    ]
