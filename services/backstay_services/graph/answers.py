"""The shapes in which the graph answers; see graph.proto."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from .facts import plain_name
from .graph import Graph
from .linker import Edge
from .values import Symbol


@dataclass(frozen=True)
class Row:
    name: str
    file_path: str
    line: int = 1
    kind: str | None = None
    relation: str | None = None
    confidence: str | None = None
    depth: int | None = None
    via: str | None = None
    signature: str | None = None
    reason: str | None = None
    complexity: int | None = None
    edges: int | None = None
    files: int | None = None
    definitions: int | None = None
    community_id: int | None = None


@dataclass(frozen=True)
class Answer:
    results: list[Row] = field(default_factory=list)
    note: str | None = None
    symbol: str | None = None
    candidates: list[Row] = field(default_factory=list)

    def noting(self, note: str | None) -> Self:
        return replace(self, note=" ".join(filter(None, [self.note, note])) or None)

    def merged(self, other: Self) -> Self:
        """One answer about two overloads."""
        lists = {name: rows for name, rows in vars(self).items() if isinstance(rows, list)}
        both: dict[str, Any] = {
            name: sorted(dict.fromkeys(rows + getattr(other, name)), key=lambda row: row.depth or 0)
            for name, rows in lists.items()
        }
        return replace(self, **both).noting(None if (other.note or "") in (self.note or "") else other.note)


def label(symbol: Symbol) -> str:
    return plain_name(symbol.name) or "<module>"


def address(symbol: Symbol) -> str:
    """A form that names no other definition, and that every tool accepts."""
    return f"{symbol.path}:{symbol.name}".rstrip(":")


def defined(graph: Graph, symbol: Symbol, **more: Any) -> Row:
    return Row(label(symbol), symbol.path, graph[symbol].line, graph[symbol].kind, **more)


def described(graph: Graph, symbol: Symbol) -> Row:
    return defined(graph, symbol, signature=graph[symbol].signature or None)


def use_site(edge: Edge, **more: Any) -> Row:
    return Row(label(edge.source), edge.source.path, edge.line, confidence=edge.confidence, **more)
