"""From a name, as a caller writes it, to one place where a server can be asked about it."""

import difflib
import re
from collections.abc import Iterator

from backstay.common.errors import BackstayError, Code

from . import mentions
from .protocol import path_of, targets_in
from .symbols import Symbol, is_named, is_prototype, name_parts, outline, search_files, source_files
from .text import Position, Text
from .view import View

_MOST_CANDIDATES_NAMED = 12
_MOST_ANCESTORS = 12
_MOST_USES_TRIED = 5
_LONGEST_CLASS_HEADER = 8
_IMPORT = re.compile(r"\s*(from|import)\b")


class Ambiguous(BackstayError):
    def __init__(self, name: str, candidates: list[Symbol]) -> None:
        self.candidates = candidates
        named = "; ".join(f"{s.name} in {s.file_path}:{s.line}" for s in candidates[:_MOST_CANDIDATES_NAMED])
        are_overloads = len({(each.file_path, *name_parts(each.name)) for each in candidates}) == 1
        advice = "give one with its parameters' types" if are_overloads else "add `filepath` or its class"
        message = f"{name} could be {len(candidates)} symbols; {advice}: {named}."
        super().__init__(Code.INVALID_ARGUMENT, message)


def locate(view: View, name: str, path: str, line: int | None) -> tuple[str, Position]:
    """Where a name is defined or, failing that, where the given file or the repository first uses it."""
    file, _, rest = name.replace("::", ":").partition(":")
    if rest and file.removeprefix("./") in view.mirror.files:  # The form in which the graph's tools name a symbol.
        path, name = file.removeprefix("./"), rest
        if rest.isdecimal():
            return _around(view, path, int(rest))
    return _in_file(view, name, path, line) if path and name_parts(name) else _in_repository(view, name)


def _around(view: View, path: str, line: int) -> tuple[str, Position]:
    if around := [symbol for symbol in outline(view, path) if symbol.line <= line <= symbol.end_line]:
        return path, around[-1].position
    raise BackstayError(Code.NOT_FOUND, f"No definition includes line {line} of {path}. Give its name as `symbol`.")


def _in_file(view: View, name: str, path: str, line: int | None) -> tuple[str, Position]:
    parts, text = name_parts(name), view.mirror.text(path)
    places = list(text.mentions(parts[-1]))
    # Lines in arguments count from 0 and lines in replies from 1; with a name, either is clear.
    if line is not None and (near := [p for n in (line, line - 1) for p in places if p.line == n]):
        return path, near[0]
    defined = outline(view, path)
    if symbols := [symbol for symbol in defined if is_named(symbol, parts)]:
        return _only(view, name, symbols)
    if places:
        return path, [*uses_in(text, ".".join(parts)), *uses_in(text, parts[-1]), *places][0]
    hint = _did_you_mean(parts[-1], {"".join(name_parts(symbol.name)[-1:]) for symbol in defined})
    raise BackstayError(Code.NOT_FOUND, f"{path} does not mention {name}. {hint or 'Try without `filepath`.'}")


def _in_repository(view: View, name: str) -> tuple[str, Position]:
    parts = name_parts(name)
    if symbols := _defined(view, parts or [name]) or _inherited(view, parts):
        return _only(view, name, symbols)
    if place := _assigned_in_class(view, parts) or _where_used(view, parts):
        return place
    symbols, note = search_files(view, name, whole=True, least_likelihood=0)
    if symbols:
        return _only(view, name, symbols)
    hint = _did_you_mean(parts[-1], mentions.defined_names(view, source_files(view), parts[-1][0]))
    advice = note or hint or "Give `filepath` of a file that uses it, or look with lsp_symbols or semble_search."
    raise BackstayError(Code.NOT_FOUND, f"No definition of {name} was found in the repository. {advice}")


def _assigned_in_class(view: View, parts: list[str]) -> tuple[str, Position] | None:
    """An attribute that a method sets, which outlines leave out."""
    for owner in _defined(view, parts[:-1]) if len(parts) > 1 else []:
        text = view.mirror.text(owner.file_path)
        for position in (*uses_in(text, f"self.{parts[-1]}"), *uses_in(text, f"this.{parts[-1]}")):
            if owner.line <= position.line + 1 <= owner.end_line:
                return owner.file_path, position
    return None


def _where_used(view: View, parts: list[str]) -> tuple[str, Position] | None:
    """For a dependency's name, or a member reached through a variable: a use that the server can follow, if any."""
    dotted, tried = ".".join(parts), []
    # Deep folders are often examples, whose packages are not installed.
    paths = sorted(source_files(view), key=lambda path: (path.count("/"), path))
    for path, content in mentions.files_mentioning(view, dotted, paths):
        text = Text(content)
        uses = (at for at in uses_in(text, dotted) if len(parts) > 1 or _IMPORT.match(text.line(at.line)))
        if position := next(uses, None):
            if _leads_away(view, path, position):
                return path, position
            tried.append((path, position))
            if len(tried) == _MOST_USES_TRIED:
                break
    return tried[0] if tried else None


def _leads_away(view: View, path: str, position: Position) -> bool:
    answer = view.using(path, lambda session: session.ask("definition", path, {"position": position.as_point()}))
    uris = (item.get("targetUri") or item["uri"] for item in targets_in(answer))
    return any(path_of(uri) != str(view.mirror.root / path) for uri in uris)


def uses_in(text: Text, dotted: str) -> Iterator[Position]:
    """Where the last part of a dotted name stands, comments and strings aside."""
    for position in text.mentions(dotted):
        if not re.search(r"""#|//|["'`]|^\s*/?\*""", text.line(position.line)[: text.column(position)]):
            yield Position(position.line, position.character + dotted.rfind(".") + 1)


def _defined(view: View, parts: list[str]) -> list[Symbol]:
    return search_files(view, ".".join(parts), whole=True, least_likelihood=1)[0]


def _inherited(view: View, parts: list[str]) -> list[Symbol]:
    """`Child.name`, where the nearest ancestor that has the name defines it."""
    owners = _defined(view, parts[:-1]) if len(parts) > 1 else []
    seen = set(parts)
    for owner in owners:
        for base in _bases(view, owner):
            if base not in seen and len(seen) < _MOST_ANCESTORS:
                seen.add(base)
                if found := _defined(view, [base, parts[-1]]):
                    return found
                owners += _defined(view, [base])
    return []


def _bases(view: View, owner: Symbol) -> list[str]:
    if owner.kind not in ("class", "interface"):
        return []
    header = "".join(view.mirror.text(owner.file_path).lines[owner.line - 1 :][:_LONGEST_CLASS_HEADER])
    header = re.split(r"{|\)\s*:|:\s*$", header, maxsplit=1, flags=re.MULTILINE)[0]
    return re.findall(r"\b[A-Z_][\w$]*", re.sub(r"\[.*?\]|<.*?>", "", header))


def _parameters(name: str) -> list[str]:
    """The words of what follows a name, less those of packages and type arguments."""
    return re.findall(r"\w+\b(?!\.\w)|\[\]|\.\.\.|\(", re.sub(r"<[^()]*?>+", "", "".join(name.partition("(")[1:])))


def _only(view: View, name: str, symbols: list[Symbol]) -> tuple[str, Position]:
    # A function `parse` is meant rather than `Parser.parse`; overloads in one file are one symbol.
    symbols = [symbol for symbol in symbols if name_parts(symbol.name) == name_parts(name)] or symbols
    symbols = [symbol for symbol in symbols if not is_prototype(view, symbol)] or symbols[:1]
    symbols = [symbol for symbol in symbols if _parameters(symbol.name) == _parameters(name) != []] or symbols
    distinct = list({(symbol.file_path, symbol.name): symbol for symbol in reversed(symbols)}.values())[::-1]
    if len(distinct) > 1:
        raise Ambiguous(name, distinct)
    return distinct[0].file_path, distinct[0].position


def _did_you_mean(word: str, names: set[str]) -> str:
    close = difflib.get_close_matches(word, names - {word}, cutoff=0.8)
    return f"Did you mean {' or '.join(close)}?" if close else ""
