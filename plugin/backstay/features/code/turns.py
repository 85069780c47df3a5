"""The check that hosts run by themselves: what did this turn break? It is silent when in doubt."""

import contextlib
from typing import TYPE_CHECKING

from ...common import api
from ...common.errors import BackstayError
from ...core.events import Conversation
from ...core.notes import Notes
from ...sync.roots import git_root
from .settings import TurnSettings

if TYPE_CHECKING:
    from ...core.caller import Caller

_MOST_PROBLEMS = 15
_MOST_OBJECTIONS = 3
_OPENING = "Backstay found problems that are new since this turn began. Fix them, or say why they stay."


def begin(conversation: Conversation) -> None:
    """Pin the tree. Outside a git repository the folder could be anything, such as a home, so nothing is done."""
    with contextlib.suppress(BackstayError, OSError):
        client = conversation.client
        if TurnSettings.load().check_turns and git_root(client.cwd):
            notes = Notes("turns", conversation)
            if not notes.load():
                notes.forget_old()
            notes.save({"folder": str(client.cwd)})
            api.PIN_BASELINE.call(client, {"name": f"turn-{conversation.session_id}"})


def objection(conversation: Conversation, *, is_repeat: bool) -> str:
    """What is broken that was not when the turn began. It is said once, as the agent may have its reasons."""
    notes = Notes("turns", conversation)
    turn = notes.load()
    told = turn.get("told", [])
    # With no record of having spoken, going on could hold the agent for ever.
    if (is_repeat and not told) or len(told) >= _MOST_OBJECTIONS:
        return ""
    # The agent may have left the repository in which the turn began.
    client = conversation.client.at(turn.get("folder") or conversation.client.cwd)
    message = _complaint(client, f"pin:turn-{conversation.session_id}")
    if not message or message in told:
        return ""
    notes.save(turn | {"told": [*told, message]})
    return message


def _complaint(client: "Caller", baseline: str) -> str:
    try:
        settings = TurnSettings.load()
        if not (settings.check_turns and git_root(client.cwd)):
            return ""
        reply = api.CHECK_CHANGE.call(client, {"baseline": baseline}, timeout=settings.check_turns_timeout)
    except (BackstayError, OSError):
        return ""
    if not (problems := reply["new_problems"]):
        return ""
    lines = [f"{p['file_path']}:{p['line']}: {p['message'].splitlines()[0]}" for p in problems[:_MOST_PROBLEMS]]
    if len(problems) > _MOST_PROBLEMS:
        lines.append(f"… and {len(problems) - _MOST_PROBLEMS} more; check_change lists them.")
    if reply["test_command"]:
        lines.append(f"Tests worth running: {reply['test_command']}")
    return "\n".join([_OPENING, *lines])
