"""Hermes's MEMORY.md and USER.md: entries between lines that hold only `§`, within a total size."""

import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from backstay.common import disk
from backstay.common.errors import BackstayError

from ....files.locks import locked
from ....hosts.hermes_config import read_config, section

FILES = {"MEMORY.md": ("memory_char_limit", 2200), "USER.md": ("user_char_limit", 1375)}
_SEPARATOR = "\n§\n"
_TOPIC_CHARS = 70


def topic(entry: str) -> str:
    """What an entry is called: its first words."""
    return " ".join(re.findall(r"[^\W_]+", entry.lower()))[:_TOPIC_CHARS].strip() or entry[:_TOPIC_CHARS]


def size(entries: list[str]) -> int:
    return len(_SEPARATOR.join(entries))


@dataclass(frozen=True)
class HermesFile:
    path: Path

    def entries(self) -> list[str]:
        return [entry for part in disk.read(self.path).split(_SEPARATOR) if (entry := part.strip())]

    def limit(self) -> int:
        name, default = FILES[self.path.name]
        try:
            chosen = str(section(read_config(self.path.parent.parent), "memory").get(name))
        except BackstayError:  # Hermes, too, goes by its defaults when it cannot read its settings.
            return default
        return int(chosen) if chosen.isdecimal() else default

    def refusal(self, entries: list[str], entry: str) -> str:
        """Why an entry cannot join these, if it cannot."""
        if _SEPARATOR in f"\n{entry}\n":
            return "It has a line that holds only §, which would split it in two."
        if (needed := size([*entries, entry])) > (limit := self.limit()):
            advice = f"Shorten it, forget an entry, or raise memory.{FILES[self.path.name][0]} in Hermes's config.yaml."
            return f"{self.path.name} would have {needed:,} characters; Hermes allows {limit:,}. {advice}"
        return ""

    def locked(self) -> AbstractContextManager[None]:
        """Read the entries inside this, so that what another writer added is kept."""
        return locked(self.path.with_name(f"{self.path.name}.lock"))

    def save(self, entries: list[str]) -> None:
        disk.write(self.path, _SEPARATOR.join(entries))
