"""A page of limited size, and a definition as one line of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..facts import container
from ..graph import Graph
from ..values import Symbol


@dataclass(frozen=True)
class Shown:
    name: str
    file_path: str
    start_line: int
    end_line: int


@dataclass
class Page:
    """Takes pieces for as long as they fit."""

    room: int
    pieces: list[str] = field(default_factory=list)
    named: dict[str, None] = field(default_factory=dict)
    note: str | None = None
    symbols: list[Shown] = field(default_factory=list)

    def add(self, piece: str, paths: Iterable[str] = (), *, keeping: int = 0, to: int | None = None) -> bool:
        """Add it at the end, or `to` an earlier piece, if that leaves the room that the caller is `keeping`."""
        if fits := len(piece) + 1 <= self.room - keeping:
            self.room -= len(piece) + 1
            if to is None:
                self.pieces.append(piece)
            else:
                self.pieces[to] += f"\n{piece}"
            self.named |= dict.fromkeys(paths)
        return fits

    @property
    def text(self) -> str:
        return "\n".join(self.pieces).strip()

    @property
    def files(self) -> list[str]:
        return list(self.named)


def one_line(graph: Graph, symbol: Symbol) -> str:
    known, owner = graph[symbol], container(symbol.name)
    signature = known.signature if len(known.signature) <= 110 else known.signature[:109] + "…"
    if owner:
        signature = f"[{owner}] {signature}"
    return f"{symbol.path}:{known.line} {signature}".rstrip()
