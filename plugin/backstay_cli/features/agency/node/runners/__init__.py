"""What does a task. A runner is a function in `RUNNERS`, which takes the job and returns the answer.

It raises BackstayError to fail the attempt, and with the code `permission_denied` to reject the task for good.
"""

from collections.abc import Callable

from backstay.common.errors import BackstayError, Code

from ..job import Job
from . import claude, codex, dsh, hermes

RUNNERS: dict[str, Callable[[Job], str]] = {
    "claude": claude.run,
    "codex": codex.run,
    "dsh": dsh.run,
    "hermes": hermes.run,
}


def find(name: str) -> Callable[[Job], str]:
    if name not in RUNNERS:
        raise BackstayError(Code.FAILED_PRECONDITION, f"There is no runner {name!r}. Use {', '.join(RUNNERS)}.")
    return RUNNERS[name]
