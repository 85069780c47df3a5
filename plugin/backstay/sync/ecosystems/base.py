"""What a module of this folder provides."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ...common.settings import ClientSettings

if TYPE_CHECKING:
    from ..collector import Collector

# Notes that the result depends on a file or on a folder's entries, and tells whether it exists.
Watch = Callable[[Path], bool]


class Need(NamedTuple):
    """Something that a file asks of its ecosystem. Each ecosystem has kinds of its own."""

    kind: str
    folder: str
    name: str


class Ecosystem(Protocol):
    def reads(self, path: str) -> bool:
        """Whether a file is of this ecosystem: source, or settings that name packages."""

    def imports(self, path: str, data: bytes) -> set[bytes]:
        """The packages that such a file names. A wrong guess only sends a package more."""

    def needs(self, path: str, imports: tuple[str, ...]) -> list[Need]: ...

    def collect(self, root: Path, needs: set[Need], settings: ClientSettings, collector: "Collector") -> Iterator[None]:
        """Add the packages that are needed directly, yield, then add what those import, and so on."""
