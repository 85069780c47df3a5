"""Tells a caller whether memory is searched by meaning, and if not, why."""

from dataclasses import dataclass

from .entry import Viewer
from .store import Store
from .upkeep import Upkeep

_BEHIND = "Some entries have no vector yet, and are found only by their words."


@dataclass(frozen=True)
class Mode:
    # `hybrid` or `keyword`.
    name: str
    note: str | None = None
    vectors_pending: int = 0


def of_search(upkeep: Upkeep, viewer: Viewer, query: str) -> Mode | None:
    """None if there is nothing to search. A user who has turned the model off is not told so each time."""
    if not (meaning := upkeep.in_use) or upkeep.is_empty_for(viewer):
        return None
    if not meaning.loader.get(wait=False):
        return Mode("keyword", None if meaning.loader.off else meaning.loader.problem)
    if not meaning.understands(query):
        return Mode("keyword", "The model reads only English. BACKSTAY_MEMORY_EMBEDDER chooses another.")
    return Mode("hybrid", _BEHIND if upkeep.is_behind else None)


def of_store(store: Store, upkeep: Upkeep, viewer: Viewer) -> Mode:
    if not (meaning := upkeep.meaning_for(viewer, wait=True)):
        return Mode("keyword", "Nothing is stored yet.")
    if not meaning.loader.get(wait=False):
        return Mode("keyword", meaning.loader.problem)
    with store.reading() as reader:
        spaces = [space.id for space in reader.spaces(viewer, all_projects=True)]
        return Mode("hybrid", vectors_pending=upkeep.pending(reader, spaces))
