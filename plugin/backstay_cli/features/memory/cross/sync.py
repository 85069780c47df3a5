"""Copies what is missing between Hermes's MEMORY.md and one project's facts in Claude Code.

A copy starts with a mark and is never copied again, so nothing travels in a circle. A ledger holds the hash of each
copy made. By it, a copy that someone deleted stays deleted, and one that someone edited is not overwritten.
"""

import contextlib
import os
import re

from backstay.common import api, disk
from backstay.common.environment import home
from backstay.common.redaction import redact
from backstay.common.snapshots import content_hash
from backstay.common.words import comparable

from .claude import INDEX_LINES, ClaudeFolder, Fact, namesakes
from .hermes import HermesFile, topic

_MARK = re.compile(r"\[cross-memory: (?:claude:[^\n]*?\.md\](?: \([^\n]*?#\w{4}\))?|[^\]\n]*\])\s*")
_DELETED = "Its copy was deleted or edited on the other side, and is left so."


def _gist(text: str) -> str:
    return comparable(_MARK.sub("", redact(text), 1))


def _hash(text: str) -> str:
    return content_hash(comparable(text).encode())[:24]


class Sync:
    def __init__(self, hermes: HermesFile, claude: ClaudeFolder) -> None:
        self._hermes, self._claude = hermes, claude
        pair = content_hash(os.fsencode(f"{hermes.path}\0{claude.path}\0{claude.root}"))[:24]
        self._ledger = home() / "memory/cross" / pair
        self._made: set[str] = set()
        self._not_copied: list[api.CrossSyncSkipped] = []

    def run(self, dry_run: bool) -> api.CrossSync:
        with contextlib.ExitStack() as locks:
            if not dry_run:
                locks.enter_context(self._hermes.locked())
                locks.enter_context(self._claude.locked())
            self._made = set(disk.read(self._ledger).split())
            entries, facts = self._hermes.entries(), self._claude.facts()
            for_claude = self._for_claude(entries, facts)
            for_hermes = self._add_to(entries, facts)
            if not dry_run and (for_hermes or for_claude):
                if for_hermes:
                    self._hermes.save(entries)
                for fact in for_claude:
                    self._claude.save(fact)
                disk.write(self._ledger, "\n".join(sorted(self._made)))
        return {
            "dry_run": dry_run,
            "to_hermes": for_hermes,
            "to_claude": [fact.name for fact in for_claude],
            "not_copied": self._not_copied,
        }

    def _leave(self, name: str, reason: str) -> None:
        self._not_copied.append({"name": name, "reason": reason})

    def _for_claude(self, entries: list[str], facts: list[Fact]) -> list[Fact]:
        known, room = {_gist(fact.body) for fact in facts}, INDEX_LINES - len(self._claude.index())
        copies: list[Fact] = []
        for entry in entries:
            if _MARK.match(entry) or _gist(entry) in known:
                continue
            known.add(_gist(entry))
            text = redact(entry)
            body = f"[cross-memory: hermes:MEMORY.md] {text}"
            name = f"hermes-{topic(text)[:40].strip().replace(' ', '-')}-{_hash(f'{text} {self._claude.root}')[:6]}"
            name = re.sub(r"[^\w-]", "", name)
            if _hash(body) in self._made or self._claude.file(name).exists():
                self._leave(topic(text), _DELETED)
            elif len(copies) >= room:
                self._leave(topic(text), f"Claude Code reads only {INDEX_LINES} lines of its index, and that is full.")
            else:
                copies.append(Fact(name, text[:120], "project", body))
                self._made.add(_hash(body))
        return copies

    def _add_to(self, entries: list[str], facts: list[Fact]) -> list[str]:
        """Put the missing facts among the entries, and return their names."""
        root, added = self._claude.root, []
        # Hermes's memory spans projects, so a copy says which one it is about.
        project = f"({(root or self._claude.path.parent).name[-30:]}#{_hash(str(root or self._claude.path))[:4]})"
        shared_with = namesakes(root) if root and facts else []
        for fact in facts:
            if not fact.body or _MARK.match(fact.body) or _gist(fact.body) in map(_gist, entries):
                continue
            mark = f"[cross-memory: claude:{fact.name}.md] {project} "
            entry = mark + redact(fact.body)
            others = [each for each in entries if not (each.startswith(mark) and _hash(each) in self._made)]
            if shared_with and not fact.project:
                advice = "Write it again with cross_memory_claude_write if it belongs here."
                self._leave(fact.name, f"It may be about {shared_with[0]}, which shares this folder. {advice}")
            elif _hash(entry) in self._made and others == entries:
                self._leave(fact.name, _DELETED)
            elif refusal := self._hermes.refusal(others, entry):
                self._leave(fact.name, refusal)
            else:
                entries[:] = [*others, entry]
                added.append(fact.name)
                self._made.add(_hash(entry))
        return added
