"""Edits of a user's settings. None is written unless, parsed again, the file says exactly what was meant.

The libraries that keep comments and layout sometimes move a key to another table, or change both ends of an alias. So
an edit is made on plain data, and a format's drafts are only proposals, which its strict parser must confirm.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.common.files import decode, encoded_like

from .changes import SettingsChange, content_of
from .values import is_same, unshared


class Format(Protocol):
    def parse(self, text: str) -> Json:
        """As the host would. Raises ValueError."""

    def drafts(self, text: str, old: Json, new: Json) -> Iterator[Callable[[], str]]:
        """Ways to write `new` over a text that holds `old`, best first."""


def edited(path: Path, form: Format, edit: Callable[[Json], object]) -> SettingsChange:
    """Plan an edit that keeps the encoding and line endings. `edit` changes the mapping, or raises ValueError."""
    original = content_of(path)
    try:
        old = form.parse(decode(original))
        edit(new := unshared(old))
    except (ValueError, RecursionError) as error:
        message = f"{path} cannot be read as settings, so nothing was changed. Correct it and try again: {error}"
        raise BackstayError(Code.FAILED_PRECONDITION, message) from None
    if is_same(old, new):
        return SettingsChange(path, original, original)
    if confirmed := list(_confirmed(original, form, old, new)):
        return SettingsChange(path, max(confirmed, key=lambda content: decode(content).count("#")), original)
    keys = ", ".join(f"`{key}`" for key in {**old, **new} if not is_same(old.get(key), new.get(key)))
    raise BackstayError(
        Code.FAILED_PRECONDITION,
        f"Changing {keys} in {path} would alter other settings too, so nothing was changed. Write that part in the "
        "usual way (one block, with no alias, merge or dotted key), correct any number out of range, and try again.",
    )


def _confirmed(original: bytes, form: Format, old: Json, new: Json) -> Iterator[bytes]:
    """The drafts that say what was meant, up to the first that also keeps every comment."""
    text = decode(original)
    newline = "\r\n" if "\r\n" in text else "\n"
    for write in form.drafts(text.replace("\r\n", "\n"), old, new):
        try:
            draft = write()
            content = encoded_like(original, draft.replace("\n", newline))
            is_faithful = is_same(form.parse(decode(content)), new)
        except Exception:  # A library may fail in any way on a layout that it cannot edit; the next draft may do.
            continue
        if is_faithful:
            yield content
            if draft.count("#") >= text.count("#"):
                return


def read_setting(path: Path, form: Format, key: str) -> Any:
    """None where the host would find none either."""
    with contextlib.suppress(OSError, ValueError):
        return form.parse(decode(path.read_bytes())).get(key)
    return None


def read_table(path: Path, form: Format, key: str) -> dict[str, Any]:
    return dict(table) if isinstance(table := read_setting(path, form, key), Mapping) else {}
