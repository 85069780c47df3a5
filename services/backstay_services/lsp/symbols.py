"""Outlines, and the search for symbols by name."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from backstay.common.errors import BackstayError, Code

from . import mentions
from .protocol import DocumentSymbol
from .text import Position, Text
from .view import View

# In the protocol's order, from 1.
_KINDS = (
    *("file", "module", "namespace", "package", "class", "method", "property", "field", "constructor", "enum"),
    *("interface", "function", "variable", "constant", "string", "number", "boolean", "array", "object", "key"),
    *("null", "enum_member", "struct", "event", "operator", "type_parameter"),
)
# TypeScript lists these too, and `map() callback` is no definition of `map`.
_UNNAMED = re.compile(r"\) callback$|^<(function|class|unknown)>$")
_GIVEN_A_FUNCTION = re.compile(r"\b(const|let|var) [^=]+= *(async *)?(function\b|(<.*>)?\(([^()]*\).*=>|$)|[\w$]+ *=>)")
_HAS_LOCALS = ("function", "method", "constructor")


@dataclass(frozen=True)
class Symbol:
    name: str
    kind: str
    file_path: str
    line: int
    end_line: int
    position: Position


def name_parts(name: str) -> list[str]:
    """`Parser.parse`, `Parser::parse`, `Parser/parse()` and Go's `(*Parser).parse` are all the same."""
    return re.findall(r"[\w$]+", re.sub(r"(?<=\w)(\(.*|<.*>|\[.*\])", "", name))


def outline(view: View, path: str) -> list[Symbol]:
    if not view.using(path, lambda session: session.supports("documentSymbol")):
        raise BackstayError(Code.FAILED_PRECONDITION, f"{view.server(path).name} cannot list the symbols of {path}.")
    items = view.using(path, lambda session: session.ask("documentSymbol", path, {}))
    found = _flatten(items or [], path, view.mirror.text(path), "", in_function=False)
    return sorted(found, key=lambda symbol: symbol.position)


def _flatten(
    items: list[DocumentSymbol], path: str, text: Text, container: str, *, in_function: bool
) -> Iterator[Symbol]:
    for item in items:
        kind = _KINDS[min(item["kind"], len(_KINDS)) - 1]
        span = item.get("range") or item["location"]["range"]
        position = Position.start_of(item.get("selectionRange") or span)
        line = text.line(position.line)
        kind = "function" if kind in ("variable", "constant") and _GIVEN_A_FUNCTION.search(line) else kind
        is_import = re.match(r"\s*(import\b|from\s.*\simport\b)", line) or re.fullmatch(r"\s*(type )?[\w$]+,?\s*", line)
        if (is_import and kind in ("variable", "module")) or (in_function and kind not in (*_HAS_LOCALS, "class")):
            continue
        if kind == "package" and line.lstrip().startswith("package "):
            continue
        if _UNNAMED.search(item["name"]):
            yield from _flatten(item.get("children") or [], path, text, container, in_function=True)
            continue
        own = (name_parts(item["name"]) or [item["name"]])[-1]
        if text.word_at(position) != own:  # Some servers point at the start of the whole definition.
            position = next(
                (p for p in text.mentions(own) if p >= position and p.line <= span["end"]["line"]), position
            )
        name = ".".join(filter(None, (container or item.get("containerName"), item["name"])))
        yield Symbol(name, kind, path, position.line + 1, span["end"]["line"] + 1, position)
        yield from _flatten(item.get("children") or [], path, text, name, in_function=kind in _HAS_LOCALS)


def is_in_c(view: View, path: str) -> bool:
    language = view.language(path)
    return "c" in (language.name, language.family)


def is_prototype(view: View, symbol: Symbol) -> bool:
    """Whether it only declares what is defined elsewhere."""
    if not is_in_c(view, symbol.file_path):
        return False
    text = "".join(view.mirror.text(symbol.file_path).lines[symbol.line - 1 : symbol.end_line])
    if symbol.kind in (*_HAS_LOCALS, "class", "struct"):
        return "{" not in text
    return symbol.kind == "variable" and text.lstrip().startswith("extern")


def is_named(symbol: Symbol, wanted: list[str]) -> bool:
    """The name may be qualified by its containers, and those by the file's module or by a package above it."""
    module = re.findall(r"[\w$]+", posixpath.splitext(symbol.file_path)[0].removesuffix("/__init__"))
    own = name_parts(symbol.name)
    return any(wanted == (module[:depth] + own)[-len(wanted) :] for depth in range(len(module) + 1))


def search(view: View, query: str, *, whole: bool) -> tuple[list[Symbol], str | None]:
    """Return the matches, best first, and what was not searched."""
    likely = search_files(view, query, whole=whole, least_likelihood=1)
    # The guess at what a definition looks like may be wrong for this language.
    return likely if likely[0] else search_files(view, query, whole=whole, least_likelihood=0)


def source_files(view: View) -> Iterator[str]:
    for path in view.mirror.files:
        if (language := view.language_of(path)) and not view.table.servers[language.servers[0]].data:
            yield path


def search_files(view: View, query: str, *, whole: bool, least_likelihood: int) -> tuple[list[Symbol], str | None]:
    parts = name_parts(query)
    if not parts:
        raise BackstayError(Code.INVALID_ARGUMENT, f"{query[:80]!r} is not a name; give one such as `Parser.parse`.")
    name, ranked = parts[-1], []
    for path, data in view.mirror.holding(name, source_files(view)):
        found = name.encode() in data if whole else name.lower().encode() in data.lower()
        likelihood = mentions.likelihood_of_defining(content := data.decode(), name, whole=whole) if found else -1
        if likelihood >= least_likelihood:
            missing = sum(part not in content and part not in path for part in parts[:-1])
            # Each outline may make a server load another project, so files that cannot match are not opened.
            if not (whole and missing):
                ranked.append((missing, -likelihood, name not in content, "test" in path, path))
    paths = [rank[-1] for rank in sorted(ranked)]
    limit, symbols, failures = view.settings.lsp_max_outlined_files, [], {}
    for path in paths[:limit]:
        group = f"{view.language(path).name} files under {view.project(view.server(path), path) or '.'}"
        try:
            symbols += outline(view, path) if group not in failures else []
        except BackstayError as error:
            failures[group] = error
    symbols = [symbol for symbol in symbols if is_named(symbol, parts)] if whole else _resembling(symbols, parts)
    if failures and not symbols:
        raise next(iter(failures.values()))
    notes = [f"The {group} were not searched. {error.message}" for group, error in failures.items()]
    if len(paths) > limit:
        notes.append(
            f"Only the likeliest {limit} of {len(paths)} files were searched; give a longer name or `filepath`."
        )
    return symbols, " ".join(notes) or None


def list_symbols(view: View, path: str, query: str) -> tuple[list[Symbol], str | None]:
    if path:
        return [symbol for symbol in outline(view, path) if query.lower() in symbol.name.lower()], None
    if not query:
        raise BackstayError(Code.INVALID_ARGUMENT, "Give `filepath` for an outline, or `query` to search by name.")
    return search(view, query, whole=False)


def _resembling(symbols: list[Symbol], parts: list[str]) -> list[Symbol]:
    def own(symbol: Symbol) -> str:
        return "".join(name_parts(symbol.name)[-1:])

    wanted = [part.lower() for part in parts]
    matches = [
        s
        for s in symbols
        if wanted[-1] in own(s).lower() and all(p in f"{s.file_path} {s.name}".lower() for p in wanted)
    ]
    return sorted(matches, key=lambda symbol: (own(symbol) != parts[-1], len(own(symbol)), "test" in symbol.file_path))
