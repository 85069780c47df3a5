"""The lists of a `check_change` reply. A model pays for each row, and mends the first few before it asks again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from google.protobuf.json_format import MessageToDict

from backstay.common.units import counted
from backstay_proto.v1 import change_pb2 as pb
from backstay_proto.v1 import graph_pb2, lsp_pb2

# What further rows may fill a failing reply up to. Its field names and `left_out` come on top.
_FAILING_CHARS = 1000
_MOST_BROKEN_FILES = 6
_PROBLEM_CHARS = 800
_MOST_UNTESTED = 3
_LONGEST_MESSAGE = 240


@dataclass
class _List:
    noun: str
    rows: Sequence[Any]
    into: Any
    most: int
    # How many a failing reply has, however long it is.
    least: int = 1


def fill(
    reply: pb.CheckChangeResponse,
    found: lsp_pb2.CheckResponse,
    changes: graph_pb2.ChangesResponse,
    candidates: graph_pb2.CandidatesResponse,
    *,
    full: bool,
) -> None:
    """The reply has its verdict. Whatever is cut is counted in `left_out`."""
    problems = [*found.problems, *found.knock_ons] if full else _chosen(list(map(_briefly, found.problems)))
    advisories = found.advisories if full else list(map(_briefly, found.advisories))
    renames = sum(row.reason.startswith(("renamed", "moved")) for row in changes.symbols)
    # In the order in which they get room.
    lists = [
        _List("new problem", problems, reply.new_problems, len(problems), least=len(problems)),
        _List("unchecked file", _told_once(found.unchecked), reply.unchecked, 5),
        _List("changed symbol", changes.symbols, reply.changed_symbols, 8, least=max(1, min(renames, 8))),
        _List("changed file", [*changes.changed, *changes.removed], reply.changed_files, 20, least=3),
        _List("caller", changes.callers, reply.callers, 5),
        _List("test file", candidates.tests, reply.tests, 10),
        _List("advisory", advisories, reply.advisories, 5, least=0),
    ]
    reply.checkers.extend(found.checkers)
    reply.notes.extend(found.notes)
    reply.unresolved_imports.extend(found.unresolved_imports)
    if candidates.tests or candidates.untested or (changes.symbols and candidates.chosen_by):
        reply.tests_chosen = _tests_chosen(candidates)
    if full:
        for each in lists:
            each.into.extend(each.rows)
        return
    if reply.verdict == "failed":
        _fill_sparingly(reply, lists)
    else:
        for each in lists:
            each.into.extend(each.rows[: each.most])
    # What was cut is counted from all the problems, not from the chosen ones.
    lists[0].rows = found.problems
    cuts = [_more(len(each.rows) - len(each.into), each.noun) for each in lists if len(each.rows) > len(each.into)]
    if found.knock_ons:
        cuts.insert(0, counted(len(found.knock_ons), "knock-on error"))
    if cuts:
        reply.left_out = f"{', '.join(cuts)}; `full` lists them."


def _fill_sparingly(reply: pb.CheckChangeResponse, lists: list[_List]) -> None:
    """Each list gets its least, and then further rows while the reply has room."""
    for each in lists:
        each.into.extend(each.rows[: each.least])
    for each in lists:
        for row in each.rows[each.least : each.most]:
            if _size(reply) + _size(row) > _FAILING_CHARS:
                break
            each.into.append(row)


def _tests_chosen(candidates: graph_pb2.CandidatesResponse) -> str:
    if not candidates.untested:
        return candidates.chosen_by
    names, rest = ", ".join(candidates.untested[:_MOST_UNTESTED]), len(candidates.untested) - _MOST_UNTESTED
    return f"{candidates.chosen_by} No test reaches {names}{f' or {rest} more' if rest > 0 else ''}."


def _more(count: int, noun: str) -> str:
    return counted(count, f"more {noun}").replace("advisorys", "advisories")


def _size(value: Any) -> int:
    plain = value if isinstance(value, str) else MessageToDict(value)
    return len(json.dumps(plain, separators=(",", ":")))


def _chosen(problems: list[lsp_pb2.Problem]) -> list[lsp_pb2.Problem]:
    """Each of the first few files has its say. Then come further problems while there is room, new messages first."""
    first_of_file: dict[str, int] = {}
    first_of_message: dict[str, int] = {}
    for number, problem in enumerate(problems):
        first_of_file.setdefault(problem.file_path, number)
        first_of_message.setdefault(problem.message, number)
    kept = set(list(first_of_file.values())[:_MOST_BROKEN_FILES])
    room = _PROBLEM_CHARS - sum(_size(problems[number]) for number in kept)
    for number in (*first_of_message.values(), *range(len(problems))):
        if number not in kept:
            if (room := room - _size(problems[number])) < 0:
                break
            kept.add(number)
    return [problems[number] for number in sorted(kept)]


def _briefly(problem: lsp_pb2.Problem) -> lsp_pb2.Problem:
    if len(problem.message) > _LONGEST_MESSAGE:
        problem.message = problem.message[: _LONGEST_MESSAGE - 1] + "…"
    return problem


def _told_once(unchecked: Sequence[lsp_pb2.CheckResponse.Unchecked]) -> list[pb.CheckChangeResponse.Unchecked]:
    """One cause, such as a missing server, often holds for many files."""
    first: dict[str, str] = {}
    rows = []
    for each in unchecked:
        told = first.setdefault(each.reason, each.file_path)
        reason = each.reason if told == each.file_path else f"As for {told}."
        rows.append(pb.CheckChangeResponse.Unchecked(file_path=each.file_path, reason=reason))
    return rows
