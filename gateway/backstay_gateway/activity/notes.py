"""What is noted of a call, cut to a bounded size."""

import json
import time
from dataclasses import dataclass, field
from typing import Protocol

from backstay.common.catalog import Json
from backstay.common.redaction import redact
from backstay.common.snapshots import content_hash

VERDICTS = ("passed", "failed", "inconclusive")
_MOST_ROWS = 30
_TEXT_CHARS = 500
# For each list that the history keeps, the fields of the tools' replies that go into it.
_LISTS = {
    "problems": ("new_problems", "problems", "errors", "elsewhere", "regressions"),
    "advisories": ("advisories", "preexisting", "flaky"),
    "unchecked": ("unchecked",),
    "tests": ("tests",),
}
_ROW_FIELDS = ("file_path", "line", "test", "message", "code", "reason")


def storable(text: str) -> str:
    """PostgreSQL holds no NUL, and UTF-8 no half of a surrogate pair."""
    return text[:_TEXT_CHARS].replace("\0", "").encode(errors="replace").decode()


class Described(Protocol):
    """A tree as the client sent it."""

    workspace: str
    label: str
    project: str
    snapshot: str


@dataclass(frozen=True)
class Checkout:
    user: str
    # As the client names it, so that it can go back into `_tree`.
    workspace: str
    label: str
    project: str
    snapshot: str
    synced: float = field(default_factory=time.time)

    @classmethod
    def of(cls, user: str, tree: Described) -> "Checkout":
        return cls(
            user, storable(tree.workspace), storable(tree.label), storable(tree.project), storable(tree.snapshot)
        )


@dataclass(frozen=True)
class Judgement:
    checkout: Checkout
    tool: str
    reply: Json

    @property
    def id(self) -> str:
        """The same verdict on the same files is one, however often it is asked for."""
        about = [self.reply.get(name) for name in ("baseline", "file_path", "verdict", "reason")]
        return _short_hash(self.checkout.user, self.checkout.workspace, self.checkout.snapshot, self.tool, about)

    def details(self) -> Json:
        lists = {name: self._rows(fields) for name, fields in _LISTS.items()}
        return {
            **{name: [_kept(row) for row in rows[:_MOST_ROWS]] for name, rows in lists.items()},
            "counts": {name: len(rows) for name, rows in lists.items()},
            "file_path": storable(self.reply.get("file_path", "")),
            "notes": [shown(note) for note in self._notes()[:_MOST_ROWS]],
            "checkers": [storable(name) for name in self.reply.get("checkers", [])[:_MOST_ROWS]],
        }

    def fingerprints(self) -> list[str]:
        """Of its problems, without their lines, which move as the file is edited."""
        problems = self._rows(_LISTS["problems"])[:_MOST_ROWS]
        workspace = self.checkout.workspace
        return [_short_hash(workspace, row["file_path"], row.get("test") or row["message"]) for row in problems]

    def _notes(self) -> list[str]:
        left_out = self.reply.get("left_out")
        return [*self.reply.get("notes", []), *([left_out] if left_out else [])]

    def _rows(self, fields: tuple[str, ...]) -> list[Json]:
        # In the reply of lsp_verify, `preexisting` is a count.
        return [row for name in fields if isinstance(self.reply.get(name), list) for row in self.reply[name]]


def _kept(row: Json) -> Json:
    fields = {name: row[name] for name in _ROW_FIELDS if row.get(name)}
    return {name: shown(value) if isinstance(value, str) else value for name, value in fields.items()}


def shown(text: str) -> str:
    """A checker's message can quote the code, and a test's its data."""
    return storable(redact(text[: 10 * _TEXT_CHARS]))


def _short_hash(*parts: object) -> str:
    return content_hash(json.dumps(parts).encode())[:16]
