"""`check_change`: the graph says which files a change can break, and language servers check them."""

from collections.abc import Iterator

from backstay.common.errors import BackstayError, Code
from backstay.common.units import counted
from backstay_proto.v1 import change_pb2 as pb
from backstay_proto.v1 import graph_pb2, lsp_pb2

from ..dispatch import Dispatcher

_Unchecked = pb.CheckChangeResponse.Unchecked


async def check_change(dispatcher: Dispatcher, request: pb.CheckChangeRequest) -> pb.CheckChangeResponse:
    tree = request.tree
    reply = pb.CheckChangeResponse(snapshot=tree.snapshot, baseline=tree.baseline)
    if tree.snapshot == tree.baseline and not tree.withheld:
        reply.verdict, reply.reason = "passed", "Nothing has changed."
        return reply
    try:
        changes = await dispatcher.backends.call("graph", "Changes", graph_pb2.GraphRequest(tree=tree))
    except BackstayError as error:
        reply.verdict, reply.reason = "inconclusive", f"Nothing was checked. {_why(error)}"
        return reply
    verdicts = await _check(dispatcher, lsp_pb2.CheckRequest(tree=tree, paths=changes.to_check))
    reply.new_problems.extend(problem for verdict in verdicts for problem in verdict.errors)
    unchecked = {verdict.file_path: verdict.reason for verdict in verdicts if verdict.verdict == "inconclusive"}
    checked = len(verdicts) - len(unchecked)
    unchecked |= dict.fromkeys(changes.left_out, "It is past BACKSTAY_GRAPH_MAX_CHECKED_FILES.")
    reply.unchecked.extend(_without_repeats(unchecked))
    reply.changed_files.extend([*changes.changed, *changes.removed])
    reply.changed_symbols.extend(changes.symbols)
    reply.callers.extend(changes.callers)
    reply.tests.extend(changes.tests)
    reply.test_command = changes.test_command

    unseen = [path for path in unchecked if path not in changes.data]
    gap = f" {counted(len(unseen), 'source file')} could not be checked; see `unchecked`." if unseen else ""
    gap += f" Not checked: {tree.withheld}." if tree.withheld else ""
    if problems := reply.new_problems:
        first, files = problems[0], {problem.file_path for problem in problems}
        where = f"{first.file_path}:{first.line}: {first.message.splitlines()[0][:160]}"
        reply.verdict = "failed"
        reply.reason = f"{counted(len(problems), 'new problem')} in {counted(len(files), 'file')}.{gap} First, {where}"
    else:
        reply.verdict = "inconclusive" if gap else "passed"
        found = (
            f"No new problems in {counted(checked, 'checked file')}." if checked or not gap else "Nothing was checked."
        )
        reply.reason = found + gap
        reply.reason = reply.reason if reply.changed_files or gap else "Only prose has changed."
    return reply


def _without_repeats(reasons: dict[str, str]) -> Iterator[_Unchecked]:
    """One cause, such as a missing server, often holds for many files, and is told once."""
    first: dict[str, str] = {}
    for path, reason in reasons.items():
        told = first.setdefault(reason, path)
        yield _Unchecked(file_path=path, reason=reason if told == path else f"As for {told}.")


def _why(error: BackstayError) -> str:
    """Why a service could not look. What the client can put right goes back to it."""
    if error.code == Code.SYNC_NEEDED:
        raise error
    return error.message


async def _check(dispatcher: Dispatcher, request: lsp_pb2.CheckRequest) -> list[lsp_pb2.Verification]:
    try:
        return list((await dispatcher.backends.call("lsp", "Check", request)).files) if request.paths else []
    except BackstayError as error:
        return [lsp_pb2.Verification(file_path=p, verdict="inconclusive", reason=_why(error)) for p in request.paths]
