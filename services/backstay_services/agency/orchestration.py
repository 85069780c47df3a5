"""Routing, plans of several steps, escalation and bids."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

from . import dependencies, mail, matching, registry, tracker
from .registry import Agent
from .store import Ledger
from .tables import events
from .task import Task, headline

_MOST_STEPS = 50


@dataclass(frozen=True)
class Step:
    """See relay.proto."""

    title: str
    description: str
    skill: str
    after: Sequence[int]
    coding: bool
    hold: str


def targets(ledger: Ledger, target: str, text: str) -> list[Agent]:
    """`target` is an agent, a skill, or `auto`."""
    if target == "auto":
        return mail.addressees(ledger, text)
    agent = registry.named(ledger, target)
    return [agent] if agent else mail.addressees(ledger, text, skill=target)


def route(ledger: Ledger, draft: Task, task_id: str, target: str, depends_on: list[str], hold: str) -> Task:
    if not task_id:
        return mail.send(ledger, draft, targets(ledger, target, draft.description), depends_on, hold)
    task = ledger.task(task_id)
    more = {"description": f"{task.description}\n\n{draft.description}".strip()} if draft.description else {}
    task = tracker.edit(ledger, task, more, depends_on, [])
    to = targets(ledger, target, f"{task.title} {task.description}")
    return mail.dispatch(ledger, task, to, coding=draft.coding, hold=hold)


def plan(ledger: Ledger, goal: str, steps: Sequence[Step], *, dispatch: bool) -> tuple[Task, list[Task]]:
    """An epic and its steps, all or nothing. A step whose skill nobody has is left in the ready queue."""
    if not 0 < len(steps) <= _MOST_STEPS:
        raise BackstayError(Code.INVALID_ARGUMENT, f"A plan has 1 to {_MOST_STEPS} `steps`, not {len(steps)}.")
    made: list[Task] = []
    for number, step in enumerate(steps, 1):
        if not all(0 < earlier < number for earlier in step.after):
            message = f"Step {number} comes after {list(step.after)}. A step can only follow earlier ones, from 1."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        draft = Task(headline(step.title), step.description, assignee=step.skill)
        task = tracker.create(ledger, draft, [made[earlier - 1].id for earlier in step.after])
        if dispatch and (to := _agents_for(ledger, step)):
            task = mail.dispatch(ledger, task, to, coding=step.coding, hold=step.hold)
        made.append(task)
    epic = tracker.create(ledger, Task(headline(goal), goal, "epic", closes_itself=True))
    dependencies.add(ledger, epic, [task.id for task in made])
    return epic, made


def _agents_for(ledger: Ledger, step: Step) -> list[Agent]:
    """Its `skill` may be the name of an agent."""
    if named := registry.named(ledger, step.skill):
        return [named]
    return matching.candidates(ledger, step.skill, step.title)


def propose(ledger: Ledger, draft: Task, agent: str, skills: Sequence[str], hold: str) -> Task:
    """A task that an agent thought of. With no one to send it to, it goes to the ready queue."""
    if agent:
        return mail.send(ledger, draft, [registry.require(ledger, agent)], hold=hold)
    if able := {each.id: each for skill in skills for each in matching.candidates(ledger, skill, draft.title)}:
        return mail.send(ledger, draft, list(able.values()), hold=hold)
    task = tracker.create(ledger, draft)
    return tracker.set_status(ledger, task, "escalated", hold) if hold else task


def escalate(ledger: Ledger, task_id: str, description: str, reason: str) -> Task:
    if task_id:
        task = ledger.task(task_id)
    else:
        task = tracker.create(ledger, Task(headline(description or reason), description, "decision", priority=1))
    return tracker.set_status(ledger, task, "escalated", reason)


def auction(ledger: Ledger, task: Task, skills: Sequence[str], bids: Sequence[Json], assign: bool) -> Json:
    """Bids add up over calls. Availability, skills and record come from the registry, not from the bidder."""
    estimates = task.estimates | dict(_parse_bid(ledger, bid) for bid in bids)
    if estimates != task.estimates:
        ledger.record(task, "bids", ", ".join(estimates))
        task = ledger.change(task, estimates=estimates)
    able = [agent for agent in registry.everyone(ledger) if not agent.disabled]
    if estimates:
        bidders = [agent for agent in able if agent.id in estimates]
    elif skills:
        bidders = [agent for agent in able if any(matching.closeness(agent, skill) for skill in skills)]
    else:
        bidders = [agent for _, agent in matching.for_text(able, f"{task.title} {task.description}")]
    ranked = sorted((_bid(ledger, agent, skills, estimates) for agent in bidders), key=_merit)
    if not ranked:
        raise BackstayError(Code.NOT_FOUND, "Nobody bids. Give `bids`, or `skills` that agency_discover finds.")
    if assign:
        task = mail.dispatch(ledger, task, [registry.require(ledger, ranked[0]["agent"])])
    outcome = {"winner": ranked[0]["agent"], "assigned": assign, "asleep": mail.asleep(ledger, task) if assign else []}
    return {"task_id": task.id, "bids": ranked} | outcome


def _parse_bid(ledger: Ledger, bid: Json) -> tuple[str, float | None]:
    name, minutes = bid.get("agent") or bid.get("agent_id") or bid.get("peer_id"), bid.get("estimated_minutes")
    if not isinstance(name, str) or not (minutes is None or (isinstance(minutes, float) and minutes >= 0)):
        raise BackstayError(Code.INVALID_ARGUMENT, 'A bid looks like {"agent": "qa-tester", "estimated_minutes": 20}.')
    return registry.require(ledger, name).id, minutes


def _bid(ledger: Ledger, agent: Agent, skills: Sequence[str], estimates: Mapping[str, float | None]) -> Json:
    ends = events.c.kind.in_(("done", "failed", "expired"))
    past = ledger.column(sa.select(events.c.kind).where(events.c.actor == agent.id, ends))
    return {
        "agent": agent.id,
        "available": agent.online,
        "matching_skills": sum(bool(matching.closeness(agent, skill)) for skill in skills),
        "success_rate": round(past.count("done") / len(past), 2) if past else None,
        "estimated_minutes": estimates.get(agent.id),
    }


def _merit(bid: Json) -> tuple[bool, int, float, float]:
    # An agent with no record ranks between good and bad ones.
    rate = 0.5 if bid["success_rate"] is None else bid["success_rate"]
    minutes = math.inf if bid["estimated_minutes"] is None else bid["estimated_minutes"]
    return not bid["available"], -bid["matching_skills"], -rate, minutes


def task_for_bids(ledger: Ledger, task_id: str, title: str, description: str) -> Task:
    """A task by its id, or by a name that the caller made up for it."""
    draft = Task(title, description, idempotency_key=f"bid:{task_id}")
    if task_id.lower().startswith("iss-"):
        return ledger.task(task_id)
    return tracker.repeat_of(ledger, draft) or (tracker.create(ledger, draft) if title else ledger.task(task_id))
