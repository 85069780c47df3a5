"""`check_change`: the project's checkers find what a change broke, and the graph names its callers and tests."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from backstay.common.errors import BackstayError, Code
from backstay.common.units import counted
from backstay_proto.v1 import change_pb2 as pb
from backstay_proto.v1 import graph_pb2, lsp_pb2
from backstay_services.runtime import calls

from ..dispatch import Dispatcher

T = TypeVar("T")
_Unchecked = pb.CheckChangeResponse.Unchecked
# A model pays for each row, and mends the first few before it asks again.
_MOST = {"new problem": 10, "advisory": 3, "unchecked file": 5, "changed file": 10, "changed symbol": 5, "caller": 3}
_MOST_TESTS = 10
_MOST_ALIKE = 5
# The verdict does not need the graph, so a graph that is still being built may not use up the time.
_GRAPHS_SHARE = 0.4


async def check_change(dispatcher: Dispatcher, request: pb.CheckChangeRequest) -> pb.CheckChangeResponse:
    tree = request.tree
    reply = pb.CheckChangeResponse(snapshot=tree.snapshot, baseline=tree.baseline)
    if tree.snapshot == tree.baseline:
        reply.verdict = "inconclusive" if tree.withheld else "passed"
        reply.reason = f"Not checked: {tree.withheld}." if tree.withheld else "Nothing has changed."
        return reply
    changes = graph_pb2.ChangesResponse()
    try:
        with calls.at_most(calls.current().remaining() * _GRAPHS_SHARE):
            changes = await dispatcher.backends.call("graph", "Changes", graph_pb2.GraphRequest(tree=tree))
    except BackstayError as error:
        reply.notes.append(f"Callers and tests are not listed. {_why(error)}")
    try:
        found = await dispatcher.backends.call("lsp", "Check", lsp_pb2.CheckRequest(tree=tree, paths=changes.to_check))
    except BackstayError as error:
        found = lsp_pb2.CheckResponse(
            unchecked=[{"file_path": p, "reason": _why(error)} for p in changes.changed or [""]]
        )
    reply.verdict, reply.reason = _verdict(found, tree.withheld)
    _list(reply, found, changes, full=request.full)
    return reply


def _why(error: BackstayError) -> str:
    """Why a service could not look. What the client can put right goes back to it."""
    if error.code == Code.SYNC_NEEDED:
        raise error
    return error.message


def _verdict(found: lsp_pb2.CheckResponse, withheld: str) -> tuple[str, str]:
    gaps = []
    if found.unchecked:
        gaps.append(f"{counted(len(found.unchecked), 'file')} could not be checked. {found.unchecked[0].reason[:300]}")
    if withheld:
        gaps.append(f"Not checked: {withheld}.")
    if problems := found.problems:
        first, files = problems[0], {problem.file_path for problem in problems}
        count = f"{counted(len(problems), 'new problem')} in {counted(len(files), 'file')}."
        where = f"First, {first.file_path}:{first.line}: {first.message.splitlines()[0][:120]}"
        return "failed", " ".join([count, *gaps, where])
    clean = f"No new problems in {counted(found.checked_files, 'checked file')}."
    if gaps:
        return "inconclusive", " ".join([clean if found.checked_files else "Nothing was checked.", *gaps])
    return "passed", clean if found.checked_files else "Nothing that a checker reads has changed."


def _list(
    reply: pb.CheckChangeResponse, found: lsp_pb2.CheckResponse, changes: graph_pb2.ChangesResponse, *, full: bool
) -> None:
    left_out = []

    def cut(noun: str, rows: Sequence[T], shown: Sequence[T] | None = None) -> Sequence[T]:
        kept = rows if full else (rows if shown is None else shown)[: _MOST[noun]]
        if len(kept) < len(rows):
            left_out.append(counted(len(rows) - len(kept), f"more {noun}").replace("advisorys", "advisories"))
        return kept

    reply.new_problems.extend(cut("new problem", found.problems, _varied(found.problems)))
    if full:
        reply.new_problems.extend(found.knock_ons)
    elif found.knock_ons:
        left_out.append(f"{counted(len(found.knock_ons), 'knock-on error')} of those listed")
    reply.advisories.extend(cut("advisory", found.advisories))
    reply.unchecked.extend(_without_repeats(cut("unchecked file", found.unchecked)))
    reply.changed_files.extend(cut("changed file", [*changes.changed, *changes.removed]))
    reply.changed_symbols.extend(cut("changed symbol", changes.symbols))
    reply.callers.extend(cut("caller", changes.callers))
    reply.tests.extend(changes.tests if full else changes.tests[:_MOST_TESTS])
    if len(changes.tests) > len(reply.tests):
        left_out.append(counted(len(changes.tests) - len(reply.tests), "more test file"))
    reply.test_command = changes.test_command
    reply.checkers.extend(found.checkers)
    reply.notes.extend(found.notes)
    reply.unresolved_imports.extend(found.unresolved_imports)
    if left_out:
        reply.left_out = f"{', '.join(left_out)}; `full` lists them."


def _varied(problems: Sequence[lsp_pb2.Problem]) -> list[lsp_pb2.Problem]:
    """One cause often gives the same message many times, and must not crowd out the others."""
    alike: Counter[str] = Counter()
    kept = []
    for problem in problems:
        alike[problem.message] += 1
        if alike[problem.message] <= _MOST_ALIKE:
            kept.append(problem)
    return kept


def _without_repeats(unchecked: Sequence[lsp_pb2.CheckResponse.Unchecked]) -> list[_Unchecked]:
    """One cause, such as a missing server, often holds for many files, and is told once."""
    first: dict[str, str] = {}
    rows = []
    for each in unchecked:
        told = first.setdefault(each.reason, each.file_path)
        rows.append(
            _Unchecked(file_path=each.file_path, reason=each.reason if told == each.file_path else f"As for {told}.")
        )
    return rows
