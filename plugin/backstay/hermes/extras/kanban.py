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
            key = f"backstay:{task['task_id']}:{task['title']}"
            if not (card := by_key.get(key)):
                title, body = f"{task['task_id']}: {task['title']}", f"Sent to {task.get('assignee')} through Backstay."
                card_id = internals.CREATE_CARD(board, title=title, body=body, assignee=_ASSIGNEE, idempotency_key=key)
                card = internals.GET_CARD(board, card_id)
            _agree(client, board, task, card)


def _agree(client: "Client", board: Any, task: api.TaskRow, card: Any) -> None:
    column, task_id = task["column"], task["task_id"]
    if card.status in ("done", "archived"):
        if column not in ("done", "failed", "cancelled"):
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
