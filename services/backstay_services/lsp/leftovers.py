"""The mentions of a name that a rename leaves: in documents, strings and comments."""

from collections.abc import Mapping, Sequence

from backstay.common.files import is_binary

from . import mentions, names
from .navigation import Location, Place
from .patches import Edit
from .text import word_pattern
from .view import View

_LONGEST_LINE = 200


def left_by_rename(view: View, place: Place, name: str, edits: Mapping[str, Sequence[Edit]]) -> list[Location]:
    """In code of the same language, a mention that the server left belongs to something else."""
    own_kind, found = set(mentions.files_like(view, place.path)), []
    for path, data in view.mirror.holding(name, view.mirror.files):
        if is_binary(data) or not word_pattern(name).search(data.decode()):
            continue
        text = view.mirror.text(path)
        in_code = {at for at in names.uses_in(text, name) if not text.is_in_docstring(at)} if path in own_kind else ()
        for at in text.mentions(name):
            if at not in in_code and not any(edit.start <= at < edit.end for edit in edits.get(path, ())):
                found.append(
                    Location(path, at.line + 1, text.column(at) + 1, text.line(at.line).strip()[:_LONGEST_LINE])
                )
    return sorted(found)
