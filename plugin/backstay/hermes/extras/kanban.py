"""Keeps a card on Hermes's Kanban board for each task that a profile has sent."""

import contextlib
import time
from typing import TYPE_CHECKING, Any

from ...common import api
from ...features.agency import origin
from .. import internals
from ..support import why_off

if TYPE_CHECKING:
    from ...client import Client

_LATEST_TASKS = 100
_SECONDS = 2
# Newer versions of Hermes abandon a hook after 30 s. The next turn sees to the cards that are left.
_ALL_SECONDS = 15
# No profile has this name, so Hermes's dispatcher starts no worker of its own.
_ASSIGNEE = "backstay:relay"
_STUCK = ("escalated", "failed")
_ENDED_TASKS = ("done", "failed", "cancelled")
_ENDED_CARDS = ("done", "archived")


def reconcile(client: "Client") -> None:
    """The relay decides how a task is going. A person ends one by completing or archiving its card."""
    deadline = time.monotonic() + _ALL_SECONDS
    if why_off("Kanban mirror") or not internals.KANBAN_PATH().exists():
        return
    chosen: api.ListTasksRequest = {"sent": True, "include_completed": True, "limit": _LATEST_TASKS}
    tasks = origin.send(client, api.ORCH_LIST_TASKS, chosen)["tasks"]
    with contextlib.closing(internals.KANBAN_CONNECT()) as board:
        cards = internals.LIST_CARDS(board, assignee=_ASSIGNEE, include_archived=True)
        by_key = {card.idempotency_key: card for card in sorted(cards, key=lambda card: card.created_at)}
        for task in tasks:
            if time.monotonic() > deadline:
                return
            _agree(client, board, task, _card_for(client, board, task, by_key))


def _card_for(client: "Client", board: Any, task: api.TaskRow, by_key: dict[str, Any]) -> Any:
    """A task that has ended and starts again gets a new card, as its old one would cancel it."""
    run = 1
    while _key(task, run + 1) in by_key:
        run += 1
    if card := by_key.get(_key(task, run)):
        is_at_odds = card.status in _ENDED_CARDS and task["column"] not in _ENDED_TASKS
        if not is_at_odds or _times_ended(client, task) < run:
            return card
        run += 1
    title, body = f"{task['task_id']}: {task['title']}", f"Sent to {task.get('assignee')} through Backstay."
    card_id = internals.CREATE_CARD(board, title=title, body=body, assignee=_ASSIGNEE, idempotency_key=_key(task, run))
    return internals.GET_CARD(board, card_id)


def _key(task: api.TaskRow, run: int) -> str:
    name = task["task_id"] if run == 1 else f"{task['task_id']}#{run}"
    return f"backstay:{name}:{task['title']}"


def _times_ended(client: "Client", task: api.TaskRow) -> int:
    report = api.AGENCY_STATUS.call(client, {"task_id": task["task_id"], "history": True}, timeout=_SECONDS)
    return sum(event["kind"] in ("done", "closed", "cancelled") for event in report["events"])


def _agree(client: "Client", board: Any, task: api.TaskRow, card: Any) -> None:
    column, task_id = task["column"], task["task_id"]
    if card.status in _ENDED_CARDS:
        if column not in _ENDED_TASKS:
            note = f"Its card on Hermes's Kanban is {card.status}."
            api.ORCHESTRA_UPDATE.call(
                client, {"issue_id": task_id, "status": "cancelled", "note": note}, timeout=_SECONDS
            )
    elif column == "done":
        report = api.AGENCY_STATUS.call(client, {"task_id": task_id}, timeout=_SECONDS)
        internals.COMPLETE_CARD(board, card.id, result=report.get("result"))
    elif column == "cancelled":
        internals.ARCHIVE_CARD(board, card.id)
    elif column in _STUCK and card.status != "blocked":
        internals.BLOCK_CARD(board, card.id, reason=task.get("reason"))
    elif column not in _STUCK and card.status == "blocked":
        internals.UNBLOCK_CARD(board, card.id)
