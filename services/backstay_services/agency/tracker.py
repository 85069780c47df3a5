"""Opening, editing and ending tasks."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code

from . import artifacts, dependencies, leases
from .store import Ledger
from .tables import offers, tasks
from .task import ENDED, HELD, Task


def repeat_of(ledger: Ledger, draft: Task) -> Task | None:
    """The task that the caller has already made in this project with the draft's key."""
    if not draft.idempotency_key:
        return None
    same = (tasks.c.idempotency_key == draft.idempotency_key, tasks.c.sender == ledger.user, ledger.in_project())
    return next(iter(ledger.find(*same)), None)


def create(ledger: Ledger, draft: Task, depends_on: Iterable[str] = ()) -> Task:
    if not draft.title.strip():
        raise BackstayError(Code.INVALID_ARGUMENT, "A task needs some text. Say what is to be done.")
    # Ids that are yet to be given must not pass as dependencies.
    needed = [ledger.task(task_id).id for task_id in depends_on]
    task = dataclasses.replace(
        draft,
        number=(ledger.scalar(sa.select(sa.func.max(tasks.c.number))) or 0) + 1,
        project=ledger.origin.projects[0],
        sender=ledger.user,
        sender_agent=ledger.origin.agent,
        created_at=ledger.now,
        updated_at=ledger.now,
        max_attempts=draft.max_attempts or ledger.settings.agency_max_attempts,
    )
    ledger.execute(tasks.insert(), vars(task))
    ledger.added_bytes += len(task.title) + len(task.description)
    dependencies.add(ledger, task, needed)
    ledger.record(task, "created")
    return task


def require_same(earlier: Task, draft: Task) -> Task:
    if (earlier.title, earlier.description) != (draft.title, draft.description):
        message = f"That key belongs to {earlier.id}, which has another text. Use a new key for a new task."
        raise BackstayError(Code.CONFLICT, message)
    return earlier


def track(ledger: Ledger, draft: Task, depends_on: Iterable[str]) -> Task:
    earlier = repeat_of(ledger, draft)
    return require_same(earlier, draft) if earlier else create(ledger, draft, depends_on)


def require_party(ledger: Ledger, task: Task, *, to_reword: bool = False) -> None:
    """A node trusts a task as it trusts the sender, so nobody else may decide what it says or whether it runs."""
    if not task.relayed or task.sender == ledger.user:
        return
    addressees = ledger.column(sa.select(offers.c.agent).where(offers.c.task == task.number))
    if to_reword or not any(agent.rpartition("/")[0] == ledger.user for agent in addressees):
        message = f"{task.id} was sent by {task.sender}. Ask them to change it, or send a task of your own."
        raise BackstayError(Code.PERMISSION_DENIED, message)


def edit(ledger: Ledger, task: Task, fields: Mapping[str, Any], needs: list[str], needs_not: list[str]) -> Task:
    if not (fields or needs or needs_not):
        return task
    require_party(ledger, task, to_reword=True)
    if task.relayed and "assignee" in fields:
        message = f"{task.id} is in an agent's mailbox. Give it to another with orch_route and its `task_id`."
        raise BackstayError(Code.FAILED_PRECONDITION, message)
    dependencies.remove(ledger, task, needs_not)
    dependencies.add(ledger, task, needs)
    ledger.news.mail.append(leases.offered_to(ledger, task))
    edited = list(fields)
    if needs or needs_not:
        edited.append("dependencies")
    ledger.record(task, "edited", ", ".join(edited))
    return ledger.change(task, **fields)


def take(ledger: Ledger, task: Task, agent: str, seconds: float) -> Task:
    if task.relayed and f"{ledger.user}/{agent}" not in leases.offered_to(ledger, task):
        message = f"{task.id} was sent to {task.assignee}. Only its owner can claim it, with its name as `agent_id`."
        raise BackstayError(Code.PERMISSION_DENIED, message)
    return leases.claim(ledger, task, agent, seconds)


def set_status(ledger: Ledger, task: Task, status: str, note: str = "", agent: str = "", fence: int = 0) -> Task:
    """Anyone may cancel or escalate an issue. While it is held, all else is for its holder."""
    require_party(ledger, task)
    if status in HELD:
        if task.status not in HELD and not fence:
            task = take(ledger, task, agent, 0)
        leases.require_holder(ledger, task, agent, fence)
        return ledger.change(task, status=status, lease_until=ledger.now + task.lease_seconds)
    if status == task.status and status != "closed":
        return ledger.change(task, reason=note or task.reason)
    if task.status in ENDED and status != "open":
        raise BackstayError(Code.CONFLICT, f"{task.id} is already {task.status}. Set it to `open` to do it again.")
    by_holder = status not in ("cancelled", "escalated") and bool(task.status in HELD or fence)
    if by_holder or (status == "closed" and leases.has_lapsed(ledger, task, agent)):
        leases.require_holder(ledger, task, agent, fence)
    if by_holder and status in ("closed", "open"):
        return leases.end_attempt(ledger, task, "done" if status == "closed" else "released", note)
    changes: dict[str, Any] = {"result": note, "reason": ""} if status == "closed" else {"reason": note}
    if status == "open":
        changes |= _fresh_start(ledger, task)
    ledger.record(task, "reopened" if status == "open" else status, note)
    return leases.move(ledger, task, status, by_holder=by_holder, **changes)


def report(ledger: Ledger, task: Task, status: str, note: str, agent: str, fence: int) -> Task:
    """A new status with its note, or a note alone."""
    if status:
        return set_status(ledger, task, status, note, agent, fence)
    if note:
        ledger.record(task, "note", note)
    return task


def _fresh_start(ledger: Ledger, task: Task) -> dict[str, Any]:
    ledger.execute(offers.update().where(offers.c.task == task.number), {"declined": False})
    if task.relayed and not leases.offered_to(ledger, task):
        message = f"The agent that {task.id} was for is gone. Give it to another with orch_route and its `task_id`."
        raise BackstayError(Code.FAILED_PRECONDITION, message)
    artifacts.replace(ledger, task, {})
    return {"attempts": 0, "not_before": 0, "lapsed": [], "result": "", "verdict": ""}


def finish(
    ledger: Ledger, task: Task, fence: int, outcome: str, text: str, verdict: str, files: Mapping[str, bytes]
) -> Task:
    # A node that got no reply asks again.
    if fence == task.ended_fence:
        return task
    leases.require_holder(ledger, task, "", fence)
    artifacts.replace(ledger, task, files)
    return leases.end_attempt(ledger, task, outcome, text, verdict)
