"""The embedded stack: the gateway and each service as a child process, restarted when it dies."""

import contextlib
import fcntl
import logging
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from backstay.common.connection import Connection
from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code
from backstay.common.files import write_atomically
from backstay_services.runtime import lifeline
from backstay_services.runtime.settings import METRICS_KEY, ensure_service_key, service_names

log = logging.getLogger(__name__)
_TICK_SECONDS = 0.1
_STOP_SECONDS = 5
_LONGEST_BACKOFF_SECONDS = 30
# Enough to reach that. A child that fails all day would otherwise overflow a float.
_MOST_DOUBLINGS = 10
# A child that lived this long was healthy, so it is restarted at once.
_HEALTHY_SECONDS = 5
# Past this, the stack is announced even though a service is down, as that fails only its own tools.
_READY_SECONDS = 30
_LOG_BYTES = 10_000_000


@dataclass
class Child:
    module: str
    environment: dict[str, str]
    descriptors: tuple[int, ...]
    process: subprocess.Popen[bytes] | None = None
    failures: int = 0
    started: float = 0.0
    not_before: float = 0.0

    def tend(self) -> None:
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            log.warning("restarting", extra={"fields": {"child": self.module, "exit": self.process.returncode}})
            self.kill()
            self.failures = self.failures + 1 if now - self.started < _HEALTHY_SECONDS else 0
            self.not_before = now + min(0.1 * 2 ** min(self.failures, _MOST_DOUBLINGS), _LONGEST_BACKOFF_SECONDS)
        if self.process is None and now >= self.not_before:
            self.started = now
            self.process = subprocess.Popen(
                [sys.executable, "-m", self.module],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                pass_fds=self.descriptors,
                start_new_session=True,
            )

    def kill(self) -> None:
        """End the child with all that it started, such as language servers and workers."""
        if self.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


def run(port: int, *, any_port: bool, on_ready: Callable[[str], None]) -> None:
    """Serve until SIGINT or SIGTERM. With `any_port`, a port that is taken is replaced by a free one."""
    home().mkdir(parents=True, exist_ok=True, mode=0o700)
    announcement = home() / "stack.url"
    with contextlib.ExitStack() as cleanup:
        _claim_home(cleanup)
        announcement.unlink(missing_ok=True)
        cleanup.callback(announcement.unlink, missing_ok=True)
        listener = cleanup.enter_context(_listen(port, any_port))
        port = listener.getsockname()[1]
        children = _children(listener, _socket_folder(cleanup))
        cleanup.callback(_stop, children)

        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stopping.set())

        def announce() -> None:
            give_up = time.monotonic() + _READY_SECONDS
            while not _is_ready(port) and time.monotonic() < give_up:
                time.sleep(_TICK_SECONDS)
            if not stopping.is_set():
                write_atomically(announcement, f"http://127.0.0.1:{port}\n".encode())
                on_ready(f"http://127.0.0.1:{port}")

        threading.Thread(target=announce, daemon=True).start()
        while not stopping.is_set():
            for child in children:
                child.tend()
            _rotate(home() / "stack.log")
            time.sleep(_TICK_SECONDS)


@contextlib.contextmanager
def kept_stopped() -> Iterator[None]:
    """Refuse if this home's stack runs, and keep it from starting meanwhile."""
    with contextlib.ExitStack() as cleanup:
        _claim_home(cleanup)
        yield


def stop() -> bool:
    """End this home's stack and wait until it has gone; tell whether there was one."""
    with contextlib.suppress(FileNotFoundError), (home() / "stack.lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            os.kill(int(lock.read()), signal.SIGTERM)
            fcntl.flock(lock, fcntl.LOCK_SH)
            return True
    return False


def _rotate(log_file: Path) -> None:
    """The log of a stack that a client started. It is emptied in place, as every child holds it open."""
    with contextlib.suppress(OSError):
        if log_file.stat().st_size > _LOG_BYTES:
            shutil.copyfile(log_file, log_file.with_suffix(".log.1"))
            os.truncate(log_file, 0)


def _claim_home(cleanup: contextlib.ExitStack) -> None:
    """Not filelock's job, whose files are mere markers: this one also holds the process id that `stop` signals."""
    lock = cleanup.enter_context((home() / "stack.lock").open("a"))
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        advice = "Use it, end it with `backstay stop`, or set another BACKSTAY_HOME."
        raise BackstayError(Code.CONFLICT, f"A stack is already running for {home()}. {advice}") from None
    lock.truncate(0)
    print(os.getpid(), file=lock, flush=True)


def _listen(port: int, any_port: bool) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port), backlog=1024)
    except (OSError, OverflowError) as error:
        if any_port:
            return _listen(0, any_port=False)
        message = f"Cannot listen on port {port} ({error}). Choose another with --port."
        raise BackstayError(Code.FAILED_PRECONDITION, message) from None


def _socket_folder(cleanup: contextlib.ExitStack) -> Path:
    folder = home() / "run"
    # A socket's whole path must fit in about 100 bytes, and gRPC reads it as part of a URL.
    if not re.fullmatch(r"[\w./-]{1,80}", str(folder), re.ASCII):
        folder = Path(tempfile.mkdtemp(prefix="backstay-", dir="/tmp"))
    folder.mkdir(exist_ok=True, mode=0o700)
    cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _children(listener: socket.socket, sockets: Path) -> list[Child]:
    # The writing end stays open, and unused, for as long as this process lives.
    watched, _ = os.pipe()
    address = f"unix:{sockets}/{{service}}"
    shared = os.environ | {
        lifeline.VARIABLE: str(watched),
        "BACKSTAY_HOME": str(home()),
        "BACKSTAY_SERVICE_ADDRESS": address,
        # Keeps the current folder, which may be anyone's project, off the import path of every descendant.
        "PYTHONSAFEPATH": "1",
        "GRPC_ENABLE_FORK_SUPPORT": "0",
        "GRPC_VERBOSITY": "ERROR",
    }
    gateway = shared | {"BACKSTAY_SOCKET": str(listener.fileno())}
    children = [Child("backstay_gateway", gateway, (watched, listener.fileno()))]
    shared.pop("BACKSTAY_TOKEN", None)
    ensure_service_key(METRICS_KEY)
    for service in service_names():
        ensure_service_key(service)
        own = {"BACKSTAY_LISTEN": address.replace("{service}", service)}
        children.append(Child(f"backstay_services.{service}", shared | own, (watched,)))
    return children


def _is_ready(port: int) -> bool:
    try:
        with contextlib.closing(Connection(urlsplit(f"http://127.0.0.1:{port}"), 5)) as connection:
            return connection.request("GET", "/readyz", {}, b"", 5)[0] == 200
    except OSError:
        return False


def _stop(children: list[Child]) -> None:
    running = [child.process for child in children if child.process]
    for process in running:
        process.terminate()
    deadline = time.monotonic() + _STOP_SECONDS
    for process in running:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
    for child in children:
        child.kill()
