"""Starts and stops the node of a profile. A node runs for as long as it holds the lock on its profile's file."""

import contextlib
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from backstay import Client
from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code
from backstay.features.agency.profiles import AGENT_VARIABLE, TASK_VARIABLE, profile_home

from . import cards

_POLL_SECONDS = 0.02
_WAIT_SECONDS = 30
_LOG_BYTES = 5_000_000
# A Hermes that wakes a node must not pass on its own folder, session, or leave to skip approvals.
_NOT_INHERITED = ("HERMES_", "TERMINAL_", AGENT_VARIABLE, TASK_VARIABLE)


@dataclass(frozen=True)
class NodeState:
    profile: str
    running: bool
    pid: int | None
    log: str


def folder_of(profile: str) -> Path:
    profile_home(profile)  # It refuses a name that is no profile's.
    return home() / "agency" / profile


def _try_lock(file: BinaryIO, *, shared: bool) -> bool:
    if sys.platform == "win32":
        raise BackstayError(Code.FAILED_PRECONDITION, "A node needs Linux or macOS. Run it under WSL or in Docker.")
    import fcntl

    with contextlib.suppress(BlockingIOError):
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        return True
    return False


def take_lock(profile: str) -> BinaryIO:
    folder_of(profile).mkdir(parents=True, exist_ok=True, mode=0o700)
    file = (folder_of(profile) / "lock").open("a+b", buffering=0)
    # Whoever only looks at the lock holds it for a moment.
    while not _try_lock(file, shared=False):
        if state(profile).running:
            file.close()
            message = f"The node of {profile} is already running. `backstay agency stop {profile}` stops it."
            raise BackstayError(Code.CONFLICT, message)
    stop_request(profile).unlink(missing_ok=True)
    file.truncate(0)
    file.write(str(os.getpid()).encode())
    return file


def stop_request(profile: str) -> Path:
    """A file, not a signal: one process may serve several profiles."""
    return folder_of(profile) / "stop"


def state(profile: str) -> NodeState:
    log = str(folder_of(profile) / "node.log")
    with contextlib.suppress(FileNotFoundError), (folder_of(profile) / "lock").open("rb") as file:
        if not _try_lock(file, shared=True):
            return NodeState(profile, True, int(file.read() or 0) or None, log)
    return NodeState(profile, False, None, log)


def start(client: Client, profile: str) -> NodeState:
    """In the background. It outlives the caller."""
    cards.publish(client, profile)
    if (now := state(profile)).running:
        return now
    inherited = client.transport.locator.environment().items()
    environment = {name: value for name, value in inherited if not name.startswith(_NOT_INHERITED)}
    folder_of(profile).mkdir(parents=True, exist_ok=True, mode=0o700)
    log = Path(now.log)
    with log.open("wb" if log.exists() and log.stat().st_size > _LOG_BYTES else "ab") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "backstay_cli", "agency", "node", profile],
            env=environment | {"HERMES_HOME": str(profile_home(profile).absolute())},
            cwd=folder_of(profile),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    deadline = time.monotonic() + _WAIT_SECONDS
    while not state(profile).pid and process.poll() is None and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    if not (now := state(profile)).running:
        last_words = log.read_text("utf-8", "replace").strip().rpartition("\n")[2][:300]
        raise BackstayError(Code.UNAVAILABLE, f"The node of {profile} did not start; see {log}: {last_words}")
    return now


def stop(profile: str) -> NodeState:
    deadline = time.monotonic() + _WAIT_SECONDS
    while (now := state(profile)).running:
        if time.monotonic() > deadline:
            raise BackstayError(
                Code.DEADLINE_EXCEEDED, f"The node of {profile} has not stopped. End process {now.pid}."
            )
        stop_request(profile).touch()
        time.sleep(_POLL_SECONDS)
    return now
