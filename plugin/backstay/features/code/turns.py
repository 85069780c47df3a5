"""The check that hosts run by themselves: what did this turn break?"""

import contextlib
from typing import TYPE_CHECKING

from ...common import api
from ...common.errors import BackstayError
from ...core.events import Conversation, Reply
from ...core.notes import Notes
from ...sync.roots import git_root
from .settings import TurnSettings

if TYPE_CHECKING:
    from ...core.caller import Caller

_BLIND = "Backstay could not check what this turn changed."
_MOST_OBJECTIONS = 3
_OPENING = "Backstay found problems that are new since this turn began. Fix them, or say why they stay."


def begin(conversation: Conversation) -> None:
    """Pin the tree. Outside a git repository the folder could be anything, such as a home, so nothing is done."""
    with contextlib.suppress(BackstayError, OSError):
        client = conversation.client
        if TurnSettings.load().check_turns and git_root(client.cwd):
            notes = Notes("turns", conversation)
            if not (earlier := notes.load()):
                notes.forget_old()
            notes.save({"folder": str(client.cwd), "is_blind": earlier.get("is_blind", False)})
            api.PIN_BASELINE.call(client, {"name": f"turn-{conversation.session_id}"})


def end(conversation: Conversation, *, is_repeat: bool) -> Reply:
    """What is broken that was not when the turn began. It is said once, as the agent may have its reasons."""
    notes, settings = Notes("turns", conversation), TurnSettings.load()
    turn = notes.load()
    told = turn.get("told", [])
    # With no record of having spoken, going on could hold the agent for ever.
    if (is_repeat and not told) or len(told) >= _MOST_OBJECTIONS or not settings.check_turns:
        return Reply()
    # The agent may have left the repository in which the turn began.
    client = conversation.client.at(turn.get("folder") or conversation.client.cwd)
    if not git_root(client.cwd):
        return Reply()
    reply = _checked(client, f"pin:turn-{conversation.session_id}", settings.check_turns_timeout)
    if reply["verdict"] == "inconclusive":
        # Silence would pass for "all is well". The user hears of it again only after a check has worked.
        notes.save(turn | {"is_blind": True})
        return Reply() if turn.get("is_blind") else Reply(notice=f"{_BLIND} {reply['reason']}")
    message = _objection(reply) if reply["verdict"] == "failed" else ""
    is_news = bool(message) and message not in told
    if is_news or turn.get("is_blind"):
        notes.save(turn | {"is_blind": False, "told": [*told, message] if is_news else told})
    return Reply(objection=message) if is_news else Reply()


def _checked(client: "Caller", baseline: str, seconds: float) -> api.CheckChangeResponse:
    try:
        return api.CHECK_CHANGE.call(client, {"baseline": baseline}, timeout=seconds)
    except (BackstayError, OSError) as error:
        return {"verdict": "inconclusive", "reason": str(error)}


def _objection(reply: api.CheckChangeResponse) -> str:
    lines = [f"{p['file_path']}:{p['line']}: {p['message'].splitlines()[0]}" for p in reply["new_problems"]]
    if "problem" in (left_out := reply.get("left_out", "")) or "knock-on" in left_out:
        lines.append("… and more; check_change with `full` lists them.")
    if reply["test_command"]:
        lines.append(f"Tests worth running: {reply['test_command']}")
    return "\n".join([_OPENING, *lines])
