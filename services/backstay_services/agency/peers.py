"""Agents as replies show them."""

from collections.abc import Sequence

from backstay.common.catalog import Json

from . import matching, registry
from .registry import Agent
from .store import Ledger
from .task import headline

_SKILLS = 20


def rows(ledger: Ledger, found: Sequence[Agent], *, with_cards: bool = False) -> list[Json]:
    queued, running = registry.queued(ledger), registry.running(ledger)
    return [
        {
            "peer_id": agent.id,
            "name": agent.name,
            "description": headline(agent.card["description"], 200),
            "online": agent.online,
            "disabled": agent.disabled,
            "queued": queued[agent.id],
            "running": running[agent.id],
            "skills": [skill["id"] for skill in agent.card["skills"][:_SKILLS]],
            "card": agent.card if with_cards else None,
        }
        for agent in found
    ]


def discover(ledger: Ledger, skill: str, tags: Json, limit: int, with_cards: bool) -> Json:
    tagged = [agent for agent in registry.everyone(ledger) if tags.items() <= agent.card["metadata"].items()]
    found = [agent for _, agent in matching.with_skill(tagged, skill)][: limit or None]
    wanted = "that skill and those `tags`" if tags else "that skill"
    note = None if found else f"No agent has {wanted}. agency_registry with `include_stale` lists all."
    return {"agents": rows(ledger, found, with_cards=with_cards), "note": note}


def listing(ledger: Ledger, owner: str, with_offline: bool, limit: int = 0, offset: int = 0) -> Json:
    known = [agent for agent in registry.everyone(ledger) if owner in ("", "default", agent.owner)]
    if owner and not known:
        return {"note": "That user has no agents. Leave out `tenant` to list everyone's."}
    shown = [agent for agent in known if agent.online or with_offline]
    note = f"{len(known) - len(shown)} offline, which can be sent tasks too: see agency_registry `include_stale`."
    return {
        "agents": rows(ledger, shown[offset:][: limit or None]),
        "note": note if len(shown) < len(known) else None,
        "total": len(shown) if limit else None,
    }
