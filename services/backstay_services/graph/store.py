"""Facts by content hash: from the disk cache, or else read in workers."""

import functools
import itertools
import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from importlib.metadata import distributions
from pathlib import Path

from backstay.common.errors import BackstayError, Code
from backstay.common.snapshots import Manifest, content_hash

from ..runtime.caches import DiskCache
from ..runtime.jobs import Progress
from ..runtime.snapshots import Snapshots
from ..runtime.workers import map_in_workers
from .files import suffix_of

log = logging.getLogger(__name__)
# Starting workers takes longer than reading this many files.
_MOST_FILES_IN_PROCESS = 60
_FILES_PER_BATCH = 24
# From a file's suffix and content to what is cached.
Work = Callable[[str, bytes], bytes]


@functools.cache
def code_version() -> str:
    """Changes with this service's code and its libraries, so that no cache outlives what made it."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    libraries = [found.version for name in ("graphifyy", "lizard", "ladybug") for found in distributions(name=name)]
    return content_hash(sources + repr(libraries).encode())[:12]


def _do_batch(work: Work, batch: list[tuple[str, str, bytes]]) -> dict[str, bytes]:
    done = {}
    for key, suffix, data in batch:
        try:
            done[key] = work(suffix, data)
        except Exception:
            log.exception("a .%s file could not be read", suffix)
    return done


class FileCache:
    def __init__(self, path: Path, snapshots: Snapshots, work: Work, variant: object = "") -> None:
        self._cache = DiskCache(path)
        self._snapshots = snapshots
        self._work = functools.partial(_do_batch, work)
        self._variant = variant
        self._in_process = threading.Lock()

    def load(self, files: Manifest, progress: Progress, check: Callable[[], None] = lambda: None) -> dict[str, bytes]:
        """By path, less the files on which the work fails or its worker dies. `check` may raise to stop."""
        prefix = f"{code_version()}:{self._variant}"
        keys = {path: f"{prefix}:{suffix_of(path)}:{digest}" for path, digest in files.items()}
        done = self._cache.get_many(set(keys.values()))
        progress.done, progress.total = len(done), len(set(keys.values()))
        wanted = sorted(set(keys.values()) - done.keys())
        for batch in self._in_workers(wanted) if len(wanted) > _MOST_FILES_IN_PROCESS else self._here(wanted):
            self._cache.put_many(batch)
            done |= batch
            progress.done = len(done)
            check()
        return {path: done[key] for path, key in keys.items() if key in done}

    def _batches(self, keys: list[str]) -> Iterator[list[tuple[str, str, bytes]]]:
        by_digest: dict[str, list[str]] = {}
        for key in keys:
            by_digest.setdefault(key.rpartition(":")[2], []).append(key)
        blobs = self._snapshots.blobs(by_digest)
        sources = ((key, key.split(":")[-2], data) for digest, data in blobs for key in by_digest[digest])
        while batch := list(itertools.islice(sources, _FILES_PER_BATCH)):
            yield batch

    def _here(self, keys: list[str]) -> list[dict[str, bytes]]:
        # graphify keeps state in its modules.
        with self._in_process:
            return list(map(self._work, self._batches(keys)))

    def _in_workers(self, keys: list[str], tries: int = 2) -> Iterator[Mapping[str, bytes]]:
        """After a death the rest is tried in halves, which corners a file that kills every worker."""
        left = set(keys)
        try:
            for batch in map_in_workers(self._work, self._batches(keys)):
                left -= batch.keys()
                yield batch
        except BackstayError as error:
            # The workspace service may be unavailable too, and then names itself.
            if error.code != Code.UNAVAILABLE or error.details:
                raise
            rest = sorted(left)
            if len(rest) > 1:
                yield from self._in_workers(rest[: len(rest) // 2])
                yield from self._in_workers(rest[len(rest) // 2 :])
            elif tries > 1:
                yield from self._in_workers(rest, tries - 1)
