"""The loop that serves one profile. It only ever calls out to the gateway, so it works behind NAT."""

import contextlib
import json
import logging
import threading
from collections.abc import Callable

from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.common.files import write_atomically
from backstay.core.caller import Caller
from backstay.features.agency import policy
from backstay.features.agency.settings import NodeSettings

from . import cards, control
from .attempt import Attempt

log = logging.getLogger(__name__)
_WAIT_SECONDS = 20
_CALL_SECONDS = 10
_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 10
# Also how soon a cancelled task stops.
_HEARTBEAT_SECONDS = 3
_MOST_GOODBYES = 5
_REFUSALS = (Code.INVALID_ARGUMENT, Code.TOO_LARGE, Code.FAILED_PRECONDITION)
Work = Callable[[Caller, str, api.Assignment, threading.Event], Json]


def _attempt(client: Caller, profile: str, task: api.Assignment, stopped: threading.Event) -> Json:
    return Attempt(client, profile, task, stopped).run()


class Worker:
    def __init__(self, client: Caller, profile: str, work: Work = _attempt) -> None:
        self.profile = profile
        self._client = client
        self._work = work
        self._lease_seconds = NodeSettings.load().node_lease_seconds
        self._lock = control.take_lock(profile)
        # What to tell the relay if the node dies now.
        self._report = control.folder_of(profile) / "report.json"
        self._stopping, self._task_stopped = threading.Event(), threading.Event()
        self._has_left = threading.Event()
        self._busy = threading.Lock()
        self._last_said = ""

    def serve(self) -> None:
        pause, is_published = _PAUSE_SECONDS, False
        while not self._stopping.is_set():
            try:
                self._deliver()
                is_published = is_published or bool(cards.publish(self._client, self.profile))
                self._stopping.wait(self._take_one())
                pause = _PAUSE_SECONDS
            except Exception as error:
                # A relay that has lost its data must be told of this agent again.
                if isinstance(error, BackstayError) and error.code == Code.NOT_FOUND:
                    is_published = False
                self._say(str(error), logging.WARNING)
                self._stopping.wait(pause)
                pause = min(pause * 1.5, _LONGEST_PAUSE_SECONDS)
        self._has_left.set()

    def interrupt(self) -> None:
        self._stopping.set()
        self._task_stopped.set()

    def stop(self) -> None:
        """Give back the task in hand, and leave."""
        self.interrupt()
        with self._busy:
            # Saying goodbye is no reason to start a stack.
            is_reachable = bool(self._client.transport.locator.current())
        with contextlib.suppress(BackstayError):
            if is_reachable:
                self._say_goodbye()
        self._lock.release()
        self._say("stopped")

    def _say_goodbye(self) -> None:
        """A call for work that is under way would mark the agent online again. A goodbye ends that call's wait."""
        for _ in range(_MOST_GOODBYES):
            is_last_word = self._has_left.is_set()
            api.AGENCY_SET_AGENT.call(self._client, {"name": self.profile, "state": "offline"}, timeout=2)
            if is_last_word:
                return
            self._has_left.wait(_PAUSE_SECONDS)

    def _say(self, text: str, level: int = logging.INFO) -> None:
        if text != self._last_said:
            self._last_said = text
            log.log(level, "%s: %s", self.profile, text)

    def _take_one(self) -> float:
        """Returns the seconds to pause for."""
        if not policy.load(self.profile).allow_remote_tasks:
            self._say("remote tasks are off, so its tasks wait; `backstay agency allow USER` turns them on")
            return _PAUSE_SECONDS
        asked: api.NextTaskRequest = {
            "agent": self.profile,
            "wait_seconds": _WAIT_SECONDS,
            "lease_seconds": self._lease_seconds,
        }
        reply = api.AGENCY_NEXT_TASK.call(self._client, asked, timeout=_WAIT_SECONDS + _CALL_SECONDS)
        if task := reply.get("task"):
            with self._busy:
                self._do(task)
        return float(reply.get("retry_after", 0))

    def _do(self, task: api.Assignment) -> None:
        claim = {"task_id": task["task_id"], "fence": task["fence"]}
        self._say(f"{task['task_id']} from {task['sender']}")
        self._keep(claim | {"outcome": "failed", "result": "The node crashed while it worked on this."})
        self._task_stopped = stopped = threading.Event()
        threading.Thread(target=self._keep_lease, args=(claim, stopped), daemon=True).start()
        try:
            report = {} if self._stopping.is_set() else self._work(self._client, self.profile, task, stopped)
            if self._stopping.is_set() and report.get("outcome", "failed") == "failed":
                report = {"outcome": "released", "result": "Its node was stopped."}
            self._keep(claim | report)
            self._deliver()
        finally:
            stopped.set()

    def _keep_lease(self, claim: Json, stopped: threading.Event) -> None:
        while not stopped.wait(min(_HEARTBEAT_SECONDS, self._lease_seconds / 4)):
            try:
                self._client.call("orchestra_heartbeat", claim, timeout=_CALL_SECONDS)
            except BackstayError as error:
                if error.code == Code.CONFLICT:
                    stopped.set()

    def _keep(self, report: Json) -> None:
        write_atomically(self._report, json.dumps(report).encode())

    def _deliver(self) -> None:
        """While the relay is down this raises, and the report waits on disk for the next round or the next start."""
        while self._report.exists():
            report = json.loads(self._report.read_bytes() or b"{}")
            try:
                self._say(f"{report.get('task_id')} is {self._client.call('agency_finish', report)['status']}")
                self._report.unlink()
            except BackstayError as error:
                if error.code not in (*_REFUSALS, Code.CONFLICT, Code.NOT_FOUND):
                    raise
                self._set_aside(report, error)

    def _set_aside(self, report: Json, refusal: BackstayError) -> None:
        """Work that the relay will not take is kept here, and its sender is told."""
        self._say(refusal.message, logging.WARNING)
        if "artifacts" not in report:
            self._report.unlink()
            return
        (kept := self._report.with_name("kept")).mkdir(exist_ok=True)
        self._report.replace(kept / f"{report['task_id']}.json")
        if refusal.code in _REFUSALS:
            reason = f"The node has kept the result, as the relay refused it: {refusal.message}"
            self._keep(
                {"task_id": report["task_id"], "fence": report["fence"], "outcome": "escalated", "result": reason}
            )
