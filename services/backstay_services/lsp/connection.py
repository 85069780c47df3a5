"""JSON-RPC with one server process. No call here can outlast the deadline, whatever the process does."""

import contextlib
import functools
import itertools
import json
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import psutil

from backstay.common.errors import BackstayError, Code

from ..runtime import calls
from .protocol import Message

# The server's answer would be out of date, and it wants the request again.
_TRY_AGAIN = (-32800, -32801, -32802)
_TRIES = 20


class Refused(BackstayError):
    """The server answered with an error."""


class Connection:
    def __init__(
        self,
        name: str,
        command: list[str],
        folder: Path,
        environment: dict[str, str],
        handle: Callable[[str, Any], Any],
    ) -> None:
        """`handle` takes the server's notifications and requests, with `changed` held."""
        self.name = name
        self.changed = threading.Condition()
        self._handle = handle
        self._ids = itertools.count(1)
        self._replies: dict[int | str, Message] = {}
        self._outbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._ended = False
        self._last_words = ""
        try:
            pipe = subprocess.PIPE
            self.process = subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise BackstayError(Code.UNAVAILABLE, f"The {name} language server cannot be run: {error}.") from None
        process = self.process
        for work, stream in (
            (self._write, process.stdin),
            (self._read, process.stdout),
            (self._listen, process.stderr),
        ):
            threading.Thread(target=work, args=(stream,), daemon=True).start()

    @property
    def alive(self) -> bool:
        return not self._ended and self.process.poll() is None

    def notify(self, method: str, params: object) -> None:
        self._outbox.put({"method": method, "params": params})

    def request(self, method: str, params: object) -> Any:
        for _ in range(_TRIES):
            reply = self._ask(method, params)
            if "error" not in reply:
                return reply.get("result")
            if reply["error"].get("code") not in _TRY_AGAIN:
                break
        message = f"The {self.name} language server refused: {str(reply['error'].get('message'))[:600]}"
        raise Refused(Code.FAILED_PRECONDITION, message)

    def request_all(self, method: str, each: list[Any]) -> list[Any]:
        """All are sent before any answer is awaited, so that the server can work on several at once."""
        numbers = [next(self._ids) for _ in each]
        for number, params in zip(numbers, each, strict=True):
            self._outbox.put({"id": number, "method": method, "params": params})
        results = []
        for number, params in zip(numbers, each, strict=True):
            self.wait(functools.partial(self._replies.__contains__, number), f"answering {method}")
            reply = self._replies.pop(number)
            results.append(self.request(method, params) if "error" in reply else reply.get("result"))
        return results

    def wait(self, done: Callable[[], object], doing: str) -> None:
        with self.changed:
            self.changed.wait_for(lambda: self._ended or done(), calls.current().remaining())
            if done():
                return
        if self._ended:
            said = f" It said: {self._last_words}" if self._last_words else ""
            raise BackstayError(Code.UNAVAILABLE, f"The {self.name} language server crashed while {doing}.{said}")
        advice = "Try again, or raise BACKSTAY_LSP_TIMEOUT on the stack."
        raise BackstayError(Code.DEADLINE_EXCEEDED, f"The {self.name} language server timed out {doing}. {advice}")

    def processes(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            if self.process.poll() is None:
                process = psutil.Process(self.process.pid)
                return [process, *process.children(recursive=True)]
        return []

    def close(self) -> None:
        """Servers hold nothing worth saving, so they are not asked."""
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._outbox.put(None)
        self.process.wait()

    def _ask(self, method: str, params: object) -> Message:
        number = next(self._ids)
        self._outbox.put({"id": number, "method": method, "params": params})
        self.wait(lambda: number in self._replies, "starting" if method == "initialize" else f"answering {method}")
        return self._replies.pop(number)

    def _write(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while message := self._outbox.get():
                body = json.dumps({"jsonrpc": "2.0", **message}).encode()
                stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
                stream.flush()

    def _read(self, stream: IO[bytes]) -> None:
        try:
            length = 0
            # Anything that is not the protocol ends the connection, which callers see as a crash.
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError), stream:
                for line in stream:
                    if line.lower().startswith(b"content-length:"):
                        length = int(line.partition(b":")[2])
                    elif length and not line.strip():
                        self._receive(json.loads(stream.read(length)))
                        length = 0
        finally:
            with self.changed:
                self._ended = True
                self.changed.notify_all()

    def _receive(self, message: Message) -> None:
        with self.changed:
            if "method" in message:
                result = self._handle(message["method"], message.get("params") or {})
                if "id" in message:
                    self._outbox.put({"id": message["id"], "result": result})
            else:
                self._replies[message["id"]] = message
            self.changed.notify_all()

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                self._last_words = line.decode(errors="replace").strip()[:200] or self._last_words
