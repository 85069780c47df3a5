"""GraphService: converts requests for the engine, and its answers back."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from backstay.common.manifest import Manifest
from backstay.common.units import CHARS_PER_TOKEN
from backstay_proto.v1 import graph_pb2 as pb
from backstay_proto.v1 import workspace_pb2

from ..runtime import text
from ..runtime.calls import Tree
from ..runtime.settings import cache_folder
from ..runtime.snapshots import Snapshots
from ..runtime.wire import message_from, tree_from
from . import changes, lookup, questions
from .analysis import communities, dead_code, overview, pictures, spring
from .analysis.complexity import Complexity
from .analysis.cypher import Cypher
from .answers import Answer
from .choosing.choice import Change, choose
from .choosing.data import is_prose
from .choosing.past import Past
from .context import outlines, ranking
from .context.clues import clues_in
from .context.evidence import Evidence
from .context.task import TaskContext
from .engine import GraphEngine
from .graph import Graph
from .source import sources
from .values import Symbol

_DEFAULT_LIMIT = 100
_MOST_COMPLEX = 100


def _cut(request: Any, answer: Answer, limit: int) -> Answer:
    if len(answer.results) <= limit:
        return answer
    advice = "raise `limit`" if hasattr(request, "limit") else "ask about less"
    note = f"Showing {limit} of {len(answer.results)}; {advice} for more."
    return replace(answer, results=answer.results[:limit]).noting(note)


def _reply(request: Any, answer: Answer, limit: int = _DEFAULT_LIMIT) -> pb.Answer:
    shown = _cut(request, answer, limit)
    return message_from(pb.Answer, shown, total=len(answer.results), snapshot=request.tree.snapshot)


def _evidence(request: pb.ContextRequest) -> Evidence:
    leads = {Symbol(each.file_path, each.name): each.lead for each in request.reranked}
    return Evidence(request.hits, request.keyword_hits, request.history.similar, request.history.changes, leads)


class GraphServicer:
    def __init__(self) -> None:
        folder, snapshots = cache_folder("graph"), Snapshots()
        self._engine = GraphEngine(folder, snapshots)
        self._communities = communities.Communities(self._engine.settings.graph_community_wait)
        self._complexity = Complexity(folder, snapshots)
        self._cypher = Cypher(folder, self._engine.settings.graph_cypher_seconds)

    def _open(self, request: Any) -> tuple[Tree, Graph]:
        tree = tree_from(request.tree)
        return tree, self._engine.graph(tree)

    def _paths(self, request: Any) -> tuple[Graph, list[str]]:
        tree, graph = self._open(request)
        return graph, lookup.files_under(graph, tree, getattr(request, "filter_paths", ()))

    def _about(self, request: Any, question: Callable[..., Answer], *more: object) -> Answer:
        _, graph = self._open(request)
        return lookup.about(graph, request.symbol, lambda symbol: question(graph, symbol, *more))

    def peek(self, request: workspace_pb2.PeekRequest) -> workspace_pb2.IndexProgress:
        return message_from(workspace_pb2.IndexProgress, self._engine.peek(tree_from(request.tree)))

    def callers(self, request: pb.SymbolRequest) -> pb.CallersResponse:
        found = self._about(request, questions.callers)
        shown = _cut(request, replace(found, results=found.results[request.offset :]), request.limit)
        return message_from(pb.CallersResponse, shown, total=len(found.results), snapshot=request.tree.snapshot)

    def callees(self, request: pb.SymbolRequest) -> pb.Answer:
        return _reply(request, self._about(request, questions.callees), request.limit)

    def impact(self, request: pb.ImpactRequest) -> pb.Answer:
        return _reply(request, self._about(request, questions.impact, request.depth), request.limit)

    def call_chain(self, request: pb.CallChainRequest) -> pb.Answer:
        return _reply(request, self._about(request, questions.call_chain, request.to, request.depth))

    def explain(self, request: pb.SymbolRequest) -> pb.Explanation:
        found = self._about(request, questions.explain, self._engine.lines, request.limit)
        return message_from(pb.Explanation, found, snapshot=request.tree.snapshot)

    def read(self, request: pb.ReadSymbolRequest) -> pb.ReadSymbolResponse:
        tree, graph = self._open(request)
        names = [request.symbol, *request.symbols] if request.symbol else list(request.symbols)
        lines_of = functools.partial(self._engine.lines, graph)
        found = sources.read(graph, names, lines_of, package=request.dependency, full=request.full)
        hashes = {each.file_path: graph.files[each.file_path] for each in found.results}
        return message_from(pb.ReadSymbolResponse, found, file_hashes=hashes, snapshot=tree.snapshot)

    def locate(self, request: pb.LocateSymbolRequest) -> pb.SymbolPlace:
        tree, graph = self._open(request)
        place = sources.locate(graph, request.symbol, request.line, functools.partial(self._engine.lines, graph))
        digest = graph.files[place.file_path]
        encoding = text.read(self._engine.snapshots.blob(digest))[1].name
        return message_from(pb.SymbolPlace, place, file_hash=digest, encoding=encoding, snapshot=tree.snapshot)

    def path(self, request: pb.PathRequest) -> pb.Answer:
        _, graph = self._open(request)
        return _reply(request, questions.path(graph, request.source, request.target, request.max_hops))

    def find(self, request: pb.FindRequest) -> pb.Answer:
        return _reply(request, lookup.find(self._open(request)[1], request.query), request.limit)

    def files(self, request: pb.FilesRequest) -> pb.Answer:
        graph, paths = self._paths(request)
        return _reply(request, Answer([overview.file_row(graph, path) for path in paths]), request.limit)

    def stats(self, request: pb.GraphRequest) -> pb.GraphStats:
        tree, graph = self._open(request)
        partition, lag = self._communities.latest(tree, graph)
        number = len(partition.communities) if partition else None
        return message_from(pb.GraphStats, overview.stats(graph), communities=number, note=lag, snapshot=tree.snapshot)

    def prepare(self, request: pb.GraphRequest) -> pb.PrepareResponse:
        tree, _ = self._open(request)
        return pb.PrepareResponse(snapshot=tree.snapshot)

    def hubs(self, request: pb.HubsRequest) -> pb.Answer:
        return _reply(request, overview.hubs(*self._paths(request), request.top_n), request.top_n)

    def community(self, request: pb.CommunityRequest) -> pb.Answer:
        tree, graph = self._open(request)
        partition, lag = self._communities.require(tree, graph)
        wanted = request.community_id if request.HasField("community_id") else None
        return _reply(request, communities.members(graph, partition.communities, wanted).noting(lag), request.limit)

    def picture(self, request: pb.PictureRequest) -> pb.Diagram:
        tree, graph = self._open(request)
        if request.symbol:
            diagram = pictures.surroundings(graph, lookup.only(graph, request.symbol), request.depth)
        else:
            diagram = pictures.subsystems(*self._communities.require(tree, graph))
        return message_from(pb.Diagram, diagram, snapshot=tree.snapshot)

    def cancel(self, request: pb.GraphRequest) -> pb.CancelResponse:
        return pb.CancelResponse(cancelled=self._engine.cancel(tree_from(request.tree)))

    def dead_code(self, request: pb.FilesRequest) -> pb.Answer:
        return _reply(request, dead_code.candidates(*self._paths(request)), request.limit)

    def complexity(self, request: pb.ComplexityRequest) -> pb.Answer:
        return _reply(request, self._measure(request), min(request.limit, _MOST_COMPLEX))

    def _measure(self, request: pb.ComplexityRequest | pb.AnalyzeRequest) -> Answer:
        if request.symbol:
            return self._about(request, self._complexity.of_symbol)
        return self._complexity.of_files(*self._paths(request))

    def module_deps(self, request: pb.ModuleDepsRequest) -> pb.Answer:
        return _reply(request, overview.module_dependencies(self._open(request)[1], request.module))

    def spring(self, request: pb.GraphRequest) -> pb.Answer:
        found = spring.beans_and_endpoints(*self._paths(request))
        return _reply(request, found, len(found.results))

    def analyze(self, request: pb.AnalyzeRequest) -> pb.Answer:
        (graph, paths), symbol = self._paths(request), request.symbol
        analyses: dict[str, Callable[[], Answer]] = {
            "call_chain": lambda: (
                self._about(request, questions.call_chain, "", 3) if symbol else overview.chains(graph, paths)
            ),
            "find_callers": lambda: self._about(request, questions.all_callers),
            "find_callees": lambda: self._about(request, questions.callees),
            "module_deps": lambda: overview.module_dependencies(graph, symbol),
            "class_hierarchy": lambda: (
                self._about(request, questions.hierarchy) if symbol else overview.heirs(graph, paths)
            ),
            "variable_scope": lambda: questions.variable_scope(graph, symbol),
            "data_flow": lambda: self._about(request, questions.data_flow),
            "dead_code": lambda: dead_code.candidates(graph, paths),
            "cyclomatic_complexity": lambda: self._measure(request),
            "find_complexity": lambda: self._measure(request),
            "find_functions_by_decorator": lambda: questions.decorated(graph, symbol),
        }
        return _reply(request, analyses[request.type]())

    def cypher(self, request: pb.CypherRequest) -> pb.CypherResponse:
        tree, graph = self._open(request)
        rows, note = self._cypher.query(graph, tree.snapshot, request.query)
        return pb.CypherResponse(results=rows, note=note, snapshot=tree.snapshot)

    def query(self, request: pb.QueryRequest) -> pb.ContextResponse:
        (graph, paths), chars = self._paths(request), request.token_budget * CHARS_PER_TOKEN
        page = outlines.around_question(graph, request.question, paths, request.depth, chars)
        return message_from(pb.ContextResponse, page, snapshot=request.tree.snapshot)

    def context(self, request: pb.ContextRequest) -> pb.ContextResponse:
        graph, paths = self._paths(request)
        if request.task:
            writer = TaskContext(graph, functools.partial(self._engine.lines, graph), request.chars)
            page = writer.write(clues_in(request.task), _evidence(request), paths)
        else:
            page = outlines.repository_map(graph, paths, request.chars)
        return message_from(pb.ContextResponse, page, snapshot=request.tree.snapshot)

    def shortlist(self, request: pb.ContextRequest) -> pb.ShortlistResponse:
        graph, paths = self._paths(request)
        lines_of = functools.partial(self._engine.lines, graph)
        clues = clues_in(request.task)
        # A reranker does not help with a report.
        best = {} if clues.is_report else ranking.ranked(graph, clues, _evidence(request), paths, lines_of)
        passages = ranking.shortlist(graph, best, lines_of)
        listed = [pb.Shortlisted(file_path=s.path, name=s.name, passage=text) for s, text in passages.items()]
        return pb.ShortlistResponse(definitions=listed)

    def _both_manifests(self, tree: Tree) -> list[Manifest]:
        return [self._engine.snapshots.manifest(each, near=tree.snapshot) for each in (tree.baseline, tree.snapshot)]

    def changes(self, request: pb.GraphRequest) -> pb.ChangesResponse:
        tree, graph = self._open(request)
        old, new = self._both_manifests(tree)
        found = changes.compare(old, new, self._engine.baseline(tree), graph, self._engine.lines)
        return message_from(pb.ChangesResponse, found)

    def candidates(self, request: pb.CandidatesRequest) -> pb.CandidatesResponse:
        tree, graph = self._open(request)
        engine, hints = self._engine, request.hints
        old, new = self._both_manifests(tree)
        changed, removed = changes.paths_between(old, new, graph)
        unsent = (path for path in request.also_changed if not is_prose(graph, path))
        paths = sorted({*changed, *removed, *unsent})

        def text_of(path: str) -> str:
            return "\n".join(engine.lines_of(new[path]))

        change = Change(engine.baseline(tree), graph, new, text_of, paths, engine.lines, bool(tree.baseline))
        choice = choose(change, Past(hints.commits, hints.failed, hints.covers))
        return message_from(pb.CandidatesResponse, choice, changed_files=paths)
