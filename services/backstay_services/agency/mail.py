"""Putting tasks in agents' mailboxes, and taking them out."""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from backstay.common.agency import PATCH_FILE
from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

from . import artifacts, dependencies, leases, matching, registry, tracker
from .registry import Agent
from .store import Ledger
from .tables import agents, offers, tasks
from .task import HELD, Task, actor

_EARLIER_TASKS = 10
_MOST_URGENT = (
    sa.select(tasks)
    .where(dependencies.is_ready(sa.bindparam("now")), registry.in_mailbox(sa.bindparam("agent")))
    .where(sa.exists().where(agents.c.id == sa.bindparam("agent"), ~agents.c.disabled))
    .order_by(tasks.c.priority, tasks.c.number)
    .limit(1)
)


def addressees(ledger: Ledger, text: str, *, name: str = "", skill: str = "") -> list[Agent]:
    """The named agent, else those with the skill, else those that suit the text."""
    if name:
        return [registry.require(ledger, name)]
    if found := matching.candidates(ledger, skill, text):
        return found
    known = sorted({skill["id"] for agent in registry.everyone(ledger) for skill in agent.card["skills"]})
    advice = (
        f"The team has: {', '.join(known[:40])}." if known else "Register some with `backstay agency staff install`."
    )
    subject = (
        f"is named {skill[:100]!r} or has that skill"
        if skill
        else "has a card that shares a word with this task, so name a skill"
    )
    raise BackstayError(Code.NOT_FOUND, f"No enabled agent {subject}. {advice}")


def send(ledger: Ledger, draft: Task, to: Sequence[Agent], depends_on: Iterable[str] = (), hold: str = "") -> Task:
    if earlier := tracker.repeat_of(ledger, draft):
        return tracker.require_same(earlier, draft)
    return dispatch(ledger, tracker.create(ledger, draft, depends_on), to, coding=draft.coding, hold=hold)


def dispatch(ledger: Ledger, task: Task, to: Sequence[Agent], *, coding: bool = False, hold: str = "") -> Task:
    """Whoever dispatches a task becomes its sender. With `hold`, it waits for a person first."""
    tracker.require_party(ledger, task, to_reword=True)
    if task.status in (*HELD, "closed"):
        raise BackstayError(Code.CONFLICT, f"{task.id} is {task.status}. Cancel or reopen it first.")
    if coding and not ledger.origin.commit:
        message = "A coding task starts from your HEAD. Send it from inside a git repository that has a commit."
        raise BackstayError(Code.FAILED_PRECONDITION, message)
    ledger.execute(offers.delete().where(offers.c.task == task.number))
    ids, origin = _with_room(ledger, to), ledger.origin
    ledger.execute(offers.insert(), [{"task": task.number, "agent": agent, "declined": False} for agent in ids])
    ledger.record(task, "escalated" if hold else "sent", hold or ", ".join(ids))
    sender = {"sender": ledger.user, "sender_agent": origin.agent, "depth": _depth(ledger)}
    code = {"coding": True, "projects": list(origin.projects), "base_commit": origin.commit} if coding else {}
    fresh = {"relayed": True, "assignee": ", ".join(ids), "reason": hold, "attempts": 0, "not_before": 0}
    return leases.move(ledger, task, "escalated" if hold else "open", by_holder=False, **sender, **code, **fresh)


def _with_room(ledger: Ledger, to: Sequence[Agent]) -> list[str]:
    if not (enabled := [agent.id for agent in to if not agent.disabled]):
        message = f"{to[0].id} is disabled. Its owner can enable it; agency_discover finds others."
        raise BackstayError(Code.FAILED_PRECONDITION, message)
    limit, waiting = ledger.settings.agency_max_queue, registry.queued(ledger)
    if with_room := [agent for agent in enabled if waiting[agent] < limit]:
        return with_room
    raise BackstayError(
        Code.RATE_LIMITED,
        f"The queue of {enabled[0]} is full, with {limit:,} tasks. Start its node, cancel some, or raise "
        "BACKSTAY_AGENCY_MAX_QUEUE on the stack.",
    )


def _depth(ledger: Ledger) -> int:
    depth = ledger.task(ledger.origin.parent).depth + 1 if ledger.origin.parent else 1
    if depth > (limit := ledger.settings.agency_max_depth):
        message = f"This work has been delegated {limit} deep already (BACKSTAY_AGENCY_MAX_DEPTH). Do it yourself."
        raise BackstayError(Code.PERMISSION_DENIED, message)
    return depth


def asleep(ledger: Ledger, task: Task) -> list[str]:
    """The caller's own agents that could take a task for which no agent is online."""
    able = registry.recipients(ledger, task) if task.status == "open" else []
    return [] if any(agent.online for agent in able) else [agent.name for agent in able if agent.owner == ledger.user]


def waiting_for(ledger: Ledger, agent_id: str) -> Task | None:
    row = ledger.execute(_MOST_URGENT, {"agent": agent_id, "now": ledger.now}).first()
    return Task(*row) if row else None


def claim_next(ledger: Ledger, agent: Agent, seconds: float) -> Json | None:
    registry.mark_present(ledger, agent.id)
    if not (task := waiting_for(ledger, agent.id)):
        return None
    task = leases.claim(ledger, task, agent.name, seconds)
    is_derived = task.description.strip().startswith(task.title.rstrip("…"))
    return {
        "task_id": task.id,
        "message": task.description if is_derived else f"{task.title}\n\n{task.description}".strip(),
        "commit": task.base_commit,
        "earlier": _earlier(ledger, task),
        **{name: getattr(task, name) for name in ("fence", "sender", "coding", "projects", "metadata")},
    }


def _earlier(ledger: Ledger, task: Task) -> list[Json]:
    related = dependencies.needed_by(task)
    if task.context_id:
        related |= (tasks.c.context_id == task.context_id) & (tasks.c.sender == task.sender)
    found = ledger.find(related, tasks.c.status == "closed", order=(tasks.c.number.desc(),), limit=_EARLIER_TASKS)
    return [
        {"task_id": each.id, "title": each.title, "result": each.result[: artifacts.RESULT_CHARS]}
        | {"has_patch": PATCH_FILE in artifacts.sizes(ledger, each)}
        for each in reversed(found)
    ]


def received(ledger: Ledger, name: str) -> sa.ColumnElement[bool]:
    """The tasks that were sent to one of the caller's agents, or with no name to any of them."""
    own = sa.select(agents.c.id).where(agents.c.owner == ledger.user)
    whose = offers.c.agent == actor(ledger.user, name) if name else offers.c.agent.in_(own)
    return tasks.c.number.in_(sa.select(offers.c.task).where(whose))
