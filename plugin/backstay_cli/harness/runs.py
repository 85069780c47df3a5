"""Starts driver.py for a task, and makes sense of how it ended."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

from backstay import BackstayError
from backstay.common import api
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.files import write_atomically
from backstay.common.redaction import redact
from backstay.sync.project import folder_at

from . import installation
from .journal import Journal

_DEFAULT_MODEL = "deepseek-v4-flash"
_LONGEST_TASK = 1_000_000
_GRACE_SECONDS = 5
_SET_KEY = "Set DEEPSEEK_API_KEY to a valid key where the host starts."
_FAULTS = {
    "MISSING_CREDENTIAL": (Code.FAILED_PRECONDITION, _SET_KEY),
    "AUTH": (Code.FAILED_PRECONDITION, _SET_KEY),
    "QUOTA": (Code.FAILED_PRECONDITION, "Add credit to the DeepSeek account; trying again will not help."),
    "RATE_LIMIT": (Code.RATE_LIMITED, "Try again later."),
}


def dsh_home(cwd: Path, given: str = "") -> Path:
    return folder_at(cwd, given or os.environ.get("DSH_HOME") or "~/.dsh")


def setting(name: str) -> str:
    return os.environ.get(f"DSH_{name}") or os.environ.get(f"DEEPSEEK_{name}", "")


def model() -> str:
    return setting("MODEL") or _DEFAULT_MODEL


@dataclass(frozen=True)
class Launch:
    folder: Path
    command: list[str]
    # To add to the environment.
    variables: dict[str, str]


def prepare(task: str, cwd: Path, home: Path, retries: int) -> Launch:
    if not task.strip() or len(task) > _LONGEST_TASK:
        raise BackstayError(Code.INVALID_ARGUMENT, f"`task` must say what to do, in 1 to {_LONGEST_TASK:,} characters.")
    if not cwd.is_dir():
        raise BackstayError(Code.NOT_FOUND, f"{cwd} is not a folder; correct `cwd`.")
    python = installation.require().python
    folder = Journal(home).folder / f"session-{uuid.uuid4().hex}"
    request = {"task": task, "cwd": str(cwd), "model": model(), "retries": retries, "time": time.time()}
    try:
        write_atomically(folder / "request.json", json.dumps(request).encode())
    except OSError as error:
        raise BackstayError(
            Code.FAILED_PRECONDITION, f"Cannot write in {home}: {error.strerror}. Correct `dsh_home`."
        ) from None
    variables = {f"DEEPSEEK_{name}": value for name in ("API_KEY", "BASE_URL") if (value := setting(name))}
    command = [python, "-I", str(Path(__file__).with_name("driver.py")), str(folder)]
    return Launch(folder, command, variables | {"DSH_HOME": str(home)})


def run(launch: Launch, seconds: int) -> api.DshAnswer:
    session_id, complaints = launch.folder.name, launch.folder / "stderr.log"
    environment = {name: value for name, value in os.environ.items() if name != "BACKSTAY_TOKEN"} | launch.variables
    with complaints.open("wb") as stderr:
        nothing = subprocess.DEVNULL
        process = subprocess.Popen(
            launch.command, env=environment, stdin=nothing, stdout=nothing, stderr=stderr, start_new_session=True
        )
    where = f"dsh_session_events shows what {session_id} did; files that it changed stay changed."
    details = {"session_id": session_id}
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        message = f"The run was stopped after {seconds} s; raise `timeout` or split the task. {where}"
        raise BackstayError(Code.DEADLINE_EXCEEDED, message, details) from None
    finally:
        _end(process)
    if not (result := json.loads(read(launch.folder / "result.json") or "{}")):
        cause = redact(read(complaints).strip())[-500:]
        raise BackstayError(
            Code.UNAVAILABLE, f"The harness stopped; dsh_bootstrap with `force` repairs it. {cause}", details
        )
    if error := result.pop("error"):
        code, advice = _FAULTS.get(error.get("code"), (Code.UNAVAILABLE, f"Check the provider and DSH_MODEL. {where}"))
        message = f"The model failed: {redact(str(error.get('message')))[:400].rstrip('.')}. {advice}"
        raise BackstayError(code, message, details | {"attempts": result["attempts"]})
    return {
        "session_id": session_id,
        "status": result["status"],
        "attempts": result["attempts"],
        "text": result["text"],
    }


def _end(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is not None:
        return
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE_SECONDS)
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
