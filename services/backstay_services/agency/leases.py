"""Claims. A task has one holder at a time, and only the holder of a live lease can end an attempt."""

from typing import Any, NoReturn

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code

from . import dependencies, metrics
from .store import Ledger
from .tables import offers, tasks
from .task import HELD, Task, actor

_LONGEST_RETRY_SECONDS = 3600
_STATUS_AFTER = {"done": "closed", "released": "open", "failed": "open", "expired": "open"}
_OVERDUE = sa.select(tasks).where(tasks.c.status.in_(HELD), tasks.c.lease_until <= sa.bindparam("now"))
_OFFERED = sa.select(offers.c.agent).where(offers.c.task == sa.bindparam("this"), ~offers.c.declined)


def claim(ledger: Ledger, task: Task, agent: str, seconds: float) -> Task:
    me = [ledger.user, agent]
    if task.status in HELD and [task.holder_user, task.holder_agent] == me:
        return ledger.change(task, lease_until=ledger.now + task.lease_seconds)
    if task.status != "open":
        state = f"held by {task.holder}" if task.status in HELD else task.status
        raise BackstayError(Code.CONFLICT, f"{task.id} is {state}. Take another from orchestra_ready.")
    if waits_for := dependencies.unmet(ledger, [task]).get(task.number):
        raise BackstayError(Code.FAILED_PRECONDITION, f"{task.id} waits for {waits_for}. Close those first.")
    if task.relayed and not task.fence:
        waited = ledger.now - task.updated_at
        ledger.once_committed.append(lambda: metrics.WAITS().observe(waited))
    seconds = seconds or ledger.settings.agency_lease_seconds
    lease = {"fence": task.fence + 1, "lease_seconds": seconds, "lease_until": ledger.now + seconds}
    lapsed = [holder for holder in task.lapsed if holder != me]
    task = ledger.change(task, status="claimed", holder_user=ledger.user, holder_agent=agent, lapsed=lapsed, **lease)
    ledger.record(task, "claimed", f"fence {task.fence}", task.holder)
    return task


def renew(ledger: Ledger, agent: str, task_id: str, fence: int) -> list[Task]:
    if task_id:
        held = [ledger.task(task_id)]
        require_holder(ledger, held[0], agent, fence)
    else:
        held = ledger.find(tasks.c.status.in_(HELD), tasks.c.holder_user == ledger.user, tasks.c.holder_agent == agent)
    if not held:
        message = f"{actor(ledger.user, agent)} holds no lease; it may have expired. Claim the issue again."
        raise BackstayError(Code.CONFLICT, message)
    return [ledger.change(task, status="in_progress", lease_until=ledger.now + task.lease_seconds) for task in held]


def require_holder(ledger: Ledger, task: Task, agent: str, fence: int) -> None:
    """Without an agent or a fence the user's word is enough, unless another of their agents lost this task."""
    if task.status not in HELD:
        _lost(task, f"it is now {task.status}")
    if task.holder_user != ledger.user or agent not in ("", task.holder_agent) or fence not in (0, task.fence):
        _lost(task, f"{task.holder} holds it with fence {task.fence}")
    if not (agent or fence) and has_lapsed(ledger, task, ""):
        message = f"Another of your agents lost {task.id} before. Give the `agent_id` or `fence` of your claim."
        raise BackstayError(Code.CONFLICT, message)


def has_lapsed(ledger: Ledger, task: Task, agent: str) -> bool:
    return any(user == ledger.user and agent in ("", theirs) for user, theirs in task.lapsed)


def _lost(task: Task, why: str) -> NoReturn:
    raise BackstayError(Code.CONFLICT, f"You hold no live lease on {task.id}: {why}. Stop, or claim it again.")


def end_attempt(ledger: Ledger, task: Task, outcome: str, text: str = "", verdict: str = "") -> Task:
    """`outcome` is one of agency_finish's, or `expired`."""
    changes: dict[str, Any] = (
        {"result": text, "reason": "", "verdict": verdict} if outcome == "done" else {"reason": text}
    )
    status = _STATUS_AFTER.get(outcome, outcome)
    if outcome in ("failed", "expired"):
        changes["attempts"] = task.attempts + 1
        if changes["attempts"] >= task.max_attempts:
            status = "dead_letter"
    if outcome == "failed":
        pause = min(ledger.settings.agency_retry_seconds * 2**task.attempts, _LONGEST_RETRY_SECONDS)
        changes["not_before"] = ledger.now + pause
    if outcome == "rejected" and _declined_with_others_left(ledger, task):
        status = "open"
    if outcome != "expired":
        changes["ended_fence"] = task.fence
    ledger.record(task, outcome, "" if outcome == "done" else text, task.holder)
    ledger.once_committed.append(metrics.ATTEMPTS().labels(outcome).inc)
    return move(ledger, task, status, by_holder=outcome != "expired", **changes)


def _declined_with_others_left(ledger: Ledger, task: Task) -> bool:
    ledger.execute(
        offers.update().where(offers.c.task == task.number, offers.c.agent == task.holder), {"declined": True}
    )
    return bool(offered_to(ledger, task))


def offered_to(ledger: Ledger, task: Task) -> list[str]:
    return list(ledger.execute(_OFFERED, {"this": task.number}).scalars())


def move(ledger: Ledger, task: Task, status: str, *, by_holder: bool = False, **changes: Any) -> Task:
    """Put a task in a state in which nobody holds it, and wake whoever can now work."""
    if task.status in HELD and not by_holder:
        changes["lapsed"] = [*task.lapsed, [task.holder_user, task.holder_agent]]
    task = ledger.change(task, status=status, **changes)
    if status == "open" and task.relayed:
        ledger.news.mail.append(offered_to(ledger, task))
    if status == "closed":
        for freed in ledger.find(dependencies.needing(task), dependencies.is_ready(ledger.now)):
            ledger.news.mail.append(offered_to(ledger, freed))
            if freed.closes_itself:
                ledger.record(freed, "closed", "its last step is done")
                move(ledger, freed, "closed")
    return task


def overdue(ledger: Ledger) -> list[Task]:
    return [Task(*row) for row in ledger.execute(_OVERDUE, {"now": ledger.now})]


def expire(ledger: Ledger) -> None:
    for task in overdue(ledger):
        end_attempt(ledger, task, "expired", f"The lease of {task.holder} expired.")
