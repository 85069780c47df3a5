"""Work that depends only on a file's kind and content. It is done once, in workers, and kept on disk."""

import itertools
import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from backstay.common.errors import BackstayError, Code
from backstay.common.manifest import Hashes

from .caches import DiskCache
from .jobs import Progress
from .snapshots import Snapshots
from .workers import map_in_workers

log = logging.getLogger(__name__)
# Starting workers takes longer than reading this many files.
_MOST_FILES_IN_PROCESS = 100
_FILES_PER_BATCH = 32
# A key, a kind and a content.
_Batch = list[tuple[str, str, bytes]]


@dataclass(frozen=True)
class Work:
    """It is sent to workers, so `read` must be a module's function, or a partial of one."""

    # From a file's kind and content to what is cached.
    read: Callable[[str, bytes], bytes]
    # Whatever else the result depends on.
    version: str

    def __call__(self, batch: _Batch) -> dict[str, bytes]:
        done = {}
        for key, kind, data in batch:
            try:
                done[key] = self.read(kind, data)
            except Exception:
                log.exception("a file of the kind %s could not be read", kind)
        return done


class PerFile:
    def __init__(self, path: Path, snapshots: Snapshots, kind_of: Callable[[str], str]) -> None:
        self._cache = DiskCache(path)
        self._snapshots = snapshots
        self._kind_of = kind_of
        # Parsers keep state in their modules.
        self._in_process = threading.Lock()

    def load(self, work: Work, files: Hashes, progress: Progress, *, afresh: bool = False) -> dict[str, bytes]:
        """By path, less the files on which the work fails or its worker dies."""
        keys = {path: f"{work.version}:{self._kind_of(path)}:{digest}" for path, digest in files.items()}
        distinct = set(keys.values())
        done = {} if afresh else self._cache.get_many(distinct)
        wanted = sorted(distinct - done.keys())
        progress.reach(len(done), len(distinct))
        run = self._in_workers if len(wanted) > _MOST_FILES_IN_PROCESS else self._here
        for batch in run(work, wanted):
            self._cache.put_many(batch)
            done |= batch
            progress.reach(len(done), len(distinct))
        return {path: done[key] for path, key in keys.items() if key in done}

    def _batches(self, keys: list[str]) -> Iterator[_Batch]:
        by_digest: dict[str, list[str]] = {}
        for key in keys:
            by_digest.setdefault(key.rpartition(":")[2], []).append(key)
        blobs = self._snapshots.blobs(by_digest)
        sources = ((key, key.split(":")[-2], data) for digest, data in blobs for key in by_digest[digest])
        while batch := list(itertools.islice(sources, _FILES_PER_BATCH)):
            yield batch

    def _here(self, work: Work, keys: list[str]) -> Iterable[Mapping[str, bytes]]:
        with self._in_process:
            return list(map(work, self._batches(keys)))

    def _in_workers(self, work: Work, keys: list[str], tries: int = 2) -> Iterable[Mapping[str, bytes]]:
        """When a worker dies, the rest is tried in halves, until the file that kills workers is alone."""
        left = set(keys)
        try:
            for batch in map_in_workers(work, self._batches(keys)):
                left -= batch.keys()
                yield batch
        except BackstayError as error:
            # The workspace service may be unavailable too, and then names itself.
            if error.code != Code.UNAVAILABLE or error.details:
                raise
            rest = sorted(left)
            if len(rest) > 1:
                yield from self._in_workers(work, rest[: len(rest) // 2])
                yield from self._in_workers(work, rest[len(rest) // 2 :])
            elif tries > 1:
                yield from self._in_workers(work, rest, tries - 1)
