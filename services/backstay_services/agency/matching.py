"""Which agents suit a skill or a task, going by their cards and by the team's corrections."""

from collections.abc import Sequence

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code
from backstay.common.words import comparable, keywords, rarity

from ..runtime.stems import stem
from . import registry
from .registry import Agent
from .store import Ledger
from .tables import corrections

_LABEL_WEIGHT = 3


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, keywords(text)))


def _labels(agent: Agent) -> list[str]:
    return [label for skill in agent.card["skills"] for label in (skill["id"], skill["name"], *skill["tags"])]


def _prose(agent: Agent) -> str:
    return " ".join([agent.card["description"], *(skill["description"] for skill in agent.card["skills"])])


def closeness(agent: Agent, skill: str) -> int:
    """3 for the skill itself, 2 if the card's name and labels have all its words, 1 if its prose is needed too."""
    if comparable(skill) in map(comparable, labels := _labels(agent)):
        return 3
    wanted, labelled = _stems(skill), _stems(" ".join([agent.name, *labels]))
    if not wanted:
        return 0
    if wanted <= labelled:
        return 2
    return 1 if wanted <= labelled | _stems(_prose(agent)) else 0


def with_skill(among: Sequence[Agent], skill: str) -> list[tuple[int, Agent]]:
    """Closest first, and then those that are online."""
    scored = [(score, agent) for agent in among if not agent.disabled and (score := closeness(agent, skill))]
    return sorted(scored, key=lambda pair: (-pair[0], not pair[1].online))


def for_text(among: Sequence[Agent], text: str) -> list[tuple[float, Agent]]:
    """By the words that card and text share: rare ones and labels count most."""
    wanted = _stems(text)
    labelled = [wanted & _stems(" ".join([agent.name, *_labels(agent)])) for agent in among]
    shared = [words | wanted & _stems(_prose(agent)) for agent, words in zip(among, labelled, strict=True)]
    weights = {word: rarity(sum(word in each for each in shared), len(among)) for word in wanted}
    return [
        (sum(weights[word] * (_LABEL_WEIGHT if word in labels else 1) for word in sorted(words)), agent)
        for agent, labels, words in zip(among, labelled, shared, strict=True)
        if words
    ]


def candidates(ledger: Ledger, skill: str, text: str) -> list[Agent]:
    """The agents that suit equally well. With no skill, the task's text decides."""
    able = [agent for agent in registry.everyone(ledger) if not agent.disabled]
    scored: Sequence[tuple[float, Agent]] = with_skill(able, skill) if skill else for_text(able, text)
    top = max((score for score, _ in scored), default=0)
    best = [agent for score, agent in scored if score == top]
    asked, by_id = _stems(f"{skill} {text}"), {agent.id: agent for agent in able}
    for row in ledger.execute(sa.select(corrections).order_by(corrections.c.at.desc())):
        # A correction overrules only the choice that it was made against.
        is_about_choice = not best or any(agent.id in (row.wrong, row.correct) for agent in best)
        if is_about_choice and row.correct in by_id and _stems(row.task_type) <= asked:
            return [by_id[row.correct]]
    return best


def correct(ledger: Ledger, task_type: str, wrong: str, right: str, note: str) -> str:
    if not _stems(task_type):
        raise BackstayError(Code.INVALID_ARGUMENT, "`task_type` needs words that such tasks have, as `SQL migration`.")
    task_type, ids = comparable(task_type), [registry.require(ledger, name).id for name in (wrong, right)]
    ledger.execute(corrections.delete().where(corrections.c.task_type == task_type))
    row = {"task_type": task_type, "wrong": ids[0], "correct": ids[1], "note": note}
    ledger.execute(corrections.insert(), row | {"author": ledger.user, "at": ledger.now})
    return f"Tasks about {task_type!r} that would go to {ids[0]} by skill now go to {ids[1]}."
