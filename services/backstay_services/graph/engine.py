"""Keeps a graph per workspace in step with its snapshots."""

import functools
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from backstay.common.errors import BackstayError, Code
from backstay.common.manifest import Manifest, difference

from ..runtime.caches import Recent
from ..runtime.calls import Tree
from ..runtime.jobs import IndexState, Jobs, Progress
from ..runtime.per_file import PerFile, Work
from ..runtime.selection import Selection
from ..runtime.snapshots import Snapshots
from ..runtime.text import shown
from . import reading
from .facts import Definition, Facts
from .files import language_of, suffix_of
from .graph import Graph
from .languages import is_configuration
from .settings import GraphSettings
from .version import code_version

_KEPT_TEXTS = 128
_UNREADABLE = Facts({"": Definition("file", 1, 1)}, problem="not read: its parser failed")


@dataclass(frozen=True)
class _Held:
    snapshot: str
    selection: Selection
    graph: Graph


def _read_packed(max_bytes: int, suffix: str, data: bytes) -> bytes:
    return reading.read(suffix, data, max_bytes).pack()


def _if_read(path: str) -> str | None:
    return path if language_of(path) or is_configuration(path) else None


class GraphEngine:
    def __init__(self, folder: Path, snapshots: Snapshots) -> None:
        self.settings = GraphSettings.load()
        self.snapshots = snapshots
        limit = self.settings.graph_max_file_bytes
        version = code_version("reading.py", "readers", "languages", "facts.py", "files.py")
        self._reading = Work(functools.partial(_read_packed, limit), f"{version}:{limit}")
        self._facts = PerFile(folder / "facts.db", snapshots, suffix_of)
        # By workspace. A baseline's graph shares nearly all with the working tree's, so it is cheap to keep.
        self._held: Recent[str, _Held] = Recent(self.settings.graphs)
        self._baselines: Recent[str, _Held] = Recent(self.settings.graphs)
        self._texts: Recent[str, list[str]] = Recent(_KEPT_TEXTS)
        self._jobs: Jobs[Graph] = Jobs()
        self._writers: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._cancellations: defaultdict[str, int] = defaultdict(int)

    def graph(self, tree: Tree) -> Graph:
        return self._at(self._held, tree.workspace, tree.snapshot)

    def baseline(self, tree: Tree) -> Graph:
        return self._at(self._baselines, tree.workspace, tree.baseline) if tree.baseline else Graph()

    def peek(self, tree: Tree) -> IndexState:
        held = dict(self._held.items()).get(tree.workspace)
        running = self._jobs.under_way(lambda job: job[0] == tree.workspace)
        return IndexState.of(tree.snapshot, held.snapshot if held else None, running)

    def cancel(self, tree: Tree) -> bool:
        """Stop the workspace's builds, and tell whether there were any. The files already read stay cached."""
        building = self._writers[tree.workspace].locked()
        self._cancellations[tree.workspace] += 1
        return building

    def lines(self, graph: Graph, path: str) -> list[str]:
        return self.lines_of(graph.files[path])

    def lines_of(self, digest: str) -> list[str]:
        return self._texts.get(digest) or self._texts.put(digest, shown(self.snapshots.blob(digest)).split("\n"))

    def _at(self, kept: Recent[str, _Held], workspace: str, snapshot: str) -> Graph:
        for held in (kept.get(workspace), self._held.get(workspace)):
            if held and held.snapshot == snapshot:
                return kept.put(workspace, held).graph
        cancellations = self._cancellations[workspace]

        def check() -> None:
            if self._cancellations[workspace] != cancellations:
                raise BackstayError(Code.CONFLICT, "The graph's build was cancelled. Call again to resume it.")

        def build(progress: Progress) -> Graph:
            # An edit made during a first build waits for that build, rather than repeating it.
            with self._writers[workspace]:
                progress.check = check
                check()
                own = self._held.get(workspace)
                manifest = self.snapshots.manifest(snapshot, near=own.snapshot if own else "")
                selection = (own.selection if own else Selection()).moved_to(manifest, _if_read)
                start = own.graph if own else _nearest((held.graph for _, held in self._held.items()), selection.files)
                graph = self._advance(start, selection.files, progress)
                return kept.put(workspace, _Held(snapshot, selection, graph)).graph

        return self._jobs.run((workspace, snapshot, kept is self._held), "Building the code graph", build)

    def _advance(self, graph: Graph, files: Manifest, progress: Progress) -> Graph:
        changed, removed = difference(graph.files, files)
        if not changed and not removed:
            # Its files may be another checkout's, and so slow to compare with the next.
            return replace(graph, files=files)
        sources = {path: digest for path, digest in changed.items() if language_of(path)}
        packed = self._facts.load(self._reading, sources, progress)
        read = {path: Facts.unpack(packed.pop(path)) if path in packed else _UNREADABLE for path in sources}
        texts = dict(self.snapshots.blobs(digest for path, digest in changed.items() if path not in sources))
        configuration = {path: text for path, text in graph.configuration.items() if path in files}
        configuration |= {path: shown(texts[changed[path]]) for path in changed.keys() - sources.keys()}
        progress.step, progress.done = "Linking the code graph", 0
        return graph.updated(
            files, read, removed, configuration, lambda total: progress.reach(progress.done + 1, total)
        )


def _nearest(graphs: Iterable[Graph], files: Manifest) -> Graph:
    """Another checkout of the same repository is the quickest start."""
    return min([Graph(), *graphs], key=lambda graph: sum(map(len, difference(graph.files, files))))
