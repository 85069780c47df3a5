"""Keeps a card on Hermes's Kanban board for each task that a profile has sent."""

import contextlib
from typing import TYPE_CHECKING, Any

from ...common import api
from ...features.agency import origin

if TYPE_CHECKING:
    from ...client import Client

_LATEST_TASKS = 100
_SECONDS = 2
# No profile has this name, so Hermes's dispatcher starts no worker of its own.
_ASSIGNEE = "backstay:relay"
_STUCK = ("escalated", "failed")


def reconcile(client: "Client") -> None:
    """The relay decides how a task is going. A person ends one by completing or archiving its card."""
    from hermes_cli import kanban_db as kanban

    if not kanban.kanban_db_path().exists():
        return
    chosen: api.ListTasksRequest = {"sent": True, "include_completed": True, "limit": _LATEST_TASKS}
    tasks = origin.send(client, api.ORCH_LIST_TASKS, chosen)["tasks"]
    with contextlib.closing(kanban.connect()) as board:
        cards = kanban.list_tasks(board, assignee=_ASSIGNEE, include_archived=True)
        by_key = {card.idempotency_key: card for card in sorted(cards, key=lambda card: card.created_at)}
        for task in tasks:
            key = f"backstay:{task['task_id']}:{task['title']}"
            if not (card := by_key.get(key)):
                title, body = f"{task['task_id']}: {task['title']}", f"Sent to {task.get('assignee')} through Backstay."
                card_id = kanban.create_task(board, title=title, body=body, assignee=_ASSIGNEE, idempotency_key=key)
                card = kanban.get_task(board, card_id)
            _agree(client, kanban, board, task, card)


def _agree(client: "Client", kanban: Any, board: Any, task: api.TaskRow, card: Any) -> None:
    column, this = task["column"], {"task_id": task["task_id"]}
    if card.status in ("done", "archived"):
        if column not in ("done", "failed", "cancelled"):
            note = f"Its card on Hermes's Kanban is {card.status}."
            client.call("orchestra_update", this | {"status": "cancelled", "note": note}, timeout=_SECONDS)
    elif column == "done":
        kanban.complete_task(board, card.id, result=client.call("agency_status", this, timeout=_SECONDS).get("result"))
    elif column == "cancelled":
        kanban.archive_task(board, card.id)
    elif column in _STUCK and card.status != "blocked":
        kanban.block_task(board, card.id, reason=task.get("reason"))
    elif column not in _STUCK and card.status == "blocked":
        kanban.unblock_task(board, card.id)
