"""Sending tasks, following them, and the board."""

import argparse
import json
import shutil
import sys
from itertools import groupby
from typing import Any

from backstay.common.catalog import Json
from backstay.common.render import for_person, harmless

from ...client import Client
from ...output.verbs import Verb, add_verbs

VERBS = {
    "discover": Verb("agency_discover", ("skill",)),
    "registry": Verb("agency_registry", ()),
    "send": Verb("agency_send", ("peer_id", "message")),
    "task": Verb("agency_status", ("task_id",)),
    "inbox": Verb("agency_inbox", ()),
}
_MOVES = {
    "cancel": ("cancelled", "cancel a task; a node that is doing it stops"),
    "retry": ("open", "give a task that failed or was rejected a new start"),
    "approve": ("open", "let a task that waits for a person go on"),
}


def register(verbs: Any) -> None:
    add_verbs(verbs, VERBS)
    add_board(verbs)
    for name, (status, summary) in _MOVES.items():
        parser = verbs.add_parser(name, help=summary)
        parser.add_argument("task_id")
        parser.set_defaults(run=move, status=status)
    parser = verbs.add_parser("artifact", help="print a file that a task returned, as for `| git apply`")
    parser.add_argument("task_id")
    parser.add_argument("name")
    parser.set_defaults(run=print_artifact)


def add_board(commands: Any) -> None:
    parser = commands.add_parser("board", help="show this project's tasks")
    parser.add_argument("--all", action="store_true", help="those of every project")
    parser.add_argument("--limit", type=int, help="tasks in each column")
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=show_board)


def move(options: argparse.Namespace) -> None:
    print(for_person(Client().call("orchestra_update", {"issue_id": options.task_id, "status": options.status})))


def print_artifact(options: argparse.Namespace) -> None:
    from .node.returns import content_of

    reply = Client().call("agency_artifact", {"task_id": options.task_id, "name": options.name, "full": True})
    sys.stdout.buffer.write(content_of(reply))


def show_board(options: argparse.Namespace) -> None:
    board = Client().call("agency_board", {"all_projects": options.all, "limit": options.limit})
    if options.json:
        print(json.dumps(board, indent=2))
        return
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    for column, tasks in groupby(board["tasks"], lambda task: task["column"]):
        lines, total = [_line(task)[:width] for task in tasks], board["counts"][column]
        print(f"{column} ({total})", *lines, *[f"  and {total - len(lines)} more"] * (total > len(lines)), sep="\n")
    if not board["tasks"]:
        print("No tasks here. `backstay orchestra track TITLE` opens one; `--all` shows other projects.")


def _line(task: Json) -> str:
    status = task["status"] if task["status"] in ("blocked", "deferred", "dead_letter", "rejected") else ""
    waits = f"after {task['waits_for']}" if "waits_for" in task else ""
    details = "; ".join(filter(None, [task.get("holder") or task.get("assignee"), status, waits, task.get("reason")]))
    line = f"  {task['task_id']}  P{task['priority']}  {task['title']}" + f"  ({details})" * bool(details)
    return harmless(line).replace("\n", " ")
