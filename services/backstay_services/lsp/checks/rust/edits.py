"""The lines that a change touched, and those that may use what it redefined. Lines count from 0."""

import re

from ... import mentions
from ...view import View
from ..model import Change
from .layout import layout_of

Lines = dict[str, set[int]]
_ITEM = re.compile(r"\b(?:fn|struct|enum|trait|type|const|static)\s+(\w+)")


def changed_lines(view: View, change: Change, path: str) -> set[int]:
    if path not in change.touched:
        return set()
    history = change.history(view, path)
    # Where lines were only removed, the next one stands for them.
    return history.changed_lines | {block.new.start for block in history.blocks if not block.same}


def possible_uses(view: View, change: Change, root: str, paths: list[str]) -> Lines:
    """By name alone, in the whole workspace."""
    names: set[str] = set()
    for history in (change.history(view, path) for path in paths if path in change.touched):
        names |= mentions.changed_definitions(history.text, history.blocks) & set(_ITEM.findall(history.text.content))
    layout, found = layout_of(change.new), Lines()
    sources = [
        path for path in change.new.paths if names and path.endswith(".rs") and layout.workspace_of(path) == root
    ]
    for name in names:
        for path, _ in mentions.files_mentioning(view, name, sources):
            found.setdefault(path, set()).update(at.line for at in view.mirror.text(path).mentions(name))
    return found
