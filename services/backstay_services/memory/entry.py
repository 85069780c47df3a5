"""What memory holds, and who is looking at it."""

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from backstay.common.errors import BackstayError, Code
from backstay.common.snapshots import content_hash

TURN, FACT, SUMMARY, SCENARIO, PERSONA = "turn", "fact", "summary", "scenario", "persona"
# These restate other entries, so a search that found them would say everything twice.
DIGESTS = (SCENARIO, PERSONA)
RULES = ("rule", "user_rule", "project_rule")
USER, PROJECT, TEAM, TEAM_PROJECT = "user", "project", "team", "team_project"
SHARED = (TEAM, TEAM_PROJECT)
IN_ONE_PROJECT = (PROJECT, TEAM_PROJECT)
# The source of whatever the model wrote.
LEARNED = "learned"
# The source of what hooks saw an agent do, and its kinds: one turn's record, and what was derived from it.
OBSERVED = "backstay-hook"
WORK, FIX, COMMAND = "work", "fix", "command"
# A turn's slot is its thread's id and then its position, so its neighbours are the slots next to it.
# A lasting entry's slot is the negative of its id.
POSITION_BITS = 20
_SPAN = re.compile(r"(\d{1,5}) ?(h|hours?|d|days?|w|weeks?)")
_HOURS = {"h": 1, "d": 24, "w": 7 * 24}


@dataclass(frozen=True)
class Viewer:
    user: str
    # The project's key, then its former ones. Empty outside any project.
    projects: tuple[str, ...] = ()

    @property
    def project(self) -> str:
        return self.projects[0] if self.projects else ""


@dataclass
class Entry:
    author: str
    content: str
    kind: str
    scope: str
    source: str
    # Where it was written, whatever its scope.
    project: str = ""
    # In UTC and to the second, so that text order is time order. Empty means now.
    time: str = ""
    session_id: str = ""
    role: str = ""
    name: str = ""
    topic: str = ""
    tags: list[str] = field(default_factory=list)
    hashes: dict[str, str] = field(default_factory=dict)
    superseded: bool = False
    # Written as `time` is. Empty means never.
    expires: str = ""
    # Labels under which it is looked up, such as the lines of a failure.
    cues: list[str] = field(default_factory=list)
    outdates: list[int] = field(default_factory=list)
    cites: list[int] = field(default_factory=list)
    replaces: list[int] = field(default_factory=list)
    # The store fills these in.
    id: int = 0
    space: int = 0
    slot: int = 0
    fingerprint: str = ""
    stale: str = ""
    by_context: bool = False
    by_meaning: bool = False

    @property
    def home(self) -> tuple[str, str, bool]:
        """The owner, project and layer of its space."""
        owner = "" if self.scope in SHARED else self.author
        project = self.project if self.scope in IN_ONE_PROJECT else ""
        return owner, project, self.kind == TURN

    @property
    def is_rule(self) -> bool:
        return self.kind in RULES or (self.kind == FACT and "instruction" in self.tags)

    @property
    def is_work(self) -> bool:
        return self.kind == WORK and self.source == OBSERVED

    def is_open_to(self, user: str) -> bool:
        return self.author == user or self.scope in SHARED

    def identity(self) -> str:
        """Equal for exact repeats. Hooks and transcripts time one message differently, so only its day counts."""
        topic = self.topic if self.kind in DIGESTS else ""
        # A turn's record grows as the turn goes on.
        parts: list[object] = [self.author, *self.home, self.kind, topic, self.cues if self.is_work else self.content]
        if self.kind == TURN:
            parts += [self.session_id, self.role, self.name, self.time[:10] or now()[:10]]
        if self.kind in DIGESTS:
            parts.append(self.source)
        if self.superseded:
            parts.append(self.time)
        return content_hash(json.dumps(parts).encode())[:32]


def now(plus: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) + plus).strftime("%Y-%m-%dT%H:%M:%SZ")


def expiry(given: str) -> str:
    """The time that a date or a span from now names; nothing for `never`."""
    if (text := given.strip().lower()) in ("", "never"):
        return ""
    if span := _SPAN.fullmatch(text):
        return now(timedelta(hours=int(span[1]) * _HOURS[span[2][0]]))
    try:
        return utc(text)
    except BackstayError:
        message = (
            f"`expires` cannot be {given[:40]!r}. Give a date as 2027-03-31, a span as 12h, 30d or 2w, or `never`."
        )
        raise BackstayError(Code.INVALID_ARGUMENT, message) from None


def utc(timestamp: str) -> str:
    """A time without an offset is taken as UTC."""
    try:
        time = datetime.fromisoformat(timestamp.strip().upper())
        time = time.astimezone(UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        message = f"{timestamp[:40]!r} is not an RFC 3339 time; write one such as 2026-05-08T13:56:00Z."
        raise BackstayError(Code.INVALID_ARGUMENT, message) from None
    return time.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def files_named(text: str, hashes: dict[str, str]) -> dict[str, str]:
    return {path: digest for path, digest in hashes.items() if path.rpartition("/")[2] in text}
