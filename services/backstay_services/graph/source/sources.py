"""`read_symbol` and `locate_symbol`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from backstay.common.errors import BackstayError, Code

from .. import lookup, walks
from ..answers import Row, address, label, use_site
from ..facts import FUNCTIONS, TYPES, container
from ..graph import Graph
from ..values import Symbol
from . import naming
from .extents import Extent, extents

_MOST_NAMES = 30
_LONGEST_WITHOUT_OUTLINE = 150
_LONGEST_SOURCE = 60_000
_LINES_OF_HEAD = 20
LinesOf = Callable[[str], list[str]]


@dataclass(frozen=True)
class Source:
    name: str
    kind: str
    file_path: str
    start_line: int
    end_line: int
    source: str
    is_outline: bool | None = None
    dependency: str | None = None


@dataclass(frozen=True)
class Missing:
    symbol: str
    reason: str
    origins: list[str]


@dataclass
class Sources:
    results: list[Source] = field(default_factory=list)
    candidates: list[Row] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def note(self) -> str | None:
        return " ".join(dict.fromkeys(filter(None, self.notes))) or None


@dataclass(frozen=True)
class Place:
    name: str
    file_path: str
    start_line: int
    code_line: int
    end_line: int
    obstacle: str
    uses: list[Row]


def read(graph: Graph, names: list[str], lines_of: LinesOf, *, package: str, full: bool) -> Sources:
    if not 0 < len(names) <= _MOST_NAMES:
        raise BackstayError(Code.INVALID_ARGUMENT, f"Give `symbol`, or up to {_MOST_NAMES} names in `symbols`.")
    found = Sources()
    for name in dict.fromkeys(names):
        try:
            choice = naming.in_package(graph, name) if package else lookup.choose(graph, name)
        except BackstayError as error:
            if error.code != Code.NOT_FOUND:
                raise
            reason = error.message.replace("this repository", f"the package {package}") if package else error.message
            found.missing.append(Missing(name, reason, naming.origins(graph, name)))
            continue
        found.candidates += choice.candidates(graph)
        found.notes.append(choice.note(name))
        for symbol in choice.meant:
            lines = lines_of(symbol.path)
            found.results += [
                _source(graph, symbol, each, lines, found, full) for each in extents(graph, symbol, lines)
            ]
    found.results = [replace(each, dependency=package or None) for each in dict.fromkeys(found.results)]
    return found


def _source(graph: Graph, symbol: Symbol, extent: Extent, lines: list[str], found: Sources, full: bool) -> Source:
    kind, first, last = graph[symbol].kind, extent.start_line, extent.end_line
    members = [each for each in graph.members(symbol) if container(each.name) == symbol.name or not symbol.name]
    members = [each for each in members if first <= graph[each].line <= last]
    has_parts = kind in (*TYPES, "file") and any(graph[each].kind in (*FUNCTIONS, *TYPES) for each in members)
    if has_parts and not full and last - first >= _LONGEST_WITHOUT_OUTLINE:
        found.notes.append("What is long is outlined, with line numbers. Ask for its members by name, or set `full`.")
        outline = _outline(graph, members, lines, first)
        return Source(label(symbol), kind, symbol.path, first, last, outline[:_LONGEST_SOURCE], is_outline=True)
    if len(text := "\n".join(lines[first - 1 : last])) > _LONGEST_SOURCE:
        text = text[:_LONGEST_SOURCE].rpartition("\n")[0]
        cut_at = first + text.count("\n")
        found.notes.append(f"{label(symbol)} is cut after line {cut_at}; read the file for the rest.")
    return Source(label(symbol), kind, symbol.path, first, last, text)


def _outline(graph: Graph, members: Iterable[Symbol], lines: list[str], first: int) -> str:
    """Its head as it is written, and then a line for each member."""
    known = sorted((graph[each] for each in members), key=lambda each: each.line)
    head_ends = min(known[0].line - known[0].lines_above, first + _LINES_OF_HEAD)
    rows = ["\n".join(lines[first - 1 : head_ends - 1]).rstrip()]
    for member in known:
        line = lines[member.line - 1]
        indent = line[: len(line) - len(line.lstrip())]
        span = f"{member.line}-{member.end_line}" if member.end_line > member.line else str(member.line)
        rows.append(f"{indent}{member.signature or line.strip()}  … {span}")
    return "\n".join(rows).lstrip("\n")


def locate(graph: Graph, name: str, line: int, lines_of: LinesOf) -> Place:
    """Exactly one definition. Namesakes that a question would pass over still make the name ambiguous for an edit."""
    choice = lookup.choose(graph, name)
    exact = [symbol for symbol in choice.found if name in (symbol.name, address(symbol))]
    symbols = exact if len(exact) == 1 else choice.found
    places = [(s, extent) for s in symbols[:_MOST_NAMES] for extent in extents(graph, s, lines_of(s.path))]
    chosen = [(symbol, extent) for symbol, extent in places if not line or extent.start_line <= line <= extent.end_line]
    if len(chosen) != 1:
        listed = "; ".join(f"{address(symbol)} at line {extent.code_line}" for symbol, extent in places)
        cause = f"is ambiguous: {len(chosen)} definitions have it" if chosen else f"is not defined at line {line}"
        raise BackstayError(Code.INVALID_ARGUMENT, f"{name!r} {cause}. Give its full name, or `line`: {listed}.")
    [(symbol, extent)] = chosen
    is_only_one = sum(each == symbol for each, _ in places) == 1
    uses = _uses(graph, symbol) if is_only_one else []
    return Place(label(symbol), symbol.path, uses=uses, **vars(extent))


def _uses(graph: Graph, symbol: Symbol) -> list[Row]:
    """From outside it, of it or of its members."""
    edges = (edge for each in (symbol, *graph.members(symbol)) for edge in graph.incoming[each])
    outer = (e for e in edges if not naming.is_within(e.source, symbol) and e.relation not in ("overrides", "declares"))
    surest = walks.surest(list(outer), lambda edge: (edge.source.path, edge.line))
    return [use_site(edge, relation=edge.relation) for edge in surest]
