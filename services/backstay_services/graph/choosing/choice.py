"""Joins the candidates, their order and their reasons."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass

from backstay.common.manifest import Manifest
from backstay.common.units import counted

from ..answers import Row
from ..edits import Lines, edits_between, telling
from ..graph import Graph
from . import calls, ranking
from .past import Past
from .projects import Projects
from .reach import Reach, Way
from .suite import tests_in


@dataclass(frozen=True)
class Change:
    old: Graph
    new: Graph
    # All of the new tree's files, and the text of one.
    files: Manifest
    text_of: Callable[[str], str]
    # What changed, came or went.
    paths: list[str]
    lines: Lines
    has_baseline: bool


@dataclass(frozen=True)
class Choice:
    tests: list[Row]
    untested: list[str]
    chosen_by: str


def _every_test(graph: Graph, past: Past) -> Choice:
    ways = dict.fromkeys(tests_in(graph), Way(1, "there is no baseline"))
    order = ranking.in_order(ways, {"failed": past.failures(ways)})
    return Choice(
        [_row(path, ways[path]) for path in order], [], f"{counted(len(ways), 'test file')}: there is no baseline."
    )


def choose(change: Change, past: Past) -> Choice:
    if not change.has_baseline:
        return _every_test(change.new, past)
    if not change.paths:
        return Choice([], [], "Nothing but prose has changed.")
    old, new, tests = change.old, change.new, tests_in(change.new)
    symbols = list(telling(new, edits_between(old, new, change.paths, change.lines)))
    if not tests:
        return Choice([], [each.name for each in calls.untested(new, symbols, ())], "No test file was found.")
    ways = Reach(old, new, Projects(change.files, change.text_of), tests).of(change.paths)
    near = calls.nearness(old, new, symbols, tests)
    # A call that was linked by its name alone needs no import.
    ways |= {path: Way(2, "") for path in near.rows if path not in ways}
    signs = ranking.signs_for(old, new, change.paths, symbols, ways, near, past, change.lines)
    rows = [
        near.rows[path] if path in near.rows and ways[path].steps else _row(path, ways[path])
        for path in ranking.in_order(ways, signs)
    ]
    ran = past.runners_of(symbols)
    untested = calls.untested(new, [symbol for symbol in symbols if symbol not in ran], ways)
    return Choice(rows, [symbol.name for symbol in untested], _account(len(ways), len(tests), signs))


def _row(path: str, way: Way) -> Row:
    return Row(posixpath.basename(path), path, reason=way.reason)


def _account(chosen: int, total: int, signs: ranking.Signs) -> str:
    count = f"{chosen} of {counted(total, 'test file')} can reach the change"
    if chosen < 2:
        return f"{count}."
    told = {"calls": "calls", "changed together": "history", "failed": "failures", "coverage": "coverage"}
    return f"{count}; ranked by {', '.join(['names', *(word for name, word in told.items() if signs[name])])}."
