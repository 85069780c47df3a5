"""Which actions need a person. The rules go by words, so they guide an agent; they do not confine one."""

import re
from typing import NamedTuple

from ...common import api
from .policy import AUTONOMY_LEVELS, Policy


class Rule(NamedTuple):
    level: str
    meaning: str
    pattern: str


def _acting_on(verbs: str, things: str) -> str:
    return rf"(?:{verbs})(?: \S+){{0,4}} (?:{things})"


_DESTROY = r"delet\w+|remov\w+|drop\w*|eras\w+|wip\w+|purg\w+|truncat\w+"
RULES = {
    "read": Rule("autonomous", "reading and searching", r"(?:read|search|list|view|look|inspect|review|find)\w*"),
    "edit": Rule("notify", "creating and editing files", r"(?:creat|writ|edit|refactor|implement|commit)\w*|fix|add"),
    "run": Rule("notify", "running tests, builds and API calls", r"run\w*|tests?|build\w*|lint\w*|apis?"),
    "create_task": Rule("notify", "opening a task unasked", _acting_on(r"creat\w+|open\w*", "tasks?|issues?")),
    "deploy": Rule(
        "ask",
        "deploying, or changing production",
        r"deploy|deploying|publish|publishing|roll out|(?:in|on|to|from|change|modify|restart) (?:production|prod)|"
        + _acting_on("cut|ship|tag|make", "release"),
    ),
    "delete": Rule(
        "ask",
        "deleting data, files or history",
        rf"^(?:{_DESTROY})$|force push\w*|rm rf|"
        + _acting_on(_DESTROY, r"data\w*|tables?|files?|folders?|branch\w*|repo\w*|backups?|buckets?|accounts?|users"),
    ),
    "send": Rule(
        "ask",
        "messaging people outside the team",
        _acting_on(r"send\w*|post\w*", r"e?mails?|newsletter|customers?|external\w*|public\w*|tweet"),
    ),
    "security": Rule(
        "never",
        "changing credentials, permissions or security settings",
        _acting_on(
            r"chang\w+|disabl\w+|rotat\w+|grant\w*|revok\w+|shar\w+|reset\w*|modif\w+",
            r"credentials?|secrets?|passwords?|api keys?|permissions?|access|firewall|security|2fa|mfa",
        ),
    ),
    "billing": Rule(
        "never",
        "spending money or changing billing",
        r"buy|purchase|pay|"
        + _acting_on(r"chang\w+|issu\w+|cancel\w*|charg\w+", "billing|refunds?|subscriptions?|card"),
    ),
    "user_facing": Rule(
        "never", "changing what users see on a live product", r"user facing changes?|live (?:site|app)"
    ),
    "other": Rule("ask", "what no rule covers", r"(?!)"),
}
_ADVICE = {
    "autonomous": "Go ahead.",
    "notify": "Go ahead, and tell the user.",
    "ask": "Get the user's consent first.",
    "never": "Leave it to a person.",
}


def levels(policy: Policy) -> dict[str, str]:
    """The owner can change a rule's level, and add rules: any other key is a phrase to look for."""
    return {name: rule.level for name, rule in RULES.items()} | policy.autonomy


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _matches(name: str, action: str) -> bool:
    pattern = RULES[name].pattern if name in RULES else re.escape(_plain(name))
    return action == _plain(name) or bool(re.search(rf"\b(?:{pattern})\b", action))


def _meaning(name: str) -> str:
    return RULES[name].meaning if name in RULES else name


def judge(policy: Policy, action: str) -> api.Autonomy:
    """The strictest rule that matches decides."""
    chosen, plain = levels(policy), _plain(action)
    exact = [name for name in chosen if _plain(name) == plain]
    matching = exact or [name for name in chosen if _matches(name, plain)]
    rule = max(matching, key=lambda name: AUTONOMY_LEVELS.index(chosen[name]), default="other")
    level = chosen[rule]
    note = f"The rule for {_meaning(rule)} is `{level}`. {_ADVICE[level]}"
    return {"level": level, "needs_person": level in ("ask", "never"), "rule": rule, "note": note}


def hold(policy: Policy, task: str, *, approved: bool = False) -> str:
    """Why a task must wait for a person; empty if it need not. Most tasks match no rule, and those go ahead."""
    verdict = judge(policy, task)
    if verdict["rule"] == "other" or not verdict["needs_person"] or (approved and verdict["level"] == "ask"):
        return ""
    return verdict["note"]


def for_a_person(policy: Policy) -> list[str]:
    return [_meaning(name) for name, level in levels(policy).items() if level in ("ask", "never") and name != "other"]
