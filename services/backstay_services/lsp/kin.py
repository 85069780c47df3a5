"""Definitions that must keep the same name as another, though a server takes them for unrelated."""

import contextlib
import functools
import posixpath
import re

from . import mentions, symbols
from .connection import Refused
from .navigation import Location, Place, defined_at, location_of
from .symbols import Symbol
from .text import Position, utf16_length
from .view import View

_LONGEST_CLASS_HEADER = 20
# A view lasts for one call, in which many members and heirs lead to the same files.
_outline = functools.lru_cache(256)(symbols.outline)


def kin_of(view: View, name: str, targets: set[Location]) -> tuple[list[Place], list[Place]]:
    """Those that must, and those that may have to.

    In Go, they are twins in files of other builds. In Python, they are overrides and what they override; and a member
    of a Protocol may be tied to any other of its name.
    """
    places = {(target.file_path, target.line) for target in targets if not target.origin}
    paths = sorted(path for path, _ in places if view.language(path).name in ("go", "python"))
    defined = (symbol for path in paths for symbol in _named(view, path, name) if (path, symbol.line) in places)
    if not (symbol := next(defined, None)):
        return [], []
    sure, unsure = (
        (_twins(view, name, symbol), []) if symbol.file_path.endswith(".go") else _members(view, name, symbol)
    )

    def others(found: list[Symbol]) -> list[Place]:
        return [Place(each.file_path, each.position) for each in found if (each.file_path, each.line) not in places]

    return others(sure), others(unsure)


def _named(view: View, path: str, name: str) -> list[Symbol]:
    # Such a file is reported as unexamined when its mentions are asked about.
    with contextlib.suppress(Refused):
        return [symbol for symbol in _outline(view, path) if symbols.name_parts(symbol.name)[-1:] == [name]]
    return []


def _twins(view: View, name: str, symbol: Symbol) -> list[Symbol]:
    folder, server = posixpath.dirname(symbol.file_path), view.server(symbol.file_path)
    package = (path for path in mentions.files_like(view, symbol.file_path) if posixpath.dirname(path) == folder)
    return [
        other
        for path, _ in mentions.files_mentioning(view, name, [path for path in package if view.server(path) != server])
        for other in _named(view, path, name)
        if symbols.name_parts(other.name) == symbols.name_parts(symbol.name)
    ]


def _members(view: View, name: str, symbol: Symbol) -> tuple[list[Symbol], list[Symbol]]:
    """Those of this name whose classes inheritance joins, at any distance; and those that a Protocol may join."""
    if not _owner(view, symbol) or name.startswith("__"):
        return [], []
    defines = re.compile(rf"(?m)^[ \t]+((async +)?def +{re.escape(name)}\b|{re.escape(name)} *(:|= ))")
    lineages: dict[Symbol, set[Symbol]] = {}
    owners, bases = {}, dict[Symbol, list[Symbol]]()
    for path, content in mentions.files_mentioning(view, name, mentions.files_like(view, symbol.file_path)):
        for member in _named(view, path, name) if defines.search(content) else ():
            if owner := _owner(view, member):
                owners[member], lineages[member] = owner, _lineage(view, owner, bases)
    found = [symbol] if symbol in owners else []
    for member in found:
        # A class that inherits both makes one override the other, as a mixin does.
        heirs = [lineage for lineage in lineages.values() if owners[member] in lineage]
        found += [other for other in owners if other not in found and any(owners[other] in each for each in heirs)]
    promised = [m for m, owner in owners.items() if "Protocol" in view.mirror.text(m.file_path).line(owner.line - 1)]
    alike = list(owners) if any(member in found for member in promised) else promised
    return found, [member for member in alike if member not in found]


def _owner(view: View, member: Symbol) -> Symbol | None:
    name = member.name.rpartition(".")[0]
    classes = (each for each in _outline(view, member.file_path) if each.kind == "class" and each.name == name)
    return next((each for each in classes if each.line <= member.line <= each.end_line), None) if name else None


def _lineage(view: View, owner: Symbol, bases: dict[Symbol, list[Symbol]]) -> set[Symbol]:
    """The class and its ancestors in the repository. `bases` keeps what has been asked."""
    found = [owner]
    for each in found:
        if each not in bases:
            bases[each] = _bases(view, each)
        found += [base for base in bases[each] if base not in found]
    return set(found)


def _bases(view: View, owner: Symbol) -> list[Symbol]:
    text, first = view.mirror.text(owner.file_path), owner.line - 1
    header = "".join(text.lines[first : first + _LONGEST_CLASS_HEADER])
    # Type arguments and comments name no bases. They are blanked, so that the rest keeps its place.
    header = re.sub(r"\[[^\[\]\n]*\]|#.*", lambda found: " " * len(found[0]), header)
    if not (listed := re.match(r"\s*class\s+\w+\s*\((.*?)\)\s*:", header, re.DOTALL)):
        return []
    found = []
    for word in re.compile(r"\w+(?=\s*[,)])").finditer(header, listed.start(1), listed.end(1) + 1):
        before = header[: word.start()]
        position = Position(first + before.count("\n"), utf16_length(before.rpartition("\n")[2]))
        for at in defined_at(view, Place(owner.file_path, position)):
            outline = [] if at.origin else _outline(view, at.file_path)
            found += [each for each in outline if each.kind == "class" and each.line == at.line]
    return found


def named_in_string(view: View, place: Place, name: str) -> Location | None:
    """Where Python looks the name up as it runs: `getattr(x, "name")`, or `patch("pkg.module.name")`."""
    text, position = view.mirror.text(place.path), place.position
    line, column = text.line(position.line), text.column(position)
    before, is_last = line[:column], line[column + len(name) :].startswith(("'", '"'))
    is_looked_up = re.search(
        r"""(attr|attrgetter|methodcaller|patch\.object)\((.*, *)?["']$|["'][\w.]*\w[.:]$""", before
    )
    return location_of(view, place) if is_last and is_looked_up else None


def exports_in(view: View, path: str, name: str) -> list[Place]:
    """Where a Python file's `__all__` lists the name."""
    text = view.mirror.text(path)
    lists = re.finditer(r"(?m)^\s*__all__\b[^\[(\n]*(\[[^\]]*\]|\([^)]*\)|.*)", text.content)
    spans = [range(*found.span()) for found in lists]
    return [
        Place(path, position)
        for position in text.mentions(name)
        if any((at := text.offset(position)) in span and text.content[at - 1] in "'\"" for span in spans)
    ]
