"""One attempt at a task: check the sender, prepare a folder, run, and gather what goes back."""

import json
import shutil
import threading
from dataclasses import dataclass

from backstay.common import api
from backstay.common.agency import PATCH_FILE, RESULT_FILE
from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.core.caller import Caller
from backstay.features.agency import policy
from backstay.features.agency.profiles import AGENT_VARIABLE, TASK_VARIABLE
from backstay.features.agency.settings import NodeSettings

from . import checkouts, control, prompts, returns, runners
from .job import Job

_RESULT_CHARS = 8000


def authorize(rules: policy.Policy, task: api.Assignment) -> str:
    """The sender's trust, if it is enough. The relay took the sender's name from their token."""
    sender, trust = task["sender"], rules.trust(task["sender"])
    if trust == "blocked":
        message = f"This node takes no tasks from {sender}. Its owner can run `backstay agency allow {sender}`."
        raise BackstayError(Code.PERMISSION_DENIED, message)
    if task["coding"] and trust != "full":
        message = f"A coding task needs full trust. The node's owner can run `backstay agency allow {sender} --full`."
        raise BackstayError(Code.PERMISSION_DENIED, message)
    return trust


@dataclass
class Attempt:
    client: Caller
    profile: str
    task: api.Assignment
    stopped: threading.Event

    def __post_init__(self) -> None:
        self._settings = NodeSettings.load()
        # The same folders each time, so that the stack's caches of a worktree stay warm.
        self._work = control.folder_of(self.profile) / "work"
        self._outputs, self._tree = self._work / "outputs", self._work / "tree"

    def run(self) -> Json:
        """The arguments of agency_finish."""
        shutil.rmtree(self._work, ignore_errors=True)
        try:
            # Read now, so that it holds for tasks that were sent before a restart or a change of mind.
            self._rules = policy.load(self.profile)
            if not self._rules.allow_remote_tasks:
                return {"outcome": "released", "result": "Remote tasks were turned off on the node."}
            self._trust = authorize(self._rules, self.task)
            self._outputs.mkdir(parents=True, exist_ok=True)
            return self._code() if self.task["coding"] else self._report(self._ask([]))
        except BackstayError as error:
            outcome = "rejected" if error.code == Code.PERMISSION_DENIED else "failed"
            return {"outcome": outcome, "result": error.message.replace("\0", "")}
        except OSError as error:
            return {"outcome": "failed", "result": f"The node hit a system error: {error.strerror}."}
        finally:
            shutil.rmtree(self._work, ignore_errors=True)

    def _ask(self, notes: list[str]) -> str:
        identity = {AGENT_VARIABLE: self.profile, TASK_VARIABLE: self.task["task_id"]}
        job = Job(
            self.profile,
            prompts.prompt_for(self.task, self._rules, self._trust, notes),
            self._tree if self.task["coding"] else self._outputs,
            self._trust == "full",
            self.client.transport.locator.environment() | identity,
            self._settings.node_task_seconds,
            self.stopped,
        )
        return runners.find(self._rules.runner)(job).replace("\0", "")

    def _code(self) -> Json:
        commit = self.task["commit"]
        repository = checkouts.repository_for(self.task["projects"], self._rules.repositories)
        with checkouts.worktree(repository, commit, self._tree):
            # Newest first: a patch holds those of the steps before it.
            patched = [each["task_id"] for each in reversed(self.task["earlier"]) if each["has_patch"]]
            answer = self._ask([self._build_on(task_id) for task_id in patched])
            if not (patch := checkouts.patch_since(self._tree, commit)):
                return self._report(f"{answer}\n\n(No file was changed.)")
            checkouts.lend_packages(repository, self._tree)
            try:
                check = api.CHECK_CHANGE.call(self.client.at(self._tree), {"baseline": commit})
            except BackstayError as error:
                check = {"verdict": "inconclusive", "reason": error.message}
            verdict = check["verdict"]
            if verdict != "failed" and check.get("tests") and (tested := self._test(commit)) != "passed":
                verdict = tested
        (self._outputs / PATCH_FILE).write_bytes(patch)
        (self._outputs / "check_change.json").write_text(json.dumps(check, indent=2), "utf-8")
        return self._report(answer) | {"verdict": verdict}

    def _test(self, commit: str) -> str:
        """A coding task has full trust, so its agent could have run them itself."""
        request: api.RunTestsRequest = {"baseline": commit, "budget_seconds": self._settings.node_test_seconds}
        try:
            reply = api.RUN_TESTS.call(self.client.at(self._tree), request)
        except BackstayError as error:
            reply = {"verdict": "inconclusive", "reason": error.message}
        # The hash is of no use to the sender, who cannot read what this node's user has stored.
        (self._outputs / "run_tests.json").write_text(json.dumps(reply | {"hash": ""}, indent=2), "utf-8")
        return reply["verdict"]

    def _build_on(self, task_id: str) -> str:
        reply = api.AGENCY_ARTIFACT.call(self.client, {"task_id": task_id, "name": PATCH_FILE, "full": True})
        if checkouts.apply(self._tree, returns.content_of(reply)):
            return f"The patch of {task_id} is applied in the worktree; `git status` shows it."
        return f"The patch of {task_id} did not apply: it is there already, or it conflicts."

    def _report(self, answer: str) -> Json:
        if len(answer) > _RESULT_CHARS:
            (self._outputs / RESULT_FILE).write_text(answer, "utf-8")
        kept = control.folder_of(self.profile) / "kept" / self.task["task_id"]
        artifacts, left = returns.collect(self._outputs, self._settings.node_artifact_bytes, kept)
        note = f"\n\n(Too large, too many or oddly named, so kept by the node: {', '.join(left)[:500]})" if left else ""
        outcome = "escalated" if answer.lstrip("*`# ").startswith(prompts.NEEDS_PERSON) else "done"
        return {"outcome": outcome, "result": answer[:_RESULT_CHARS] + note, "artifacts": artifacts}
