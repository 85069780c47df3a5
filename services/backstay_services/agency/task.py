"""A task, and the states that it can be in."""

import re
from dataclasses import dataclass, field
from typing import Any

from backstay.common.errors import BackstayError, Code

HELD = ("claimed", "in_progress")
ENDED = ("closed", "dead_letter", "rejected", "cancelled")
STATUSES = ("open", *HELD, "blocked", "deferred", "escalated", *ENDED)
_ID = re.compile(r"(?:iss-)?(\d{1,9})", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Origin:
    """See tasks.proto."""

    projects: tuple[str, ...] = ("",)
    agent: str = ""
    parent: str = ""
    commit: str = ""


@dataclass(frozen=True)
class Task:
    title: str
    description: str = ""
    type: str = "task"
    priority: int = 2
    status: str = "open"
    assignee: str = ""
    number: int = 0
    project: str = ""
    created_at: float = 0
    updated_at: float = 0
    # The epic of a plan, which closes with its last step.
    closes_itself: bool = False

    # The user whose trust it runs under, who alone may reword it once it is relayed.
    sender: str = ""
    sender_agent: str = ""
    idempotency_key: str = ""
    # It is in mailboxes, not in the ready queue.
    relayed: bool = False
    depth: int = 0
    context_id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    coding: bool = False
    # By these a node finds its own checkout.
    projects: list[str] = field(default_factory=list)
    base_commit: str = ""
    # Minutes, by bidder.
    estimates: dict[str, float | None] = field(default_factory=dict)

    holder_user: str = ""
    holder_agent: str = ""
    fence: int = 0
    # That of the last attempt that its holder ended, by which a repeated call is known.
    ended_fence: int = 0
    lease_seconds: float = 0
    lease_until: float = 0
    # The user and agent of each holder that lost its claim.
    lapsed: list[list[str]] = field(default_factory=list)
    # Those that failed or expired.
    attempts: int = 0
    max_attempts: int = 0
    not_before: float = 0

    result: str = ""
    verdict: str = ""
    reason: str = ""

    @property
    def id(self) -> str:
        return id_of(self.number)

    @property
    def holder(self) -> str:
        return actor(self.holder_user, self.holder_agent)


def actor(user: str, agent: str) -> str:
    return f"{user}/{agent}" if agent else user


def id_of(number: int) -> str:
    return f"iss-{number:03}"


def number_of(task_id: str) -> int:
    if match := _ID.fullmatch(task_id.strip()):
        return int(match[1])
    raise BackstayError(Code.NOT_FOUND, f"There is no task {task_id[:60]!r}. Ids look like iss-001; see agency_board.")


def headline(text: str, chars: int = 100) -> str:
    line = " ".join(text.strip().partition("\n")[0].split())
    return line if len(line) <= chars else line[: chars - 1] + "…"
