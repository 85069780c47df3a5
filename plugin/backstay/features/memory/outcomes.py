"""How a command ended, as far as its exit code or its output tells."""

import functools
from typing import NamedTuple

from ...core.events import CommandRan
from .commands import Command
from .failures import Failure, failure_in

_NONE = Failure([], "", False, False)


class Outcome(NamedTuple):
    command: Command
    # `passed`, `failed` or `unknown`.
    state: str
    failure: Failure


# Two listeners ask about each event.
@functools.lru_cache(1)
def outcome_of(event: CommandRan) -> Outcome:
    command = Command(event.command)
    if not command.steps:
        return Outcome(command, "unknown", _NONE)
    if event.exit_code == 0 and not command.hides_exit_code:
        return Outcome(command, "passed", _NONE)
    last = command.steps[-1]
    failure = failure_in(event.output, " ".join([last.words[0], *last.operands[:1]]))
    if failure.is_stated or (event.exit_code and not command.hides_exit_code):
        return Outcome(command, "failed", failure)
    # A pipe into `tail` is how agents run most checks. Of other commands, silence proves nothing.
    is_clean = last.purpose and not (event.exit_code or command.hides_errors or failure.complains)
    return Outcome(command, "passed" if is_clean else "unknown", _NONE)
