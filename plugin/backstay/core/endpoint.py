"""Finds the gateway and its token, and starts the embedded stack when there is no other."""

import json
import os
import socket
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..common.environment import home
from ..common.errors import BackstayError, Code
from ..common.files import decode, write_atomically
from ..common.settings import ClientSettings

if TYPE_CHECKING:
    import subprocess

_POLL_SECONDS = 0.05
# What `backstay serve` exits with when another stack holds this home.
_ALREADY_RUNNING = 3


class Endpoint(NamedTuple):
    url: str
    token: str


def _read(path: Path) -> str:
    try:
        return decode(path.read_bytes()).strip()
    except FileNotFoundError:
        return ""


def saved_connection(folder: Path) -> dict[str, str]:
    """What `backstay connect` recorded: `executable`, and `url` and `token` of a remote stack."""
    path = folder / "connection.json"
    try:
        return {key: str(value) for key, value in json.loads(_read(path) or "{}").items()}
    except (ValueError, AttributeError) as error:
        advice = "Delete it and run `backstay connect` again."
        raise BackstayError(Code.FAILED_PRECONDITION, f"{path} is damaged ({error}). {advice}") from None


def save_connection(connection: dict[str, str]) -> None:
    write_atomically(home() / "connection.json", json.dumps(connection, indent=2).encode())


class Locator:
    def __init__(self, url: str | None, token: str | None, settings: ClientSettings) -> None:
        self.home = home()
        self.settings = settings
        self._saved = saved_connection(self.home)
        self._url = (url or settings.url or self._saved.get("url", "")).rstrip("/")
        # A saved token or consent counts only for the stack that it was saved for.
        saved = self._saved if self._url == self._saved.get("url") else {}
        self._token = token or settings.token or saved.get("token", "")
        self.allows_http = settings.allow_http or bool(saved.get("allow_http"))

    @property
    def embedded(self) -> bool:
        return not self._url

    def never_start(self) -> None:
        self.settings = self.settings.but(autostart=False)

    def current(self) -> Endpoint | None:
        """The configured gateway, else the embedded one if it has announced itself."""
        if self._url and self._token:
            return Endpoint(self._url, self._token)
        local_url = _read(self.home / "stack.url")
        url = self._url or local_url
        is_local = url.replace("//localhost:", "//127.0.0.1:") == local_url
        return Endpoint(url, self._token or (_read(self.home / "token") if is_local else "")) if url else None

    def is_running(self) -> bool:
        """Whether the embedded stack takes connections."""
        return _is_listening(_read(self.home / "stack.url"))

    def executable(self) -> str | None:
        """The `backstay` command, which lives in its own environment when the plugin is a copy inside a host."""
        import shutil

        candidates = (self._saved.get("executable"), str(Path(sys.executable).with_name("backstay")), "backstay")
        return next((found for candidate in candidates if candidate and (found := shutil.which(candidate))), None)

    def environment(self) -> dict[str, str]:
        """For a child process that must reach the same stack, without the host's own Python settings."""
        ours = {"BACKSTAY_HOME": str(self.home), "BACKSTAY_URL": self._url, "BACKSTAY_TOKEN": self._token}
        inherited = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
        return inherited | {name: value for name, value in ours.items() if value}

    def start(self, deadline: float) -> Endpoint:
        """Start the embedded stack, or wait for the one that another client is starting."""
        executable = self.executable()
        if not self.settings.autostart or not executable:
            advice = "Start it with `backstay serve`, or set BACKSTAY_URL and BACKSTAY_TOKEN to use a remote one."
            raise BackstayError(Code.UNAVAILABLE, f"The Backstay stack is not running. {advice}")
        log = self.home / "stack.log"
        deadline = min(deadline, time.monotonic() + self.settings.start_timeout)
        process = self._launch(executable, log)
        while time.monotonic() < deadline and process.poll() in (None, _ALREADY_RUNNING):
            if self.is_running() and (endpoint := self.current()):
                return endpoint
            time.sleep(_POLL_SECONDS)
        last_words = _read(log).rpartition("\n")[2][:300]
        raise BackstayError(
            Code.UNAVAILABLE,
            f"The embedded stack has not started. Run `backstay serve` to see why, or read {log}: {last_words}",
        )

    def _launch(self, executable: str, log: Path) -> "subprocess.Popen[bytes]":
        import subprocess

        self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with log.open("ab") as output:
            return subprocess.Popen(
                [executable, "serve", "--background"],
                env=self.environment(),
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )


def _is_listening(url: str) -> bool:
    try:
        socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), timeout=1).close()
    except (OSError, ValueError):
        return False
    return True
