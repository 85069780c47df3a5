"""Starts and stops the node of a profile. A node runs for as long as it holds the lock on its profile's file."""

import contextlib
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code
from backstay.core.caller import Caller
from backstay.features.agency.profiles import AGENT_VARIABLE, TASK_VARIABLE, profile_home

from ....files.locks import locked, try_lock
from . import cards

if TYPE_CHECKING:
    from filelock import BaseFileLock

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


def _turn_to_look(profile: str) -> contextlib.AbstractContextManager[None]:
    """Whoever looks at a node's lock holds it for a moment, and must not be taken for a node."""
    return locked(folder_of(profile) / "look.lock")


def take_lock(profile: str) -> "BaseFileLock":
    if sys.platform == "win32":
        raise BackstayError(Code.FAILED_PRECONDITION, "A node needs Linux or macOS. Run it under WSL or in Docker.")
    folder_of(profile).mkdir(parents=True, exist_ok=True, mode=0o700)
    with _turn_to_look(profile):
        if not (lock := try_lock(file := folder_of(profile) / "lock")):
            message = f"The node of {profile} is already running. `backstay agency stop {profile}` stops it."
            raise BackstayError(Code.CONFLICT, message)
        stop_request(profile).unlink(missing_ok=True)
        file.write_bytes(str(os.getpid()).encode())
    return lock


def stop_request(profile: str) -> Path:
    """A file, not a signal: one process may serve several profiles."""
    return folder_of(profile) / "stop"


def state(profile: str) -> NodeState:
    log = str(folder_of(profile) / "node.log")
    if (file := folder_of(profile) / "lock").exists():
        with _turn_to_look(profile):
            if not (lock := try_lock(file)):
                return NodeState(profile, True, int(file.read_bytes() or 0) or None, log)
            lock.release()
    return NodeState(profile, False, None, log)


def start(client: Caller, profile: str) -> NodeState:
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
