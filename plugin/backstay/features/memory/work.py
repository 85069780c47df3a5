"""Keeps what an agent does in a turn, and notices when a command that failed comes to pass.

Steps gather in a file on this machine, so most cost no call. The record goes to the stack when the turn ends or is
compacted, and at once when it has a fix.
"""

import contextlib
import os
import threading
import time
from collections.abc import Iterable, Iterator
from typing import cast

from ...common import api
from ...common.catalog import Json
from ...common.errors import BackstayError
from ...core.events import ChangeChecked, Conversation
from ...core.notes import Notes
from ...sync.project import project_at
from ...sync.roots import git_root
from . import files, spool, switch
from .commands import Command, Step
from .conversation import prepared, timestamp
from .outcomes import Outcome

_COMMAND_CHARS = 200
_ERROR_CHARS = 300
_MOST_ITEMS = 30
_MOST_OPEN = 10
# What changes after this is no longer an answer to the failure.
_OPEN_SECONDS = 3 * 3600
_MOST_BETWEEN = 5
_PIN_SECONDS = 5
_LATEST_CONVERSATIONS = 5
# Listeners of one event run side by side, and so do a host's tools.
_changing = threading.Lock()


class Work:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation, self._client = conversation, conversation.client
        self._project = project_at(self._client.cwd)
        # `record` is the turn's, with `is_sent`. `open` has the failures that are still there, of any turn.
        self._notes = Notes("work", conversation)
        self.is_kept = bool(conversation.session_id) and switch.captures(self._project)

    def begin_turn(self) -> None:
        """A turn that the user broke off has not been sent."""
        self.send()
        with _changing:
            if notes := self._notes.load():
                self._notes.save(notes | {"record": {}})
            else:
                self._notes.forget_old()

    def edited(self, names: Iterable[str]) -> None:
        if paths := files.within(self._project.root, self._client.cwd, names):
            with self._editing() as notes:
                _extend(notes["record"], "files", paths)
                for failure in notes["open"]:
                    _extend(failure, "edited", paths)

    def checked(self, event: ChangeChecked) -> None:
        with self._editing() as notes:
            _extend(notes["record"], "files", event.files)
            _extend(notes["record"], "definitions", event.definitions)
            notes["record"]["verdict"] = prepared(event.verdict, _ERROR_CHARS)

    def ran(self, outcome: Outcome) -> None:
        command, text = outcome.command, prepared(outcome.command.without_filters, _COMMAND_CHARS)
        run: Json = {"command": text, "outcome": outcome.state, "error": prepared(outcome.failure.error, _ERROR_CHARS)}
        if outcome.state == "passed" and len(command.steps) == 1 and not command.steps[0].picks_some:
            run |= {"purpose": command.steps[0].purpose, "operands": len(command.steps[0].operands)}
        with self._editing() as notes:
            earlier = [each for each in notes["record"].get("commands", []) if each["command"] != text]
            notes["record"]["commands"] = [*earlier, run][-_MOST_ITEMS:]
            notes["open"] = [each for each in notes["open"] if each["met"] > time.time() - _OPEN_SECONDS]
            ended = [each for each in notes["open"] if outcome.state == "passed" and _passes(command, each)]
            notes["open"] = [each for each in notes["open"] if each not in ended]
            if outcome.state == "passed" and not all(step.purpose in ("test", "lint") for step in command.steps):
                for failure in notes["open"]:
                    failure["between"] = list(dict.fromkeys([*failure["between"], text]))[-_MOST_BETWEEN:]
            # The next script that is given in a here-document is another program, though its command is the same.
            can_recur = outcome.failure.cues and "<<" not in command.text
            opened = self._open(notes, run, outcome.failure.cues) if can_recur else None
        if opened and git_root(self._project.root):
            with contextlib.suppress(BackstayError, OSError):
                api.PIN_BASELINE.call(self._client, {"name": opened["pin"]}, timeout=_PIN_SECONDS)
        if fixes := [fix for failure in ended if (fix := self._fix(failure, command, text))]:
            self.send(fixes)

    def send(self, fixes: Iterable[api.ObserveRequestFix] = ()) -> None:
        with _changing:
            record = (notes := self._notes.load()).get("record")
            if not record or (record.get("is_sent") and not fixes):
                return
            self._notes.save(notes | {"record": record | {"is_sent": True}})
        self._deliver(record, fixes)

    def send_unfinished(self) -> None:
        """A host that was closed, or ran out of credit, never told of the end of its turn."""
        for notes in self._notes.latest(_LATEST_CONVERSATIONS):
            if notes.get("root") == self._root and (record := notes.get("record")) and not record.get("is_sent"):
                self._deliver(record, ())

    def _deliver(self, record: Json, fixes: Iterable[api.ObserveRequestFix]) -> None:
        request = {name: value for name, value in record.items() if name != "is_sent"}
        spool.deliver(self._client, cast(api.ObserveRequest, request | {"fixes": list(fixes)}))

    @contextlib.contextmanager
    def _editing(self) -> Iterator[Json]:
        """An agent that moves to another project starts a new record, and leaves its failures behind."""
        if self._notes.load().get("root", self._root) != self._root:
            self.send()
        with _changing:
            notes = self._notes.load()
            if notes.get("root") != self._root:
                notes = {"root": self._root, "record": {}, "open": []}
            where = {"host": self._conversation.host, "session_id": self._conversation.session_id}
            notes["record"] = notes["record"] or where | {"turn": os.urandom(8).hex(), "began": timestamp()}
            yield notes
            facts = {"projects": self._project.keys, "share": switch.shares(self._project), "time": timestamp()}
            self._notes.save(notes | {"record": notes["record"] | facts | {"is_sent": False}})

    @property
    def _root(self) -> str:
        return str(self._project.root)

    def _open(self, notes: Json, run: Json, cues: list[str]) -> Json | None:
        """A failure that comes again, or a part of it, is still the one that was first met."""
        if any(set(cues) <= set(each["cues"]) for each in notes["open"]):
            return None
        pin = f"failure-{self._conversation.session_id}-{os.urandom(4).hex()}"
        failure = {"command": run["command"], "error": run["error"], "cues": cues, "pin": pin, "between": []}
        notes["open"] = [*notes["open"], failure | {"met": time.time()}][-_MOST_OPEN:]
        return failure

    def _fix(self, failure: Json, command: Command, text: str) -> api.ObserveRequestFix | None:
        """None if nothing was done about it, as with a flaky test."""
        changed = failure.get("edited", [])
        with contextlib.suppress(BackstayError, OSError):
            if git_root(self._project.root):
                from . import changes

                changed = changes.since(self._client, self._project.root, f"pin:{failure['pin']}", changed)
        failed = Command(failure["command"]).steps
        is_changed = len(command.steps) > len(failed) or any(_is_variant(step, failed[-1]) for step in command.steps)
        if not (changed or failure["between"] or is_changed):
            return None
        fix = {name: failure[name] for name in ("command", "error", "cues", "between")}
        return cast(api.ObserveRequestFix, fix | {"changes": changed, "passed_as": text if is_changed else ""})


def _extend(record: Json, name: str, items: Iterable[str]) -> None:
    added = (prepared(item, _COMMAND_CHARS) for item in list(items)[:_MOST_ITEMS])
    record[name] = list(dict.fromkeys([*record.get(name, []), *added]))[-_MOST_ITEMS:]


def _passes(command: Command, failure: Json) -> bool:
    """It is read as it was kept: redacted and cut."""
    failed = Command(failure["command"]).steps
    steps = Command(prepared(command.without_filters, _COMMAND_CHARS)).steps
    return bool(failed) and any(step.covers(failed[-1]) for step in steps)


def _is_variant(step: Step, failed: Step) -> bool:
    return step.words[0] == failed.words[0] and step.operands == failed.operands and not step.is_started_like(failed)
