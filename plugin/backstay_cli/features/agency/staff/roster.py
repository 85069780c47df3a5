"""The packaged roles."""

import difflib
import functools
import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from backstay import BackstayError
from backstay.common.errors import Code

PREFIX = "agency-"
DEPARTMENTS = ("engineering", "design", "content", "marketing", "product", "qa", "operations", "leadership")
TIERS = ("top", "middle")
_READ_ONLY = "You read and run checks, but change no files. Where a change is needed, describe it."


@dataclass(frozen=True)
class Role:
    name: str
    department: str
    summary: str
    skills: Sequence[str]
    brief: str
    tier: str = "middle"
    starter: bool = False
    read_only: bool = False
    aliases: Sequence[str] = ()

    @property
    def profile(self) -> str:
        return PREFIX + self.name

    @property
    def soul(self) -> str:
        opening = f"You are `{self.name}`, a specialist in a team of agents. Your card says:\n{self.summary}"
        return "\n\n".join(filter(None, [opening, self.brief, _READ_ONLY if self.read_only else ""])) + "\n"


@functools.cache
def roles() -> tuple[Role, ...]:
    table = tomllib.loads(Path(__file__).with_name("roles.toml").read_text("utf-8"))
    return tuple(Role(name, **fields) for name, fields in table.items())


def short_name(name: str) -> str:
    """`Code Reviewer`, `code_reviewer` and `agency-code-reviewer` are all `code-reviewer`."""
    return re.sub(r"[\s_]+", "-", name.strip().lower()).removeprefix(PREFIX)


def role_named(name: str) -> Role | None:
    return next((role for role in roles() if short_name(name) in (role.name, *role.aliases)), None)


def unknown_agent(name: str, known: Iterable[str]) -> BackstayError:
    close = difflib.get_close_matches(short_name(name[:80]), sorted(set(map(short_name, known))))
    hint = f"Did you mean {' or '.join(close)}?" if close else "agency_roster, or `backstay staff list`, names them."
    return BackstayError(Code.NOT_FOUND, f"There is no agent named {name[:80]!r}. {hint}")


def find_role(name: str) -> Role:
    if role := role_named(name):
        return role
    raise unknown_agent(name, (role.name for role in roles()))
