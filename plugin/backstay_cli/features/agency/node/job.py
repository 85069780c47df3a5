"""One attempt at a task, as a runner sees it."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from backstay.common.disk import read
from backstay.common.errors import BackstayError, Code
from backstay.common.files import text_of
from backstay.common.redaction import redact
from backstay.core.process import GROUP_IS_GONE
from backstay.features.agency.profiles import profile_home

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 5
_LAST_WORDS = 600
# Only the node holds the other end of standard input. However the node ends, the pipe closes and the group dies.
_TETHER = 'exec 3<&0 </dev/null; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-'


@dataclass(frozen=True)
class Job:
    profile: str
    prompt: str
    folder: Path
    # Whether the sender may have more than the safe tools.
    full: bool
    environment: Mapping[str, str] = field(default_factory=lambda: os.environ)
    seconds: float = 1800
    stopped: threading.Event = field(default_factory=threading.Event)

    def require_full_trust(self, host: str) -> None:
        """For a host that reads files even in its most careful mode, and so cannot keep to the safe tools."""
        if not self.full:
            advice = "The node's owner can grant that with `backstay agency allow USER --full`."
            raise BackstayError(Code.PERMISSION_DENIED, f"{host} runs only fully trusted tasks. {advice}")

    def in_persona(self) -> str:
        """The prompt, for a host that does not read the profile by itself."""
        return f"{read(profile_home(self.profile) / 'SOUL.md')}\n\n{self.prompt}".strip()

    def execute(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> str:
        """Run a program in the job's folder until it ends, runs out of time or is stopped. Return what it printed."""
        environment = {**self.environment, **(environment or {})}
        if not shutil.which(command[0], path=environment.get("PATH")):
            raise BackstayError(
                Code.FAILED_PRECONDITION, f"`{command[0]}` is not on the node's PATH. Install it there."
            )
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            with subprocess.Popen(
                ["sh", "-c", _TETHER, "sh", *command],
                cwd=self.folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            ) as process:
                self._wait(process)
            output.seek(0)
            errors.seek(0)
            answer, complaint = text_of(output.read()), text_of(errors.read())
        if process.returncode:
            last_words = redact(f"{answer}\n{complaint}".strip()[-10 * _LAST_WORDS :])[-_LAST_WORDS:]
            raise BackstayError(Code.UNAVAILABLE, f"{command[0]} exited with {process.returncode}: {last_words}")
        return answer.strip()

    def _wait(self, process: "subprocess.Popen[bytes]") -> None:
        deadline = time.monotonic() + self.seconds
        while process.poll() is None:
            if self.stopped.wait(_POLL_SECONDS) or time.monotonic() > deadline:
                # An agent that is asked to stop also stops the commands that it runs in groups of their own.
                with contextlib.suppress(*GROUP_IS_GONE, subprocess.TimeoutExpired):
                    os.killpg(process.pid, signal.SIGTERM)
                    process.wait(_GRACE_SECONDS)
                message = f"It was stopped, or took over {self.seconds:g} s (BACKSTAY_NODE_TASK_SECONDS on the node)."
                raise BackstayError(Code.DEADLINE_EXCEEDED, message)
