"""What search knows about one file's content. It does not depend on the path, so every checkout shares it."""

import functools
import hashlib
import marshal
from collections import Counter
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import numpy.typing as npt
from semble.chunking import chunk_source
from semble.index.files import detect_language

from backstay.common.manifest import Hashes

from ..runtime.jobs import Progress
from ..runtime.per_file import PerFile, Work
from ..runtime.snapshots import Snapshots
from ..runtime.text import shown
from .kinds import NOTEBOOK, SCRIPT, code_in, terms_in
from .model import RECENT_CHUNKS, Model, Vectors

_FORMAT = f"3-{version('semble')}"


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
    if "." not in name:
        return _language_of_suffix(name) or SCRIPT
    return NOTEBOOK if name.lower().endswith(".ipynb") else _language_of_suffix(name.rpartition(".")[2])


def extract(model: Model | None, kind: str, data: bytes) -> bytes:
    text, language = code_in(kind, shown(data))
    chunks = chunk_source(text, "", language)
    lines = text.split("\n")
    postings = [(number, *posting) for number, chunk in enumerate(chunks) for posting in _term_counts(chunk.content)]
    return Facts(
        [(c.start_line, c.end_line, _indented(c.content, lines[c.start_line - 1])) for c in chunks],
        np.array(postings, np.int64).reshape(-1, 3),
        model.embed([chunk.content for chunk in chunks]) if model else np.empty((len(chunks), 0), np.float32),
    ).pack()


@functools.lru_cache(maxsize=RECENT_CHUNKS)
def _term_counts(content: str) -> list[tuple[int, int]]:
    return [(term_id(term), count) for term, count in Counter(terms_in(content)).items()]


def _indented(content: str, first_line: str) -> str:
    """A chunk starts at its first token, which would show its first line out of step with the rest."""
    indent = first_line[: len(first_line) - len(first_line.lstrip())]
    return indent + content if first_line.strip() and content.startswith(first_line.lstrip()) else content


class FactStore:
    def __init__(self, folder: Path, snapshots: Snapshots) -> None:
        self._files = PerFile(folder / "facts.db", snapshots, language_of)

    def load(self, files: Hashes, model: Model | None, progress: Progress, *, afresh: bool) -> dict[str, Facts]:
        """By path, less the files that could not be read."""
        work = Work(functools.partial(extract, model), f"{_FORMAT}:{model.fingerprint if model else ''}")
        packed = self._files.load(work, files, progress, afresh=afresh)
        return {path: Facts.unpack(packed.pop(path)) for path in list(packed)}
