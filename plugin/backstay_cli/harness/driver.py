"""Runs one task in DeepSeek Harness. This is a script for the SDK's own Python, so it imports nothing of Backstay.

Its argument is the run's folder, which holds `request.json`. The harness's store is private to it, so each event that
the SDK announces goes to `events.jsonl` in the folder of its session. The outcome goes to `result.json`; the answer, or
the error, is also printed.
"""

import json
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

# The harness tries each request again by itself; these are the faults that outlast that but may still pass.
_PASSING = ("EMPTY_RESPONSE", "RATE_LIMIT", "SERVER", "TIMEOUT", "TRANSPORT")
_POLL_SECONDS = 0.5
_GO_ON = "The connection to the model failed. Go on with the task from where it stopped."


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.request = json.loads((folder / "request.json").read_text("utf-8"))
        self.answer = ""
        self.ending: dict[str, Any] = {}
        self._busy: set[str] = set()
        self._subagents: set[str] = set()

    def turn(self, client: Any, prompt: str) -> None:
        """The SDK's own `run` returns while subagents still work, before the answer that takes in their results."""
        self.ending = {}
        with client.subscribe_session_notifications(self.folder.name) as notifications:
            blocks = [{"type": "text", "text": prompt}]
            client.session_prompt(self.folder.name, blocks, notification_subscription=notifications)
            while not self.ending or self._busy or self._subagents:
                notification = notifications.next()
                self._take(notification.method, notification.payload)

    def _take(self, method: str, payload: dict[str, Any]) -> None:
        if method == "session.status":
            if payload["status"] == "idle":
                self._busy.discard(payload["sessionId"])
            else:
                self._busy.add(payload["sessionId"])
        elif method == "subagent.started":
            self._subagents.add(payload["childSessionId"])
            request = {"parent_session": payload["parentSessionId"], "cwd": self.request["cwd"], "time": time.time()}
            if not (path := self._folder_of(payload["childSessionId"]) / "request.json").exists():
                path.write_text(json.dumps(request), "utf-8")
        elif method == "subagent.finished":
            self._subagents.discard(payload["childSessionId"])
        elif method == "session.event":
            with open(self._folder_of(payload["sessionId"]) / "events.jsonl", "a", encoding="utf-8") as log:
                log.write(json.dumps(payload["event"]) + "\n")
            if payload["sessionId"] == self.folder.name:
                self._follow(payload["event"])

    def _follow(self, event: dict[str, Any]) -> None:
        if event["type"] == "turn/end":
            self.ending = event["data"]["reason"]
        elif event["type"] == "assistant/message":
            blocks = event["data"]["message"]["content"]
            self.answer = "".join(block["text"] for block in blocks if block["type"] == "text")

    def _folder_of(self, session_id: str) -> Path:
        folder = self.folder.with_name(session_id)
        folder.mkdir(exist_ok=True, mode=0o700)
        return folder


def _end_with(parent: int) -> None:
    """The parent keeps the time limit, so a run must not go on without it."""
    while os.getppid() == parent:
        time.sleep(_POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)


def main(folder: Path) -> None:
    from deepseek_harness import DeepSeekHarness

    # An exit, unlike a kill, lets the harness end the commands that it started.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    run, attempts = Run(folder), 0
    with DeepSeekHarness(cwd=run.request["cwd"], model=run.request["model"], initialize_timeout_seconds=120) as harness:
        while attempts <= run.request["retries"]:
            run.turn(harness.client, _GO_ON if attempts else run.request["task"])
            attempts += 1
            if run.ending.get("error", {}).get("code") not in _PASSING:
                break
    error = run.ending.get("error")
    result = {"status": run.ending["kind"], "attempts": attempts, "text": run.answer, "error": error}
    (folder / "result.json").write_text(json.dumps(result), "utf-8")
    if error:
        sys.exit(f"{error.get('code')}: {error.get('message')}")
    sys.stdout.buffer.write(run.answer.encode(errors="replace"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
