"""Links many files, in workers where that pays."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..runtime.workers import map_in_workers, worker_count
from .facts import Facts
from .linker import Linker, Links
from .modules import Modules
from .namesakes import Namesakes
from .values import Symbol

# Each worker needs a copy of every file's facts. With fewer workers or files, copying costs more time than it saves,
# and for a larger graph the copies take too much memory.
_FEWEST_WORKERS = 4
_FEWEST_FOR_WORKERS = 1000
_LARGEST_GRAPH_FOR_WORKERS = 15_000
_FILES_PER_BATCH = 100


@dataclass
class Linking:
    facts: Mapping[str, Facts]
    modules: Modules
    named: Mapping[str, tuple[Symbol, ...]]

    def links(self, paths: list[str]) -> Iterator[tuple[str, Links]]:
        is_of_the_size = len(paths) >= _FEWEST_FOR_WORKERS and len(self.facts) <= _LARGEST_GRAPH_FOR_WORKERS
        if not is_of_the_size or worker_count() < _FEWEST_WORKERS:
            yield from map(self._link, paths)
            return
        batches = (paths[start : start + _FILES_PER_BATCH] for start in range(0, len(paths), _FILES_PER_BATCH))
        for linked in map_in_workers(self._link_batch, batches):
            yield from linked

    @functools.cached_property
    def _namesakes(self) -> Namesakes:
        return Namesakes(self.facts, self.named)

    def _link(self, path: str) -> tuple[str, Links]:
        return path, Linker(path, self.facts, self.modules, self._namesakes).link()

    def _link_batch(self, paths: list[str]) -> list[tuple[str, Links]]:
        return [self._link(path) for path in paths]
