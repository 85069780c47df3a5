"""`check_change` and `choose_tests`: checkers find what a change broke, and the graph names its callers and tests."""

import asyncio

from backstay.common.errors import BackstayError, Code
from backstay.common.units import counted
from backstay_proto.v1 import change_pb2 as pb
from backstay_proto.v1 import graph_pb2, lsp_pb2, workspace_pb2
from backstay_services.runtime import calls

from ..dispatch import Dispatcher
from . import change_lists

# The verdict does not need the graph, so a graph that is still being built may not use up the time.
_GRAPHS_SHARE = 0.4
_MOST_NEW_PROBLEMS = 30


async def check_change(dispatcher: Dispatcher, request: pb.CheckChangeRequest) -> pb.CheckChangeResponse:
    tree = request.tree
    reply = pb.CheckChangeResponse(snapshot=tree.snapshot, baseline=tree.baseline)
    if tree.snapshot == tree.baseline:
        reply.verdict, reply.reason = _verdict_on_no_change(tree.withheld)
        return reply
    # Choosing among a large project's tests takes a tenth of a second, which the checkers need not wait for.
    choosing = asyncio.ensure_future(_candidates(dispatcher, tree, request.hints))
    try:
        changes, found = await _check(dispatcher, tree, reply)
        try:
            candidates = await choosing
        except BackstayError as error:
            candidates = graph_pb2.CandidatesResponse()
            if not reply.notes:  # One note will do for a graph that is down.
                reply.notes.append(f"Tests are not listed. {_why(error)}")
    finally:
        choosing.cancel()
        await asyncio.gather(choosing, return_exceptions=True)
    reply.verdict, reply.reason = _verdict(found, tree.withheld)
    change_lists.fill(reply, found, changes, candidates, full=request.full)
    return reply


async def new_problems(dispatcher: Dispatcher, request: pb.NewProblemsRequest) -> pb.NewProblemsResponse:
    tree = request.tree
    reply = pb.NewProblemsResponse(snapshot=tree.snapshot, baseline=tree.baseline)
    if tree.snapshot == request.since:
        reply.verdict = "unchanged"
    elif tree.snapshot == tree.baseline:
        reply.verdict, reply.reason = _verdict_on_no_change(tree.withheld)
    else:
        found = await dispatcher.backends.call("lsp", "Check", lsp_pb2.CheckRequest(tree=tree, is_hasty=True))
        reply.verdict, reply.reason = _verdict(found, tree.withheld)
        reply.problems.extend(found.problems[:_MOST_NEW_PROBLEMS])
        reply.is_partial = found.is_partial
    return reply


async def _candidates(
    dispatcher: Dispatcher, tree: workspace_pb2.Tree, hints: graph_pb2.TestHints
) -> graph_pb2.CandidatesResponse:
    request = graph_pb2.CandidatesRequest(tree=tree, hints=hints)
    with calls.at_most(calls.current().remaining() * _GRAPHS_SHARE):
        candidates: graph_pb2.CandidatesResponse = await dispatcher.backends.call("graph", "Candidates", request)
    return candidates


async def _check(
    dispatcher: Dispatcher, tree: workspace_pb2.Tree, reply: pb.CheckChangeResponse
) -> tuple[graph_pb2.ChangesResponse, lsp_pb2.CheckResponse]:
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
    return changes, found


async def choose_tests(dispatcher: Dispatcher, request: pb.ChooseTestsRequest) -> pb.ChooseTestsResponse:
    tree = request.tree
    asked = graph_pb2.CandidatesRequest(tree=tree, also_changed=request.also_changed, hints=request.hints)
    candidates = await dispatcher.backends.call("graph", "Candidates", asked, repeatable=True)
    return pb.ChooseTestsResponse(
        tests=candidates.tests,
        changed_files=candidates.changed_files,
        untested=candidates.untested,
        chosen_by=candidates.chosen_by,
        withheld=tree.withheld,
        snapshot=tree.snapshot,
        baseline=tree.baseline,
    )


def _why(error: BackstayError) -> str:
    """Why a service could not look. What the client can put right goes back to it."""
    if error.code == Code.SYNC_NEEDED:
        raise error
    return error.message


def _verdict_on_no_change(withheld: str) -> tuple[str, str]:
    return ("inconclusive", f"Not checked: {withheld}.") if withheld else ("passed", "Nothing has changed.")


def _verdict(found: lsp_pb2.CheckResponse, withheld: str) -> tuple[str, str]:
    gaps = []
    if found.unchecked:
        gaps.append(f"{counted(len(found.unchecked), 'file')} could not be checked. {found.unchecked[0].reason[:300]}")
    if withheld:
        gaps.append(f"Not checked: {withheld}.")
    if problems := found.problems:
        first, files = problems[0], {problem.file_path for problem in problems}
        count = f"{counted(len(problems), 'new problem')} in {counted(len(files), 'file')}."
        where = f"First, {first.file_path}:{first.line}: {first.message.splitlines()[0][:100]}"
        return "failed", " ".join([count, *gaps, where])
    clean = f"No new problems in {counted(found.checked_files, 'checked file')}."
    if gaps:
        return "inconclusive", " ".join([clean if found.checked_files else "Nothing was checked.", *gaps])
    return "passed", clean if found.checked_files else "Nothing that a checker reads has changed."
