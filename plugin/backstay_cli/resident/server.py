"""Listens on the user's private socket until it has been idle for long, is told to end, or its code is replaced."""

import contextlib
import fcntl
import os
import socket
import threading
import time
from pathlib import Path

import backstay
from backstay.core import resident
from backstay.core.settings import ResidentSettings
from backstay.sync import fingerprints, watching

from . import inotify
from .ahead import Ahead
from .answers import Answers

# One for each set of variables. Past this, those that were used least recently are told to end.
_MOST_RESIDENTS = 4
_REQUEST_SECONDS = 10


def serve() -> None:
    address = Path(resident.address_of(resident.identity()))
    address.parent.mkdir(mode=0o700, exist_ok=True)
    if not resident.is_private(str(address.parent)):
        raise PermissionError(f"{address.parent} must be a folder that only you can open. Remove it")
    with address.with_suffix(".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        _Server(address).run()


def addresses() -> list[Path]:
    """Those that were used most recently come first."""
    found = {}
    for address in Path(resident.folder()).glob("*.sock"):
        with contextlib.suppress(OSError):
            found[address] = address.stat().st_mtime
    return sorted(found, key=found.__getitem__, reverse=True)


def end(address: Path) -> bool:
    """Whether there was a resident to end."""
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.settimeout(1)
            connection.connect(str(address))
            resident.send(connection, resident.END, "", b"")
            connection.recv(1)
        except ConnectionRefusedError:
            _clear(address)
            return False
        except OSError:
            return False
    return True


def _clear(address: Path) -> None:
    address.unlink(missing_ok=True)
    address.with_suffix(".lock").unlink(missing_ok=True)


class _Server:
    def __init__(self, address: Path) -> None:
        self._address, self._identity = address, resident.identity()
        self._settings = settings = ResidentSettings.load()
        watching.watch_with(lambda: inotify.new_watcher(settings.resident_max_folders))
        self._ahead = Ahead()
        self._answers = Answers(self._ahead)
        self._own_code = _OwnCode()
        self._listener = socket.socket(socket.AF_UNIX)
        self._is_ending = False

    def run(self) -> None:
        self._address.unlink(missing_ok=True)
        self._listener.bind(str(self._address))
        self._listener.listen()
        self._listener.settimeout(self._settings.resident_idle_seconds or None)
        threading.Thread(target=self._make_room, daemon=True).start()
        if self._settings.resident_ahead:
            threading.Thread(target=self._ahead.run, daemon=True).start()
        with contextlib.suppress(OSError), self._listener:
            while not self._is_ending:
                # No daemon: the process ends only when each has given its answer.
                threading.Thread(target=self._attend, args=(self._listener.accept()[0],)).start()
        self._end()

    def _make_room(self) -> None:
        for address in addresses()[_MOST_RESIDENTS:]:
            end(address)

    def _end(self) -> None:
        if not self._is_ending:
            self._is_ending = True
            # Only a connection wakes `accept` on every system.
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
                connection.connect(str(self._address))
            _clear(self._address)

    def _attend(self, connection: socket.socket) -> None:
        """Closing with no answer tells the caller to do the work itself, so a fault here costs only time."""
        with contextlib.suppress(Exception), connection:
            connection.settimeout(_REQUEST_SECONDS)
            kind, identity, body = resident.receive(connection)
            if kind == resident.END or self._own_code.has_changed():
                self._end()
            elif identity == self._identity:
                # This fails if the caller has given up waiting, and has done the work.
                resident.send(connection, resident.ACCEPTED, "", b"")
                with self._ahead.giving_way():
                    if (answer := self._answer(connection, kind, body)) is not None:
                        resident.send(connection, resident.ANSWER, "", answer)
                os.utime(self._address, (time.time(),) * 2)

    def _answer(self, connection: socket.socket, kind: str, body: bytes) -> bytes | None:
        if kind == resident.HOOK:
            return self._answers.hook(body)

        def report(step: bytes) -> None:
            with contextlib.suppress(OSError):
                resident.send(connection, resident.PROGRESS, "", step)

        return self._answers.call(body, report)


class _OwnCode:
    """After an upgrade the old resident must not answer, even if the version's number is the same."""

    def __init__(self) -> None:
        packages = (Path(backstay.__file__).parent, Path(__file__).parent)
        files = [str(file) for package in packages for file in package.rglob("*") if file.suffix in (".py", ".json")]
        self._stamps = {file: fingerprints.stamp_of(os.lstat(file)) for file in files}
        self._vigil, self._lock = watching.Vigil(), threading.Lock()

    def has_changed(self) -> bool:
        def is_as_it_was() -> bool:
            return all(fingerprints.is_current(file, stamp) for file, stamp in self._stamps.items())

        with self._lock:
            return not self._vigil.holds(self._stamps, self._stamps.keys, is_as_it_was)
