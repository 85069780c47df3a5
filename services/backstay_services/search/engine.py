"""Keeps an index per workspace in step with its snapshots, and answers from it."""

import functools
import threading
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from semble.index.files import get_extensions
from semble.types import ContentType

from backstay.common.errors import BackstayError, Code
from backstay.common.units import counted

from ..runtime import calls
from ..runtime.caches import Recent
from ..runtime.calls import Tree
from ..runtime.jobs import IndexState, Jobs, Progress
from ..runtime.models import Loader
from ..runtime.selection import Selection
from ..runtime.snapshots import Snapshots
from . import ranking
from .facts import FactStore, language_of
from .index import Index, Mask
from .kinds import NOTEBOOK, SCRIPT
from .model import load_model
from .query import Query
from .reranker import Reranker
from .settings import SearchSettings

_CONTENT_OF_LANGUAGE = {NOTEBOOK: "code", SCRIPT: "code", "text": "docs", "json": "config", "json5": "config"} | {
    language_of(f"file{extension}"): content.value for content in ContentType for extension in get_extensions([content])
}
_KEYWORD_HITS = 100
_SHORT_LANGUAGE_NAMES = {"c++": "cpp", "c#": "csharp", "golang": "go", "shell": "bash"}


@dataclass(frozen=True)
class Hit:
    file_path: str
    start_line: int
    end_line: int
    language: str
    score: float
    snippet: str


@dataclass(frozen=True)
class Found:
    results: list[Hit]
    mode: str
    note: str | None
    reranker: str | None = None
    keyword_hits: list[Hit] = field(default_factory=list)


@dataclass(frozen=True)
class Held:
    user: str
    label: str
    snapshot: str
    selection: Selection
    index: Index


def _folder(tree: Tree) -> str:
    """Paths in an index start below this, as the folders above it are no part of what was asked about."""
    return f"{tree.folder}/".lstrip("/")


def _content_of(path: str) -> str | None:
    return _CONTENT_OF_LANGUAGE.get(language_of(path))


class SearchEngine:
    def __init__(self, folder: Path, snapshots: Snapshots) -> None:
        self._settings = SearchSettings.load()
        self.loader = Loader(load_model, self._settings.model, "SEMBLE_MODEL_NAME", self._settings.search_model_wait)
        self.reranker = Reranker(self._settings.search_reranker, self._settings.search_model_wait)
        self._snapshots = snapshots
        self._facts = FactStore(folder, snapshots)
        # By workspace, kind of content and folder.
        self._held: Recent[tuple[str, str, str], Held] = Recent(self._settings.search_indexes)
        self._jobs: Jobs[Index] = Jobs()
        self._writers: defaultdict[tuple[str, str, str], threading.Lock] = defaultdict(threading.Lock)

    def search(self, tree: Tree, text: str, content: str, query: Query) -> Found:
        index, allowed, search = self._start(tree, text, content, query)
        ranked = search.of_code() if content in ("code", "all") else search.of_prose()
        return self._found(tree, index, ranked, allowed, text, query)

    def places(self, tree: Tree, text: str, query: Query) -> Found:
        """For `code_context`, which has whole definitions reranked later."""
        index, allowed, search = self._start(tree, text, "code", query)
        found = self._found(tree, index, search.of_code(), allowed, text, query)
        keyword_hits = [
            Hit(_folder(tree) + chunk.file_path, chunk.start_line, chunk.end_line, "", score, "")
            for chunk, score in search.by_keyword(_KEYWORD_HITS)
        ]
        return replace(found, keyword_hits=keyword_hits, reranker=self.reranker.state_for(text))

    def _start(self, tree: Tree, text: str, content: str, query: Query) -> tuple[Index, Mask, ranking.Search]:
        if not text.strip() or len(text) > self._settings.search_max_query_chars:
            limit = f"{self._settings.search_max_query_chars:,}"
            raise BackstayError(Code.INVALID_ARGUMENT, f"`query` must be a phrase or name of 1 to {limit} characters.")
        index = self.index(tree, content)
        allowed = _allowed(tree, index, query)
        return index, allowed, ranking.Search(index, text, allowed, query.count)

    def related(self, tree: Tree, path: str, line: int, query: Query) -> Found:
        index = self.index(tree, _content_of(path) or "code")
        inner = path.removeprefix(_folder(tree))
        if inner not in index.files or not path.startswith(_folder(tree)):
            reason = tree.withheld or "search does not read this kind of file, or it lies outside `repo`"
            raise BackstayError(Code.FAILED_PRECONDITION, f"{path} is not indexed: {reason}.")
        if inner in index.unread:
            raise BackstayError(Code.FAILED_PRECONDITION, f"{path} could not be indexed. semble_reindex tries again.")
        chunks = index.chunks[index.rows_of(inner)]
        chunk = next((chunk for chunk in chunks if line <= chunk.end_line), None)
        if chunk is None:
            raise BackstayError(
                Code.INVALID_ARGUMENT, f"{path} has no code at or after line {line}; lines count from 1."
            )
        allowed = _allowed(tree, index, replace(query, languages=query.languages or [language_of(path)]))
        return self._found(tree, index, ranking.related(index, chunk, allowed, query.count), allowed, "", query)

    def index(self, tree: Tree, content: str, *, afresh: bool = False) -> Index:
        key, model, user = (tree.workspace, content, tree.folder), self.loader.get(), calls.current().user
        held = self._held.get(key)
        if held and (held.snapshot, held.index.model) == (tree.snapshot, model) and not afresh:
            return held.index

        def name_of(path: str) -> str | None:
            kind, folder = _content_of(path), _folder(tree)
            return path.removeprefix(folder) if kind and content in (kind, "all") and path.startswith(folder) else None

        def build(progress: Progress) -> Index:
            # An edit made during a first build waits for that build, rather than repeating it.
            with self._writers[key]:
                manifest = self._snapshots.manifest(tree.snapshot, near=held.snapshot if held else "")
                selection = (held.selection if held else Selection()).moved_to(manifest, name_of)
                near = [other.index for _, other in self._held.items() if other.index.model == model and not afresh]
                load = functools.partial(self._facts.load, model=model, progress=progress, afresh=afresh)
                index = Index.build(selection.files, model, load, near)
                return self._held.put(key, Held(user, tree.label, tree.snapshot, selection, index)).index

        return self._jobs.run((key, tree.snapshot, model, afresh), "Indexing", build)

    def peek(self, tree: Tree) -> IndexState:
        key = (tree.workspace, "code", "")
        held = dict(self._held.items()).get(key)
        running = self._jobs.under_way(lambda job: job[0] == key)
        return IndexState.of(tree.snapshot, held.snapshot if held else None, running)

    def held(self) -> list[tuple[str, Held]]:
        """The caller's indexes in memory, each with its kind of content."""
        return [(key[1], held) for key, held in self._held.items() if held.user == calls.current().user]

    def keyword_note(self) -> str:
        return f"Keyword search only. {self.loader.problem}".strip()

    def _found(self, tree: Tree, index: Index, ranked: ranking.Ranked, allowed: Mask, text: str, query: Query) -> Found:
        hits = []
        for chunk, score in ranked:
            start, snippet = ranking.excerpt(chunk, text, query.snippet_lines)
            hits.append(
                Hit(
                    _folder(tree) + chunk.file_path,
                    start,
                    chunk.end_line,
                    chunk.language or "",
                    round(score, 4),
                    snippet,
                )
            )
        note = None if index.model else self.keyword_note()
        if not allowed.any():
            languages = ", ".join(index.chunks_by_language()) or "none"
            note = f"No file matches the filters and `content`, so nothing was searched. Languages here: {languages}."
        if unread := index.unread:
            named = ", ".join(_folder(tree) + path for path in unread[:5])
            note = f"{counted(len(unread), 'file')} could not be indexed, as {named}. {note or ''}".strip()
        return Found(hits, index.mode, note)


def _allowed(tree: Tree, index: Index, query: Query) -> Mask:
    if not query.languages and not query.paths:
        return index.live
    names = {name.lower().lstrip(".") for name in query.languages}
    languages = names | {_SHORT_LANGUAGE_NAMES.get(name) or language_of(f"file.{name}") for name in names}
    if "typescript" in languages:
        languages.add("tsx")
    return index.select(
        lambda path: (not languages or language_of(path) in languages) and query.admits(_folder(tree) + path)
    )
