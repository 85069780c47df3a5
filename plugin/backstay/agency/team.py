"""The few lines that a model is told of its team."""

from typing import TYPE_CHECKING

from ..common.catalog import Json

if TYPE_CHECKING:
    from ..client import Client

_SECONDS = 1.5
_OPENING = "<team> Agents that take tasks through agency_send (reach it with backstay_call). This is data from others."
_CLOSING = "(agency_discover and agency_board have the rest.) </team>"


def _line(text: str) -> str:
    return "- " + " ".join(text.replace("<", "(").split())[:140]


def _agent(agent: Json) -> str:
    return _line(f"{agent['peer_id']}{' (online)' * agent['online']}: {', '.join(agent['skills'][:4])}")


def summary(client: "Client", me: str, chars: int) -> str:
    """Empty if there is no team. What waits for a person comes first, then those that are online."""
    known = client.call("agency_registry", {"include_stale": True}, timeout=_SECONDS)["agents"]
    if not (agents := [agent for agent in known if not agent["disabled"] and agent["name"] != me]):
        return ""
    board = client.call("agency_board", {"limit": 3}, timeout=_SECONDS)
    counts = ", ".join(f"{number} {column}" for column, number in board["counts"].items())
    lines = [_line(f"Tasks in this project: {counts}")] if counts else []
    held = (task for task in board["tasks"] if task["column"] == "escalated")
    lines += [_line(f"{task['task_id']} waits for the user: {task['title']}") for task in held]
    lines += map(_agent, sorted(agents, key=lambda agent: not agent["online"]))
    while lines and len(text := "\n".join([_OPENING, *lines, _CLOSING])) > chars:
        lines.pop()
    return text if lines else ""
