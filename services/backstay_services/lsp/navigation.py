"""Definitions, hovers and completions."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from backstay.common.c import OUTSIDE
from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

from ..runtime.calls import Tree
from ..runtime.text import decoded
from . import names, symbols
from .pool import Pool
from .protocol import HoverContents, Question, Targets, path_of, targets_in
from .text import Position, Text, utf16_length
from .view import View

# In the protocol's order, from 1.
_COMPLETION_KINDS = (
    *("text", "method", "function", "constructor", "field", "variable", "class", "interface", "module", "property"),
    *("unit", "value", "enum", "keyword", "snippet", "color", "file", "reference", "folder", "enum_member"),
    *("constant", "struct", "event", "operator", "type_parameter"),
)
_MOST_COMPLETIONS = 50
_LONGEST_HOVER = 6000
_LONGEST_LINE = 200
_IMPORT = re.compile(r"\s*(import|from|export)\b.*\b(import|from)\b|\s*import\b|.*\brequire\(")

# Where the mirror keeps Python's packages, Go's modules and Rust's crates.
_BEFORE_PACKAGE = re.compile(r"^(.*site-packages/|go/mod/|scratch/cargo/(sources/\w+/\w+\+|checkouts/\w+/))")


@dataclass(frozen=True)
class Place:
    path: str
    position: Position


@dataclass(frozen=True, order=True)
class Location:
    file_path: str
    line: int
    column: int
    text: str
    origin: str | None = None


def find_place(view: View, symbol: str, path: str, line: int | None, character: int | None) -> Place:
    if path and line is not None and character is not None and not symbol:
        if line >= (count := len(view.mirror.text(path).lines)):
            raise BackstayError(Code.INVALID_ARGUMENT, f"{path} ends at line {count - 1}; `line` counts from 0.")
        return Place(path, Position(line, character))
    if not symbol:
        raise BackstayError(Code.INVALID_ARGUMENT, "Give `symbol`, or `filepath` with `line` and `character`.")
    if path and line is not None and character is not None:
        position = Position(line, character)
        if [view.mirror.text(path).word_at(position)] == symbols.name_parts(symbol)[-1:]:
            return Place(path, position)
    return Place(*names.locate(view, symbol, path, line))


def _at(position: Position) -> Question:
    return {"position": position.as_point()}


def locations(view: View, answer: Targets) -> list[Location]:
    texts: dict[str, Text] = {}
    found = []
    for item in targets_in(answer):
        file = Path(path_of(uri := item.get("targetUri") or item["uri"]))
        start = Position.start_of(item.get("targetSelectionRange") or item["range"])
        path, origin = _in_a_jar(file) if uri.startswith("jdt:") else _describe(view, file)
        if path not in texts:
            texts[path] = _text_outside(file) if origin else view.mirror.text(path)
        line = texts[path].line(start.line).strip()[:_LONGEST_LINE]
        found.append(Location(path, start.line + 1, texts[path].column(start) + 1, line, origin))
    return list(dict.fromkeys(found))


def _in_a_jar(file: Path) -> tuple[str, str | None]:
    """jdtls names a class by its jar or module, its package and its file."""
    holder, package, name = ("", "", *file.parts[1:])[-3:]
    path = "/".join(filter(None, (holder, package.replace(".", "/"), name)))
    return path, "dependency" if holder.endswith(".jar") else "library"


def _text_outside(file: Path) -> Text:
    return Text(decoded(file.read_bytes()) if file.is_file() else "")


def defined_at(view: View, place: Place) -> list[Location]:
    """In C, its declaration too: that is all which the files that use a function are sure to have in common."""
    question = _at(place.position)
    found = locations(view, view.using(place.path, lambda session: session.ask("definition", place.path, question)))
    if symbols.is_in_c(view, place.path):
        declared = view.using(place.path, lambda session: session.ask("declaration", place.path, question))
        found += locations(view, declared)
        # Asked at either of the two, clangd gives only the other.
        found += [_location_of(view, s) for s in symbols.outline(view, place.path) if s.position == place.position]
    return list(dict.fromkeys(found))


def _describe(view: View, file: Path) -> tuple[str, str | None]:
    """A path that means something to the caller, and where it starts from if not the repository."""
    file = file.resolve()
    if file.is_relative_to(view.mirror.root):
        path = file.relative_to(view.mirror.root).as_posix()
        return path, None if path in view.mirror.files else "dependency"
    if file.is_relative_to(view.mirror.folder / OUTSIDE):
        return file.as_posix().rpartition("/include/")[2].removeprefix(f"{view.mirror.folder}/{OUTSIDE}"), "dependency"
    if file.is_relative_to(view.mirror.folder):
        return _BEFORE_PACKAGE.sub("", file.relative_to(view.mirror.folder).as_posix()), "dependency"
    return "/".join(file.parts[-2:]), "library"


def location_of(view: View, place: Place) -> Location:
    text, at = view.mirror.text(place.path), place.position
    return Location(place.path, at.line + 1, text.column(at) + 1, text.line(at.line).strip()[:_LONGEST_LINE])


def _location_of(view: View, symbol: symbols.Symbol) -> Location:
    return location_of(view, Place(symbol.file_path, symbol.position))


def definitions(
    pool: Pool, tree: Tree, view: View, symbol: str, find: Callable[[], Place]
) -> tuple[list[Location], str | None]:
    try:
        place = find()
    except names.Ambiguous as ambiguous:
        return [_location_of(view, candidate) for candidate in ambiguous.candidates], "Several symbols have this name."
    except BackstayError as error:
        if error.code == Code.NOT_FOUND and (found := _in_other_workspaces(pool, tree, symbol, None))[0]:
            return found
        raise
    results = _defined_in_c(view, place) if symbols.is_in_c(view, place.path) else defined_at(view, place)
    if any(result.file_path != place.path or not _IMPORT.match(result.text) for result in results):
        return results, None
    name = view.mirror.text(place.path).word_at(place.position)
    if name and (found := _in_other_workspaces(pool, tree, name, view.language(place.path).servers))[0]:
        return found
    if results:
        return results, "This is only its import, which the server cannot follow. Is the package installed?"
    if symbol:  # Some servers have no answer when asked at the definition itself.
        results = [_location_of(view, s) for s in symbols.outline(view, place.path) if s.position == place.position]
    return results, None if results else f"The server knows no definition of {name or 'what is at that position'}."


def _defined_in_c(view: View, place: Place) -> list[Location]:
    """clangd knows only the files that it has been shown, and from a definition it leads to the declaration."""
    name = view.mirror.text(place.path).word_at(place.position)
    found = defined_at(view, place)
    is_own = name and not any(each.origin for each in found)
    candidates = symbols.search_files(view, name, whole=True, least_likelihood=1)[0] if is_own else []
    for symbol in (each for each in candidates if not symbols.is_prototype(view, each)):
        at = Place(symbol.file_path, symbol.position)
        if at == place or not set(found).isdisjoint([location_of(view, at), *defined_at(view, at)]):
            return list(dict.fromkeys([location_of(view, at), *found]))
    return found


def _in_other_workspaces(
    pool: Pool, tree: Tree, name: str, servers: list[str] | None
) -> tuple[list[Location], str | None]:
    with contextlib.closing(pool.other_views(tree)) as views:
        for view in views:
            try:
                found = symbols.search(view, name, whole=True)[0]
            except BackstayError:
                continue
            if found := [symbol for symbol in found if servers in (None, view.language(symbol.file_path).servers)]:
                mirror = view.mirror
                note = f"Matched by name in {mirror.label}, as it was last synced (snapshot {mirror.snapshot[:12]})."
                return [replace(_location_of(view, symbol), origin=mirror.label) for symbol in found], note
    return [], None


def hover(view: View, place: Place) -> str:
    def as_markdown(part: HoverContents) -> str:
        if isinstance(part, list):
            return "\n\n".join(map(as_markdown, part))
        if isinstance(part, dict):
            return f"```{part['language']}\n{part['value']}\n```" if "language" in part else str(part["value"])
        return str(part)

    answer = view.using(place.path, lambda session: session.ask("hover", place.path, _at(place.position)))
    contents = as_markdown((answer or {}).get("contents") or "").strip()
    contents = contents.replace(f"{view.mirror.root.as_uri()}/", "").replace(f"{view.mirror.root}/", "")
    # jdtls ends with a link that is named after a project of our making, and its links into jars lead nowhere.
    contents = re.sub(r"\s*(\*{3}\s*)?Source: \*\[.*\]\(.*\)\*$", "", contents)
    contents = re.sub(r"\[([^\]]*)\]\(jdt://[^)]*\)", r"\1", contents)
    if len(contents) > _LONGEST_HOVER:
        return contents[:_LONGEST_HOVER] + "\n[cut; lsp_definition leads to the rest]"
    return contents


def completions(view: View, place: Place, *, after_name: bool, on_line: bool) -> tuple[list[Json], int]:
    """The best completions, and how many there are. A name stands for its end, or for after the dot that follows."""
    text, position = view.mirror.text(place.path), place.position
    if after_name:
        word = text.word_at(position)

        def is_dotted(at: Position) -> bool:
            return text.line(at.line)[text.column(at) :].startswith(f"{word}.")

        # At its definition a name has no members to offer, so the next use with a dot stands in.
        later = (at for at in names.uses_in(text, word) if at >= position and is_dotted(at))
        position = position if on_line else next(later, position)
        passed = f"{word}." if is_dotted(position) else word
        position = replace(position, character=position.character + utf16_length(passed))
    answer = view.using(place.path, lambda session: session.ask("completion", place.path, _at(position))) or []
    items = answer["items"] if isinstance(answer, dict) else answer
    # Most servers leave it to the editor to filter by what has been typed.
    typed = re.split(r"[^\w$]", text.line(position.line)[: text.column(position)])[-1].lower()
    items = [item for item in items if typed in (item.get("filterText") or item["label"]).lower()]
    items = [item for item in items if typed or not item["label"].startswith("__")]
    items.sort(key=lambda item: item.get("sortText") or item["label"])
    return [
        {
            "label": item["label"].strip(),
            "kind": _COMPLETION_KINDS[min(item.get("kind") or 1, len(_COMPLETION_KINDS)) - 1],
            "detail": (item.get("detail") or "")[:_LONGEST_LINE] or None,
        }
        for item in items[:_MOST_COMPLETIONS]
    ], len(items)
