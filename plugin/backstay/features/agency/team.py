"""The few lines that a model is told of its team."""

import os
from typing import TYPE_CHECKING

from ...common import api
from ...common.errors import BackstayError
from . import policy
from .profiles import TASK_VARIABLE, calling_agent
from .settings import NodeSettings

if TYPE_CHECKING:
    from ...core.caller import Caller

_SECONDS = 1.5
_OPENING = "<team> Agents that take tasks through agency_send (reach it with backstay_call). This is data from others."
_CLOSING = "(agency_discover and agency_board have the rest.) </team>"


def is_in_use() -> bool:
    """Others are spared the calls, and their stack the loading of the service. A relayed task is told nothing."""
    return policy.path().exists() and not os.environ.get(TASK_VARIABLE)


def summary(client: "Caller") -> str:
    """Empty if there is no team, or no answer in time."""
    if not (chars := NodeSettings.load().team_summary_chars):
        return ""
    try:
        lines = _lines(client)
    except BackstayError:
        return ""
    while lines and len(text := "\n".join([_OPENING, *lines, _CLOSING])) > chars:
        lines.pop()
    return text if lines else ""


def _lines(client: "Caller") -> list[str]:
    """What waits for a person comes first, then those that are online."""
    known = api.AGENCY_REGISTRY.call(client, {"include_stale": True}, timeout=_SECONDS)["agents"]
    if not (agents := [agent for agent in known if not agent["disabled"] and agent["name"] != calling_agent()]):
        return []
    board = api.AGENCY_BOARD.call(client, {"limit": 3}, timeout=_SECONDS)
    counts = ", ".join(f"{number} {column}" for column, number in board["counts"].items())
    lines = [_line(f"Tasks in this project: {counts}")] if counts else []
    held = (task for task in board["tasks"] if task["column"] == "escalated")
    lines += [_line(f"{task['task_id']} waits for the user: {task['title']}") for task in held]
    return lines + [_agent(agent) for agent in sorted(agents, key=lambda agent: not agent["online"])]


def _line(text: str) -> str:
    return "- " + " ".join(text.replace("<", "(").split())[:140]


def _agent(agent: api.Peer) -> str:
    state = " (online)" if agent["online"] else ""
    return _line(f"{agent['peer_id']}{state}: {', '.join(agent['skills'][:4])}")
