"""The vault's tools. An index is a cache: after an edit, only the changed notes are read again."""

import fnmatch
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass

from backstay.common.errors import BackstayError, Code
from backstay.common.words import excerpt

from ...runtime.caches import Recent
from ...runtime.calls import Tree
from ...runtime.jobs import Jobs, Progress
from ...runtime.snapshots import Snapshots
from .index import SUFFIXES, Index
from .notes import Parsed, parse

_KEPT_VAULTS = 8
_REPLY_CHARS = 24_000
_MOST_TITLES = 100
_STANDUP = {"Goals": "brain/north star.md", "Active work": "work/active/*", "Memories": "brain/memories.md"}
_STANDUP_NOTE_CHARS, _STANDUP_NOTES, _STANDUP_TASKS = 1200, 10, 40


@dataclass(frozen=True)
class Note:
    title: str
    file_path: str
    content: str
    aliases: list[str]
    tags: list[str]
    properties: dict[str, str]
    links: list[str]
    backlinks: list[str]
    note: str | None


@dataclass(frozen=True)
class Status:
    ready: bool
    folder: str
    notes: int
    links: int
    unresolved_links: int
    snapshot: str


@dataclass(frozen=True)
class _Held:
    snapshot: str
    index: Index
    by_hash: dict[str, Parsed]


class Vaults:
    def __init__(self, snapshots: Snapshots) -> None:
        self._snapshots = snapshots
        self._held: Recent[tuple[str, str], _Held] = Recent(_KEPT_VAULTS)
        self._jobs: Jobs[Index] = Jobs()

    def index(self, tree: Tree, *, afresh: bool = False) -> Index:
        held = None if afresh else self._held.get((tree.workspace, tree.folder))
        if held and held.snapshot == tree.snapshot:
            return held.index
        key = (tree.workspace, tree.folder, tree.snapshot, afresh)
        return self._jobs.run(key, "Reading the vault", lambda progress: self._build(tree, held, progress))

    def _build(self, tree: Tree, held: _Held | None, progress: Progress) -> Index:
        prefix = f"{tree.folder}/" if tree.folder else ""
        manifest = self._snapshots.manifest(tree.snapshot, held.snapshot if held else "")
        inside = {path.removeprefix(prefix): manifest[path] for path in sorted(manifest) if path.startswith(prefix)}
        # Hidden folders are Obsidian's own, such as its trash.
        notes = {p: digest for p, digest in inside.items() if p.lower().endswith(SUFFIXES) and "/." not in f"/{p}"}
        by_hash = {d: held.by_hash[d] for d in notes.values() if d in held.by_hash} if held else {}
        missing = set(notes.values()) - by_hash.keys()
        progress.total = len(missing)
        for digest, data in self._snapshots.blobs(missing):
            by_hash[digest] = parse(data)
            progress.done += 1
        index = Index({path: by_hash[digest] for path, digest in notes.items()})
        return self._held.put((tree.workspace, tree.folder), _Held(tree.snapshot, index, by_hash)).index

    def status(self, tree: Tree, *, afresh: bool = False) -> Status:
        index = self.index(tree, afresh=afresh)
        links = [link for each in index.links.values() for link in each]
        folder = posixpath.join(tree.label, tree.folder).rstrip("/")
        return Status(True, folder, len(index.notes), len(links), links.count(None), tree.snapshot)


def read(index: Index, title: str, offset: int = 0, chars: int = _REPLY_CHARS) -> Note:
    path = index.find(title)
    parsed, end = index.notes[path], offset + chars
    more = ""
    if len(parsed.body) > end:
        more = f"It has {len(parsed.body):,} characters; vault_get with offset {end} reads on."
    return Note(
        title=index.title(path),
        file_path=path,
        content=parsed.body[offset:end],
        aliases=parsed.aliases,
        tags=parsed.tags,
        properties=parsed.properties,
        links=list(dict.fromkeys(filter(None, index.links[path]))),
        backlinks=[source for source, links in index.links.items() if path in links and source != path],
        note=f"{parsed.problem} {more}".strip() or None,
    )


def read_many(index: Index, titles: Sequence[str]) -> tuple[list[Note], dict[str, str]]:
    """Return the notes, which share one reply's room, and why the other titles gave none."""
    if not 0 < len(titles) <= _MOST_TITLES:
        raise BackstayError(Code.INVALID_ARGUMENT, f"Give 1 to {_MOST_TITLES} titles, not {len(titles)}.")
    notes, missing = [], {}
    for title in dict.fromkeys(titles):
        try:
            notes.append(read(index, title, chars=_REPLY_CHARS // len(titles)))
        except BackstayError as error:
            missing[title[:200]] = error.message
    return notes, missing


def standup(index: Index) -> str:
    parts = []
    for heading, pattern in _STANDUP.items():
        paths = [path for path in index.notes if fnmatch.fnmatchcase(path.lower(), pattern)]
        texts = [f"### {path}\n{excerpt(index.notes[path].body.strip(), '', _STANDUP_NOTE_CHARS)}" for path in paths]
        parts += [f"## {heading}", *(_first(texts, _STANDUP_NOTES) or [f"No note matches {pattern}."])]
    by_urgency = sorted(index.notes, key=lambda path: not path.lower().startswith("work/active/"))
    current = [path for path in by_urgency if not {"templates", "archive"} & set(path.lower().split("/"))]
    tasks = [f"- {task[:200]} ({path})" for path in current for task in index.notes[path].tasks]
    return "\n\n".join([*parts, "## Open tasks", "\n".join(_first(tasks, _STANDUP_TASKS)) or "None."])


def _first(items: list[str], most: int) -> list[str]:
    if len(items) <= most:
        return items
    return [*items[:most], f"And {len(items) - most} more; vault_search finds them."]
