"""Subsystems: groups of files that use each other more than they use the rest. They may lag behind the graph."""

import posixpath
import zlib
from collections import Counter
from dataclasses import dataclass

from backstay.common.errors import BackstayError, Code

from ...runtime import calls
from ...runtime.caches import Recent
from ...runtime.calls import Tree
from ...runtime.jobs import Jobs
from ...runtime.workers import map_in_workers
from ..answers import Answer, Row, defined
from ..files import is_test_code
from ..graph import Graph
from ..linker import GUESSED
from .overview import file_row, users

# How many definitions of one file another file uses.
Weights = dict[tuple[str, str], int]
_IDS = 100_000
_MOST_PAIRS_IN_PROCESS = 2000
_KEPT = 16


@dataclass(frozen=True)
class Community:
    id: int
    name: str
    # Best connected first.
    files: list[str]


@dataclass(frozen=True)
class Partition:
    snapshot: str
    weights: Weights
    communities: list[Community]


def _weights(graph: Graph) -> Weights:
    """Tests are left out: they would glue all that they test together."""
    weights: Counter[tuple[str, str]] = Counter()
    for path in sorted(path for path in graph.links if not is_test_code(path)):
        used = {edge.target for edge in graph.links[path].edges if edge.confidence != GUESSED}
        weights.update((path, to.path) for to in sorted(used) if to.path != path and not is_test_code(to.path))
    return dict(weights)


def _cluster(weights: Weights) -> list[Community]:
    import networkx

    files = sorted({path for pair in weights for path in pair})
    # Numbers, as the order of a set of strings differs from run to run.
    numbers = {path: number for number, path in enumerate(files)}
    network: networkx.Graph[int] = networkx.Graph()
    network.add_weighted_edges_from(
        (numbers[a], numbers[b], n + weights.get((b, a), 0)) for (a, b), n in weights.items()
    )
    degrees = dict(network.degree(weight="weight"))
    communities: dict[int, Community] = {}
    for group in sorted(networkx.community.louvain_communities(network, seed=0), key=lambda g: (-len(g), min(g))):
        members = [files[number] for number in sorted(group, key=lambda number: (-degrees[number], number))]
        # The id follows from the best-connected file, so it outlasts edits and restarts.
        number = zlib.crc32(members[0].encode()) % _IDS
        while number in communities:
            number += 1
        communities[number] = Community(number, _name(members), members)
    return list(communities.values())


def _name(files: list[str]) -> str:
    """The deepest folder that holds half of them, and the leading files."""
    folders = Counter(path.rsplit("/", up)[0] for path in files for up in range(1, path.count("/") + 1))
    folder = max((name for name, n in folders.items() if 2 * n >= len(files)), key=len, default="")
    stems = (posixpath.splitext(path)[0].removesuffix("/__init__").removesuffix("/index") for path in files)
    leaders = ", ".join(list(dict.fromkeys(map(posixpath.basename, stems)))[:3])
    return f"{folder} ({leaders})" if folder else leaders


class Communities:
    def __init__(self, wait: float) -> None:
        self._wait = wait
        self._latest: Recent[str, Partition] = Recent(_KEPT)
        self._jobs: Jobs[Partition] = Jobs()

    def latest(self, tree: Tree, graph: Graph) -> tuple[Partition | None, str | None]:
        """The partition, if there is one after a short wait, and a note if it is not that of this snapshot."""
        try:
            with calls.at_most(self._wait):
                return self._fresh(tree, graph), None
        except BackstayError as error:
            if error.code != Code.NOT_READY:
                raise
        if last := self._latest.get(tree.workspace):
            return last, "Communities are those of an earlier snapshot; fresh ones are being computed."
        return None, "Communities are being computed."

    def require(self, tree: Tree, graph: Graph) -> tuple[Partition, str | None]:
        """Like `latest`, but a first partition is waited for."""
        partition, lag = self.latest(tree, graph)
        return (partition, lag) if partition else (self._fresh(tree, graph), None)

    def _fresh(self, tree: Tree, graph: Graph) -> Partition:
        last = self._latest.get(tree.workspace)
        if last and last.snapshot == tree.snapshot:
            return last
        key = (tree.workspace, tree.snapshot)
        return self._jobs.run(key, "Finding communities", lambda _: self._compute(tree, graph, last))

    def _compute(self, tree: Tree, graph: Graph, last: Partition | None) -> Partition:
        weights = _weights(graph)
        if last and last.weights == weights:
            found = last.communities
        else:
            [found] = (map_in_workers if len(weights) > _MOST_PAIRS_IN_PROCESS else map)(_cluster, [weights])
        return self._latest.put(tree.workspace, Partition(tree.snapshot, weights, found))


def summary(community: Community) -> Row:
    return Row(community.name, community.files[0], community_id=community.id, files=len(community.files))


def members(graph: Graph, communities: list[Community], wanted: int | None) -> Answer:
    if wanted is None:
        return Answer([summary(community) for community in communities])
    # Small numbers are also read as a rank by size, as other tools number their clusters that way.
    found = next((each for each in communities if each.id == wanted), None)
    found = found or (communities[wanted] if 0 <= wanted < len(communities) else None)
    if found is None:
        raise BackstayError(Code.NOT_FOUND, f"There is no community {wanted}. Omit `community_id` to list them.")
    paths = [path for path in found.files if path in graph.facts]
    leading = sorted(graph.symbols(paths), key=lambda symbol: -users(graph, symbol))[:10]
    rows = [defined(graph, symbol) for symbol in leading] + [file_row(graph, path) for path in paths]
    return Answer(rows, f"Community {found.id}, {found.name}: its most used definitions, then its files.")
