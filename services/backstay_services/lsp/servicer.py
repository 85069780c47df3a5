"""LspService: converts requests for the engines, and their answers back."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

from backstay_proto.v1 import lsp_pb2 as pb

from ..runtime import calls
from ..runtime.settings import cache_folder
from ..runtime.snapshots import Snapshots
from ..runtime.wire import message_from, tree_from
from . import edits, navigation, patterns, symbols, unresolved, uses
from .checks.judge import Judge
from .pool import Pool, memory_of
from .problems import SEVERITIES, find_problems
from .verdict import Verdict, require_sent
from .verify import Verifier
from .view import View

_BLIND_SPOTS = {"rust-analyzer": "rust-analyzer misses borrow errors and unknown names. lsp_verify asks the compiler."}


def _verification(verdict: Verdict, tree: calls.Tree) -> pb.Verification:
    passed = verdict.verdict == "passed"
    return message_from(pb.Verification, verdict, passed=passed, snapshot=tree.snapshot, baseline=tree.baseline)


def _place(view: View, request: pb.PositionRequest | pb.RenameRequest) -> navigation.Place:
    line = request.line if request.HasField("line") else None
    character = request.character if request.HasField("character") else None
    return navigation.find_place(view, request.symbol, request.filepath, line, character)


class LspServicer:
    def __init__(self) -> None:
        self._pool = Pool(cache_folder("lsp") / "mirrors", Snapshots())
        self._judge = Judge(self._pool, cache_folder("lsp"))
        self._verifier = Verifier(self._pool, cache_folder("lsp"), self._judge.change)

    @contextlib.contextmanager
    def _view(self, request: Any) -> Iterator[View]:
        tree = tree_from(request.tree)
        with self._pool.view(tree) as view:
            if path := getattr(request, "filepath", ""):
                require_sent(tree, view, path)
            yield view

    def verify(self, request: pb.VerifyRequest) -> pb.Verification:
        tree = tree_from(request.tree)
        return _verification(self._verifier.verify(tree, request.filepath, request.severity_threshold), tree)

    def check(self, request: pb.CheckRequest) -> pb.CheckResponse:
        outcome = self._judge.judge(tree_from(request.tree), list(request.paths), is_hasty=request.is_hasty)
        return message_from(pb.CheckResponse, outcome)

    def diagnostics(self, request: pb.DiagnosticsRequest) -> pb.DiagnosticsResponse:
        with self._view(request) as view:
            problems = find_problems(view, request.filepath)
            unseen = {problem.unresolved for problem in problems if unresolved.is_outside(view, problem, ())}
            note = _BLIND_SPOTS.get(view.server(request.filepath).name)
        return pb.DiagnosticsResponse(
            summary=dict.fromkeys(SEVERITIES, 0) | Counter(problem.severity for problem in problems),
            diagnostics=[message_from(pb.Problem, problem) for problem in problems],
            unresolved_imports=sorted(unseen),
            note=note,
            snapshot=request.tree.snapshot,
        )

    def definition(self, request: pb.PositionRequest) -> pb.DefinitionResponse:
        tree = tree_from(request.tree)
        with self._view(request) as view:
            found, note = navigation.definitions(self._pool, tree, view, request.symbol, lambda: _place(view, request))
        return pb.DefinitionResponse(results=map(vars, found), note=note, snapshot=tree.snapshot)

    def references(self, request: pb.PositionRequest) -> pb.ReferencesResponse:
        with self._view(request) as view:
            found, doubts = uses.references(view, _place(view, request))
        return pb.ReferencesResponse(
            total=len(found),
            complete=not doubts.describe(),
            possible=map(vars, doubts.possible),
            results=map(vars, found),
            note=doubts.describe(),
            snapshot=request.tree.snapshot,
        )

    def hover(self, request: pb.PositionRequest) -> pb.HoverResponse:
        with self._view(request) as view:
            return pb.HoverResponse(
                contents=navigation.hover(view, _place(view, request)), snapshot=request.tree.snapshot
            )

    def completions(self, request: pb.PositionRequest) -> pb.CompletionsResponse:
        with self._view(request) as view:
            found, total = navigation.completions(
                view, _place(view, request), after_name=bool(request.symbol), on_line=request.HasField("line")
            )
        return pb.CompletionsResponse(total=total, results=found, snapshot=request.tree.snapshot)

    def symbols(self, request: pb.SymbolsRequest) -> pb.SymbolsResponse:
        with self._view(request) as view:
            found, note = symbols.list_symbols(view, request.filepath, request.query)
        results = [message_from(pb.SymbolsResponse.Symbol, symbol) for symbol in found]
        return pb.SymbolsResponse(results=results, note=note, snapshot=request.tree.snapshot)

    def rename(self, request: pb.RenameRequest) -> pb.PatchResponse:
        with self._view(request) as view:
            patch = edits.rename(view, _place(view, request), request.new_name)
        return message_from(pb.PatchResponse, patch, snapshot=request.tree.snapshot)

    def auto_fix(self, request: pb.AutoFixRequest) -> pb.PatchResponse:
        index = request.diagnostic_index if request.HasField("diagnostic_index") else None
        with self._view(request) as view:
            patch = edits.auto_fix(view, request.filepath, index)
        return message_from(pb.PatchResponse, patch, snapshot=request.tree.snapshot)

    def pattern(self, request: pb.CodePatternRequest) -> pb.CodePatternResponse:
        rewrite = request.rewrite if request.HasField("rewrite") else None
        scope = patterns.Scope(request.language.strip().lower(), request.tree.folder, list(request.filter_paths))
        with self._view(request) as view:
            found = patterns.find(view, request.pattern, rewrite, scope, request.limit)
        return message_from(pb.CodePatternResponse, found, snapshot=request.tree.snapshot)

    def warm_up(self, request: pb.WarmUpRequest) -> pb.WarmUpResponse:
        with self._view(request) as view:
            return pb.WarmUpResponse(files=len(view.mirror.files), snapshot=request.tree.snapshot)

    def servers(self, request: pb.ServersRequest) -> pb.ServersResponse:
        if request.action == "list":
            return pb.ServersResponse(languages=map(vars, self._pool.support()))
        return pb.ServersResponse(
            running=[
                pb.ServersResponse.Running(
                    server=session.name,
                    repository=session.mirror.label,
                    project=session.project,
                    pid=session.connection.process.pid,
                    memory_mb=memory_of(session) // 2**20,
                    idle_seconds=int(time.monotonic() - session.used),
                )
                for session in self._pool.sessions()
                if session.mirror.user == calls.current().user and session.connection.alive
            ]
        )
