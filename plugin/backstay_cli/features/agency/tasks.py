"""Sending tasks, following them, and the board."""

import json
import shutil
import sys
from itertools import groupby

import click

from backstay.common import api
from backstay.common.errors import BackstayError, Code
from backstay.common.render import for_person, harmless
from backstay.core.verbs import Verb

from ...output.options import json_option, open_client
from .node.returns import content_of

DISCOVER = Verb("agency_discover", "skill", summary="Find the agents that have a skill.")
REGISTRY = Verb("agency_registry", summary="List the agents that the relay knows.")
SEND = Verb(
    "agency_send", "peer_id message", summary="Send a task to an agent or, with --skill, to one that has a skill."
)
TASK = Verb("agency_status", "task_id", summary="Show a task's status and result.")
INBOX = Verb("agency_inbox", summary="List the tasks that were sent to you.")


def _move(task_id: str, status: str) -> None:
    print(for_person(api.ORCHESTRA_UPDATE.call(open_client(), {"issue_id": task_id, "status": status})))


@click.command()
@click.argument("task_id")
def cancel(task_id: str) -> None:
    """Cancel a task; a node that is doing it stops."""
    _move(task_id, "cancelled")


@click.command()
@click.argument("task_id")
def retry(task_id: str) -> None:
    """Give a task that failed or was rejected a new start."""
    _move(task_id, "open")


@click.command()
@click.argument("task_id")
def approve(task_id: str) -> None:
    """Let a task that waits for a person go on."""
    task = api.AGENCY_STATUS.call(open_client(), {"task_id": task_id})
    # Opening such a task would drop its result, and have the work done a second time.
    if task["column"] in ("running", "done"):
        advice = f"`backstay agency retry {task['task_id']}` starts it again."
        raise BackstayError(Code.CONFLICT, f"{task['task_id']} is {task['column']}, and needs no approval. {advice}")
    _move(task_id, "open")


@click.command()
@click.argument("task_id")
@click.argument("name")
def artifact(task_id: str, name: str) -> None:
    """Print a file that a task returned, as for `| git apply`."""
    reply = api.AGENCY_ARTIFACT.call(open_client(), {"task_id": task_id, "name": name, "full": True})
    sys.stdout.buffer.write(content_of(reply))


@click.command()
@click.option("--all", "all_projects", is_flag=True, help="Those of every project.")
@click.option("--limit", type=int, help="Tasks in each column.")
@json_option
def board(all_projects: bool, limit: int | None, as_json: bool) -> None:
    """Show this project's tasks, by status."""
    request: api.BoardRequest = {"all_projects": all_projects}
    if limit is not None:
        request["limit"] = limit
    reply = api.AGENCY_BOARD.call(open_client(), request)
    if as_json:
        print(json.dumps(reply, indent=2))
        return
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    for column, tasks in groupby(reply["tasks"], lambda task: task["column"]):
        lines, total = [_line(task)[:width] for task in tasks], reply["counts"][column]
        print(f"{column} ({total})", *lines, sep="\n")
        if total > len(lines):
            print(f"  and {total - len(lines)} more")
    if not reply["tasks"]:
        print("No tasks here. `backstay orchestra track TITLE` opens one; `--all` shows other projects.")


def _line(task: api.TaskRow) -> str:
    status = task["status"] if task["status"] in ("blocked", "deferred", "dead_letter", "rejected") else ""
    waits = f"after {task['waits_for']}" if "waits_for" in task else ""
    details = "; ".join(filter(None, [task.get("holder") or task.get("assignee"), status, waits, task.get("reason")]))
    line = f"  {task['task_id']}  P{task['priority']}  {task['title']}"
    if details:
        line += f"  ({details})"
    return harmless(line).replace("\n", " ")
