"""A SKILL.md in the Agent Skills format, which Hermes, Claude Code and Codex all read."""

import json
import re
import unicodedata
from collections.abc import Sequence

from .errors import BackstayError, Code
from .snapshots import content_hash

_LONGEST_NAME = 64
_LONGEST_DESCRIPTION = 1024


def skill_name(name: str) -> str:
    """The format allows only a-z, digits and single dashes, so a name in another script gets a hash."""
    plain = unicodedata.normalize("NFKD", name.lower())
    parts = re.findall("[a-z0-9]+", "".join(letter for letter in plain if not unicodedata.combining(letter)))
    if any(letter.isalpha() and not letter.isascii() for letter in plain):
        parts = ["-".join(parts)[:50].rstrip("-") or "skill", content_hash(plain.encode())[:6]]
    return "-".join(parts)[:_LONGEST_NAME].rstrip("-") or "learned-workflow"


def yaml_text(text: str) -> str:
    """One line that any YAML reader takes as this text."""
    return json.dumps("".join(filter(str.isprintable, " ".join(text.split()))), ensure_ascii=False)


def skill_text(name: str, description: str, rules: Sequence[str]) -> str:
    if not 0 < len(description.strip()) <= _LONGEST_DESCRIPTION:
        message = f"`description` must say when to use the skill, in 1 to {_LONGEST_DESCRIPTION} characters."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    if not (items := ["- " + "\n  ".join(rule.strip().splitlines()) for rule in rules if rule.strip()]):
        raise BackstayError(Code.INVALID_ARGUMENT, "`rules` is empty; hermes_codex_propose_skill drafts some.")
    # Unquoted, a name such as `2024` or `no` would not be read as text.
    is_plain = name[0].isalpha() and name not in ("true", "false", "yes", "no", "on", "off", "null", "y", "n")
    header = f"---\nname: {name if is_plain else yaml_text(name)}\ndescription: {yaml_text(description)}\n---"
    return "\n".join([header, "", f"# {name.replace('-', ' ').capitalize()}", "", "## Rules", "", *items, ""])
