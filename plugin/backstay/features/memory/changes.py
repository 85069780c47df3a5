"""What has changed in a working tree since a failure, in a few words for each place."""

import difflib
from collections.abc import Collection, Iterator
from pathlib import Path

from ...common.files import decode
from ...common.manifest import difference
from ...common.redaction import redact
from ...core.caller import Caller
from ...sync.workspace import workspace_at
from . import definitions

# More is a change of branch or a formatter's run, in which the fix cannot be told.
_MOST_CHANGED = 20
_MOST_FILES = 4
_MOST_HUNKS = 3
_SIDE_CHARS = 160
_LARGEST_FILE = 200_000


def since(client: Caller, root: Path, pin: str, edited: Collection[str]) -> list[str]:
    """The files that the agent is known to have `edited` come first."""
    workspace = workspace_at(root, client.home, client.settings)
    with workspace.lock:
        now = workspace.tree.scan()
        if (then := workspace.baseline(pin, now)) is None:
            return []
        changed, removed = difference(then.manifest, now.manifest)
        paths = sorted([*changed, *removed], key=lambda path: (path not in edited, path))
        shown = [path for path in paths if path in edited or len(paths) <= _MOST_CHANGED][:_MOST_FILES]
        old = then.read([then.manifest[path] for path in shown if path in then.manifest])
        new = now.read([changed[path] for path in shown if path in changed])
    told = []
    for path in shown:
        if path not in changed:
            told.append(f"{path}: deleted")
        elif path not in then.manifest:
            told.append(f"{path}: created with {_quoted(_lines(new.get(changed[path], b'')))}")
        else:
            hunks = list(_hunks(path, _lines(old.get(then.manifest[path], b"")), _lines(new.get(changed[path], b""))))
            told += hunks[:_MOST_HUNKS] or [f"{path}: changed"]
    if rest := len(paths) - len(shown):
        told.append(f"other files changed: {rest}")
    return told


def _lines(data: bytes) -> list[str]:
    """A secret is known by its surroundings, so the whole file is redacted."""
    return redact(decode(data)).splitlines() if len(data) <= _LARGEST_FILE else []


def _hunks(path: str, old: list[str], new: list[str]) -> Iterator[str]:
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        before, after = old[start:end], new[new_start:new_end]
        if kind == "equal" or not (old and new) or not "".join(before + after).strip():
            continue
        name = definitions.around(new, new_start) if after else definitions.around(old, start)
        place = f"{path} ({name})" if name else path
        if before and after:
            yield f"{place}: {_quoted(before)} became {_quoted(after)}"
        else:
            yield f"{place}: {'added' if after else 'removed'} {_quoted(after or before)}"


def _quoted(lines: list[str]) -> str:
    text = " \u23ce ".join(line.strip() for line in lines if line.strip())
    return f"`{text[:_SIDE_CHARS]}…`" if len(text) > _SIDE_CHARS else f"`{text}`"
