"""Tells the agent what an edit broke, with the edit's own result."""

import re
from collections.abc import Collection

from ...common import api
from ...common.catalog import Json
from ...common.errors import BackstayError
from ...common.units import counted
from ...core.events import Conversation, FilesEdited, Reply
from ...core.notes import Notes
from ...sync.roots import git_root
from .authors import Authors
from .settings import TurnSettings

_OPENING = "Backstay: new problems after this edit. If you are part-way through a change, finish it first."
_MOST_PROBLEMS = 5
_LONGEST_MESSAGE = 200
# Where the checkers are always slow, edits stop waiting for them.
_MOST_MISSES, _SHORT_WAIT = 3, 0.4
# An import or a variable often comes one edit before its use, and tidying comes last. The turn's end has these.
_TYPICAL_OF_UNFINISHED = re.compile(
    r"(?i)\bunused\b|\bnot used\b|\bnever (used|read|constructed)\b|\bnot accessed\b|\bun-?sorted\b|format(ted|ting)\b"
)


def after_edit(conversation: Conversation, event: FilesEdited) -> Reply | None:
    settings, turn = TurnSettings.load(), Notes("turns", conversation).load()
    if not settings.check_turns or "began" not in turn:
        return None
    client = conversation.client.at(turn["folder"])
    if not (root := git_root(client.cwd)):
        return None
    authors = Authors(conversation, client, root.resolve())
    edited = authors.record(conversation.client.cwd / path for path in event.paths)
    if not settings.check_edits or (event.paths and not edited):
        return None

    notes = Notes("edits", conversation, agent=conversation.agent)
    saved = notes.load()
    known = saved if saved.get("began") == turn["began"] else {"snapshot": turn.get("snapshot", "")}
    misses = saved.get("misses", 0)
    seconds = _patience(settings.check_edits_timeout, misses)
    try:
        baseline = authors.baseline(turn["began"], with_subagents=False)
        reply = api.NEW_PROBLEMS.call(client, {"baseline": baseline, "since": known["snapshot"]}, timeout=seconds)
    except (BackstayError, OSError):
        notes.save(known | {"began": turn["began"], "misses": misses + 1})
        return None
    if reply["verdict"] == "unchanged":
        return None

    # Read again, as the hook of a tool that ran beside this one may have told of some problems meanwhile.
    latest = notes.load()
    told = latest.get("told", {}) if latest.get("began") == turn["began"] else {}
    now = {_identity(problem): problem for problem in reply["problems"]}
    fresh = _worth_telling(now, told, edited)
    still = told if reply["is_partial"] else {key: path for key, path in told.items() if key in now}
    notes.save(
        {
            "began": turn["began"],
            "told": still | {_identity(problem): problem["file_path"] for problem in fresh},
            # With no snapshot here, the next event asks again, and gets what was late.
            "snapshot": "" if reply["is_partial"] else reply["snapshot"],
            "misses": misses + 1 if reply["is_partial"] else 0,
        }
    )
    return Reply(context=_message([each for each in fresh if _first_line(each) not in event.shown]))


def _patience(most: float, misses: int) -> float:
    """After 4, 8, 16… misses it waits in full once more, as the machine may only have been busy."""
    is_power_of_two = misses.bit_count() == 1
    return most if misses < _MOST_MISSES or is_power_of_two else min(most, _SHORT_WAIT)


def _first_line(problem: api.Problem) -> str:
    return problem["message"].partition("\n")[0][:_LONGEST_MESSAGE]


def _identity(problem: api.Problem) -> str:
    """Without its line, which later edits move."""
    return f"{problem['file_path']}\n{_first_line(problem)}"


def _worth_telling(now: dict[str, api.Problem], told: Json, edited: Collection[str]) -> list[api.Problem]:
    """`told` has the file of each problem that the agent has heard of."""
    fresh = [
        each for key, each in now.items() if key not in told and not _TYPICAL_OF_UNFINISHED.search(_first_line(each))
    ]
    open_ones = told.keys() & now.keys()
    is_mending = open_ones != told.keys() or any(told[key] in edited for key in open_ones)
    # While it works through the callers of something that it has changed, only a slip in the file at hand is news.
    return [each for each in fresh if each["file_path"] in edited] if open_ones and is_mending else fresh


def _message(problems: list[api.Problem]) -> str:
    if not problems:
        return ""
    lines = [f"{each['file_path']}:{each['line']}: {_first_line(each)}" for each in problems[:_MOST_PROBLEMS]]
    if rest := len(problems) - len(lines):
        lines.append(f"… and {counted(rest, 'more problem')}; check_change lists them.")
    return "\n".join([_OPENING, *lines])
