"""The team's agents: who owns each, whether it is online, and what it can do."""

import difflib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

from . import cards, leases
from .store import Ledger
from .tables import agents, offers, tasks
from .task import HELD, Task, actor

_EVERYONE = sa.select(agents).order_by(agents.c.id)
_NAMED = _EVERYONE.where((agents.c.id == sa.bindparam("name")) | (agents.c.name == sa.bindparam("name")))
_RECIPIENTS = _EVERYONE.where(
    offers.c.task == sa.bindparam("this"), offers.c.agent == agents.c.id, ~offers.c.declined, ~agents.c.disabled
)
_QUEUED = (
    sa.select(offers.c.agent, sa.func.count())
    .where(offers.c.task == tasks.c.number, tasks.c.status == "open", ~offers.c.declined)
    .group_by(offers.c.agent)
)
_RENEW_PRESENCE = agents.update().where(
    agents.c.id == sa.bindparam("this"), agents.c.present_until < sa.bindparam("soon")
)


@dataclass(frozen=True)
class Agent:
    id: str
    owner: str
    name: str
    card: Json
    disabled: bool
    online: bool


def _read(ledger: Ledger, query: sa.Select[Any], **values: object) -> list[Agent]:
    rows = ledger.execute(query, values)
    return [Agent(r.id, r.owner, r.name, r.card, r.disabled, r.present_until > ledger.now) for r in rows]


def everyone(ledger: Ledger) -> list[Agent]:
    return _read(ledger, _EVERYONE)


def recipients(ledger: Ledger, task: Task) -> list[Agent]:
    return _read(ledger, _RECIPIENTS, this=task.number)


def named(ledger: Ledger, name: str) -> Agent | None:
    """By its id, or by its name: the caller's own, else the only one. Staff need no `agency-` before their names."""
    name = name.strip()
    found = _read(ledger, _NAMED, name=name)
    found = found or _read(ledger, _NAMED, name=f"agency-{name}")
    found = [agent for agent in found if agent.owner == ledger.user] or found
    if len(found) > 1:
        ids = " or ".join(agent.id for agent in found)
        raise BackstayError(Code.INVALID_ARGUMENT, f"Several users have an agent {name!r}. Say {ids}.")
    return next(iter(found), None)


def require(ledger: Ledger, name: str) -> Agent:
    if agent := named(ledger, name):
        return agent
    close = difflib.get_close_matches(name.rpartition("/")[2][:100], set(ledger.column(sa.select(agents.c.name))))
    hint = f"Did you mean {' or '.join(close)}? " if close else ""
    advice = "agency_registry with `include_stale` lists all; an agent registers when its node first starts."
    raise BackstayError(Code.NOT_FOUND, f"There is no agent {name[:100]!r}. {hint}{advice}")


def require_own(ledger: Ledger, name: str) -> Agent:
    if (agent := require(ledger, name)).owner != ledger.user:
        raise BackstayError(Code.PERMISSION_DENIED, f"{agent.id} belongs to {agent.owner}. Only they can do that.")
    return agent


def publish(ledger: Ledger, given: Json) -> Agent:
    card = cards.checked(given)
    this = agents.c.id == (agent_id := actor(ledger.user, card["name"]))
    if not ledger.execute(agents.update().where(this), {"card": card}).rowcount:
        limit = ledger.settings.agency_max_agents
        if len(ledger.column(sa.select(agents.c.id).where(agents.c.owner == ledger.user))) >= limit:
            message = f"You have {limit} agents. Remove one, or raise BACKSTAY_AGENCY_MAX_AGENTS on the stack."
            raise BackstayError(Code.TOO_LARGE, message)
        identity = {"id": agent_id, "owner": ledger.user, "name": card["name"]}
        ledger.execute(agents.insert(), identity | {"card": card, "disabled": False, "present_until": 0})
    return _read(ledger, _EVERYONE.where(this))[0]


def set_state(ledger: Ledger, name: str, state: str) -> list[Agent]:
    agent = require_own(ledger, name)
    this = agents.c.id == agent.id
    if state == "removed":
        _remove(ledger, agent)
    else:
        changes = {"present_until": 0} if state == "offline" else {"disabled": state == "disabled"}
        ledger.execute(agents.update().where(this), changes)
        ledger.news.mail.append([agent.id])
    return _read(ledger, _EVERYONE.where(this))


def _remove(ledger: Ledger, agent: Agent) -> None:
    unfinished = ledger.find(in_mailbox(agent.id), tasks.c.status.in_(("open", *HELD)))
    ledger.execute(offers.delete().where(offers.c.agent == agent.id))
    ledger.execute(agents.delete().where(agents.c.id == agent.id))
    for task in unfinished:
        if not leases.offered_to(ledger, task):
            ledger.record(task, "rejected", reason := f"{agent.id} was removed.")
            leases.move(ledger, task, "rejected", reason=reason)


def mark_present(ledger: Ledger, agent_id: str) -> None:
    """Not at every call, as each write waits for the disk."""
    seconds = ledger.settings.agency_presence_seconds
    stale = {"this": agent_id, "soon": ledger.now + 0.9 * seconds}
    ledger.execute(_RENEW_PRESENCE, stale | {"present_until": ledger.now + seconds})


def in_mailbox(agent_id: str | sa.BindParameter[str]) -> sa.ColumnElement[bool]:
    return sa.exists().where(offers.c.task == tasks.c.number, offers.c.agent == agent_id, ~offers.c.declined)


def queued(ledger: Ledger) -> Counter[str]:
    return Counter(ledger.pairs(_QUEUED))


def running(ledger: Ledger) -> Counter[str]:
    query = sa.select(tasks.c.holder_user, tasks.c.holder_agent).where(tasks.c.status.in_(HELD))
    return Counter(actor(*holder) for holder in ledger.execute(query))
