"""What search knows about one file's content. It does not depend on the path, so every checkout shares it."""

import contextlib
import functools
import hashlib
import itertools
import marshal
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import numpy.typing as npt
from semble.chunking import chunk_source
from semble.index.files import detect_language
from semble.tokens import tokenize

from backstay.common.files import decode
from backstay.common.snapshots import Manifest

from ..runtime.caches import DiskCache
from ..runtime.jobs import Progress
from ..runtime.snapshots import Snapshots
from ..runtime.workers import map_in_workers
from .model import Model, Vectors

_FORMAT = f"1-{version('semble')}"
# Starting workers takes longer than reading this many files.
_MOST_FILES_IN_PROCESS = 150
_FILES_PER_BATCH = 32
_Source = tuple[str, str, bytes]


@functools.lru_cache(maxsize=2**17)
def term_id(term: str) -> int:
    """Terms are hashed, so that files can be indexed apart with no shared vocabulary."""
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), "little", signed=True)


@dataclass(frozen=True)
class Facts:
    # First line, last line and text of each chunk.
    chunks: list[tuple[int, int, str]]
    # One row for each term in each chunk: the chunk's number, the term, and how often it occurs.
    postings: npt.NDArray[np.int64]
    # One row for each chunk; no columns without a model.
    vectors: Vectors

    def pack(self) -> bytes:
        return marshal.dumps((self.chunks, self.postings.tobytes(), self.vectors.tobytes(), self.vectors.shape))

    @classmethod
    def unpack(cls, packed: bytes) -> "Facts":
        chunks, postings, vectors, shape = marshal.loads(packed)
        return cls(
            chunks, np.frombuffer(postings, np.int64).reshape(-1, 3), np.frombuffer(vectors, np.float32).reshape(shape)
        )


@functools.lru_cache(maxsize=4096)
def _language_of_suffix(suffix: str) -> str:
    return detect_language(Path(f"file.{suffix}")) or ("text" if suffix.lower() == "txt" else "")


def language_of(path: str) -> str:
    name = path.rpartition("/")[2]
    return _language_of_suffix(name.rpartition(".")[2] if "." in name else name)


def _extract(model: Model | None, sources: list[_Source]) -> dict[str, bytes]:
    extracted = {}
    for key, language, data in sources:
        text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
        chunks = chunk_source(text, "", None if language == "text" else language)
        lines = text.split("\n")
        postings = [
            (number, term_id(term), count)
            for number, chunk in enumerate(chunks)
            for term, count in Counter(tokenize(chunk.content)).items()
        ]
        extracted[key] = Facts(
            [(c.start_line, c.end_line, _indented(c.content, lines[c.start_line - 1])) for c in chunks],
            np.array(postings, np.int64).reshape(-1, 3),
            model.embed([chunk.content for chunk in chunks]) if model else np.empty((len(chunks), 0), np.float32),
        ).pack()
    return extracted


def _indented(content: str, first_line: str) -> str:
    """A chunk starts at its first token, which would show its first line out of step with the rest."""
    indent = first_line[: len(first_line) - len(first_line.lstrip())]
    return indent + content if first_line.strip() and content.startswith(first_line.lstrip()) else content


def _batches(sources: Iterable[_Source]) -> Iterator[list[_Source]]:
    remaining = iter(sources)
    while batch := list(itertools.islice(remaining, _FILES_PER_BATCH)):
        yield batch


class FactStore:
    def __init__(self, folder: Path, snapshots: Snapshots) -> None:
        self._cache = DiskCache(folder / "facts.db")
        self._snapshots = snapshots
        # semble shares one parser per language.
        self._parser_lock = threading.Lock()

    def load(self, files: Manifest, model: Model | None, progress: Progress, *, afresh: bool) -> dict[str, Facts]:
        prefix = f"{_FORMAT}:{model.fingerprint if model else ''}"
        keys = {path: f"{prefix}:{language_of(path)}:{digest}" for path, digest in files.items()}
        packed = {} if afresh else self._cache.get_many(set(keys.values()))
        wanted: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for path, key in keys.items():
            if key not in packed:
                wanted[files[path]][key] = language_of(path)
        progress.done, progress.total = len(packed), len(set(keys.values()))

        blobs = self._snapshots.blobs(wanted)
        batches = _batches((key, language, data) for digest, data in blobs for key, language in wanted[digest].items())
        many = len(wanted) > _MOST_FILES_IN_PROCESS
        extract = functools.partial(_extract, model)
        with contextlib.nullcontext() if many else self._parser_lock:
            for extracted in map_in_workers(extract, batches) if many else map(extract, batches):
                self._cache.put_many(extracted)
                packed |= extracted
                progress.done = len(packed)
        facts = {key: Facts.unpack(packed.pop(key)) for key in list(packed)}
        return {path: facts[key] for path, key in keys.items()}
