"""The check that hosts run by themselves: what did this turn break? It never raises, and is silent when in doubt."""

import contextlib
from typing import TYPE_CHECKING

from ..common.errors import BackstayError
from ..sync.roots import git_root
from .settings import TurnSettings

if TYPE_CHECKING:
    from ..client import Client

_MOST_PROBLEMS = 15


def begin(client: "Client", session_id: str) -> None:
    """Pin the tree. Outside a git repository the folder could be anything, such as a home, so nothing is done."""
    with contextlib.suppress(BackstayError, OSError):
        if TurnSettings.load().check_turns and git_root(client.cwd):
            client.call("pin_baseline", {"name": f"turn-{session_id}"})


def complaint(client: "Client", session_id: str) -> str | None:
    """What to tell the model, if something is broken that was not when the turn began."""
    try:
        settings = TurnSettings.load()
        if not (settings.check_turns and git_root(client.cwd)):
            return None
        reply = client.call(
            "check_change", {"baseline": f"pin:turn-{session_id}"}, timeout=settings.check_turns_timeout
        )
    except (BackstayError, OSError):
        return None
    if not (problems := reply["new_problems"]):
        return None
    lines = [f"{p['file_path']}:{p['line']}: {p['message'].splitlines()[0]}" for p in problems[:_MOST_PROBLEMS]]
    lines += [f"… and {len(problems) - len(lines)} more; check_change lists them."] * (len(problems) > len(lines))
    lines += [f"Tests worth running: {reply['test_command']}"] * bool(reply["test_command"])
    return "\n".join(
        ["Backstay found problems that are new since this turn began. Fix them, or say why they stay.", *lines]
    )
