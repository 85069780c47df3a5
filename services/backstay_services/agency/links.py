"""Which issue here is which on GitHub, and what the two last agreed on. The client does the talking to GitHub."""

import sqlalchemy as sa

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

from . import leases, tracker
from .store import Ledger
from .tables import links, tasks
from .task import ENDED, Task, id_of, number_of

_PAGE = 100


def page(ledger: Ledger, repo: str, after: str) -> list[Json]:
    """Issues that are linked to the repository, or to none. Tasks that were sent to agents are not issues."""
    elsewhere = sa.exists().where(links.c.task == tasks.c.number, links.c.repo != repo.lower())
    is_linked = sa.exists().where(links.c.task == tasks.c.number)
    later = tasks.c.number > (number_of(after) if after else 0)
    found = ledger.find(ledger.in_project(), later, ~elsewhere, is_linked | ~tasks.c.relayed, limit=_PAGE)
    rows = ledger.execute(sa.select(links).where(links.c.task.in_([task.number for task in found])))
    linked = {row.task: {"number": row.number, "agreed": row.agreed} for row in rows}
    return [
        {"issue_id": task.id, "local": _fields(task), "marker": f"{task.id} {task.created_at:.3f}"}
        | linked.get(task.number, {})
        for task in found
    ]


def _fields(task: Task) -> Json:
    return {"title": task.title, "body": task.description, "closed": task.status in ("closed", "cancelled")}


def save(ledger: Ledger, repo: str, issue_id: str, number: int, wanted: Json | None, agreed: Json) -> Task:
    """`wanted` is what the issue is to be here, if it is to change."""
    repo = repo.lower()
    task = ledger.task(issue_id) if issue_id else _imported(ledger, repo, number, wanted or agreed)
    if wanted:
        task = _take_over(ledger, task, wanted, f"{repo}#{number}")
    ledger.execute(links.delete().where(links.c.task == task.number))
    ledger.execute(links.insert(), {"task": task.number, "repo": repo, "number": number, "agreed": agreed})
    return task


def _imported(ledger: Ledger, repo: str, number: int, fields: Json) -> Task:
    """Two people may pull at once."""
    same = (links.c.repo == repo, links.c.number == number, links.c.task == tasks.c.number, ledger.in_project())
    known = ledger.scalar(sa.select(links.c.task).where(*same))
    return ledger.task(id_of(known)) if known else tracker.create(ledger, Task(fields["title"], fields["body"]))


def _take_over(ledger: Ledger, task: Task, wanted: Json, source: str) -> Task:
    have = _fields(task)
    edits = {
        name: wanted[key] for key, name in (("title", "title"), ("body", "description")) if wanted[key] != have[key]
    }
    if edits and task.relayed and task.status not in ENDED:
        message = f"{task.id} was sent to an agent, which must not get text from outside under the sender's name."
        raise BackstayError(Code.CONFLICT, message)
    task = tracker.edit(ledger, task, edits, [], [])
    if wanted["closed"] == have["closed"]:
        return task
    tracker.require_party(ledger, task)
    if task.relayed and not wanted["closed"]:
        raise BackstayError(Code.CONFLICT, f"Reopening {task.id} would run it again; do that with orchestra_update.")
    ledger.record(task, "closed" if wanted["closed"] else "reopened", f"on {source}")
    return leases.move(ledger, task, "closed" if wanted["closed"] else "open")
