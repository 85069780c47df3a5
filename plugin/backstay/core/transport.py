"""JSON over HTTP to the gateway, with kept-alive connections and a deadline on every request."""

import contextlib
import errno
import json
import os
import re
import threading
import time
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING
from urllib.parse import urlsplit

from ..common.catalog import Json
from ..common.connection import Connection
from ..common.errors import BackstayError, Code
from .endpoint import Endpoint, Locator

if TYPE_CHECKING:
    from .remote import RemoteConnection

    AnyConnection = Connection | RemoteConnection

_CONNECT_SECONDS = 10
# The gateway's own answer at the deadline says more than a socket timeout, so wait a little longer for it.
_GRACE_SECONDS = 0.5


class Transport:
    """Thread-safe. Every failure is a BackstayError: the gateway's own, `unavailable` or `deadline_exceeded`.

    A deadline is a moment of `time.monotonic`. `close` ends the connections that are kept for reuse.
    """

    def __init__(self, locator: Locator) -> None:
        self.locator = locator
        self._idle: dict[str, list[AnyConnection]] = {}
        self._lock = threading.Lock()

    def __del__(self) -> None:
        """Closing a client is optional, so one that is simply dropped must not leak its sockets."""
        self.close()

    def post(self, path: str, body: Json, deadline: float) -> Json:
        with self.exchange("POST", path, json.dumps(body).encode(), deadline) as pieces:
            text = b"".join(pieces)
        with contextlib.suppress(ValueError):
            if isinstance(reply := json.loads(text), dict):
                return reply
        raise _error_in(self.locator.current(), 200, b"")

    @contextlib.contextmanager
    def exchange(self, method: str, path: str, body: bytes | IO[bytes], deadline: float) -> Iterator[Iterator[bytes]]:
        """Yield the body of a successful response, in pieces."""
        endpoint, connection = self._connect(deadline)
        try:
            seconds = _remaining(deadline)
            headers = _headers(endpoint.token, seconds)
            status, pieces = connection.request(method, path, headers, body, seconds + _GRACE_SECONDS)
            refusal = None if status == 200 else _error_in(endpoint, status, b"".join(pieces))
            if not refusal:
                yield pieces
        except BaseException as error:
            connection.close()
            # An error of the caller's own, such as a full disk, is not the network's.
            if isinstance(error, OSError) and error.errno != errno.ENOSPC:
                raise _unreachable(endpoint, error) from None
            raise
        with self._lock:
            self._idle.setdefault(endpoint.url, []).append(connection)
        if refusal:
            raise refusal

    def close(self) -> None:
        with self._lock:
            for connections in self._idle.values():
                while connections:
                    connections.pop().close()

    def _connect(self, deadline: float) -> tuple[Endpoint, "AnyConnection"]:
        endpoint = self.locator.current() or self.locator.start(deadline)
        if is_exposed(endpoint.url) and not self.locator.allows_http:
            advice = "Use https://, an SSH tunnel or, on a network that you trust, BACKSTAY_ALLOW_HTTP=1."
            message = f"{endpoint.url} is plain HTTP to another machine, so your token and code were not sent. {advice}"
            raise BackstayError(Code.FAILED_PRECONDITION, message)
        try:
            try:
                return endpoint, self._reuse(endpoint.url) or _open(endpoint.url, deadline)
            except ConnectionRefusedError:
                if not self.locator.embedded:
                    raise
                endpoint = self.locator.start(deadline)
                return endpoint, _open(endpoint.url, deadline)
        except OSError as error:
            raise _unreachable(endpoint, error) from None

    def _reuse(self, url: str) -> "AnyConnection | None":
        with self._lock:
            idle = self._idle.get(url, [])
            while idle:
                connection = idle.pop()
                if connection.is_usable:
                    return connection
                connection.close()
        return None


def is_exposed(url: str) -> bool:
    """Whether what is sent there would leave this machine unencrypted."""
    try:
        parts = urlsplit(url)
        return parts.scheme == "http" and bool(parts.hostname) and not _is_this_machine(parts.hostname or "")
    except ValueError:  # It is refused when it is opened.
        return False


def _is_this_machine(host: str) -> bool:
    if host in ("localhost", "127.0.0.1"):
        return True
    import ipaddress

    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified


def _headers(token: str, seconds: float) -> dict[str, str]:
    if not token.isascii() or not token.isprintable():
        raise BackstayError(Code.UNAUTHENTICATED, "The token holds characters that no token has; copy it again.")
    headers = {"Content-Type": "application/json", "X-Backstay-Timeout": f"{seconds:.3f}"}
    return headers | ({"Authorization": f"Bearer {token}"} if token else {})


def _remaining(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise BackstayError(Code.DEADLINE_EXCEEDED, "The call ran out of time. Try again, or raise BACKSTAY_TIMEOUT.")
    return seconds


def _open(url: str, deadline: float) -> "AnyConnection":
    try:
        parts = urlsplit(url)
        is_url = parts.scheme in ("http", "https") and parts.port != 0 and not parts.username
        is_url = is_url and bool(re.fullmatch(r"[\w:%-]{1,63}(\.[\w:%-]{1,63})*\.?", parts.hostname or ""))
    except ValueError:
        is_url = False
    if not is_url:
        advice = "Set BACKSTAY_URL to one such as http://127.0.0.1:7433."
        raise BackstayError(Code.INVALID_ARGUMENT, f"{url!r} is not a gateway's URL. {advice}")
    seconds, is_local = min(_remaining(deadline), _CONNECT_SECONDS), _is_this_machine(parts.hostname or "")
    if is_local and parts.scheme == "http":
        return Connection(parts, seconds)
    from .remote import RemoteConnection

    return RemoteConnection(parts, seconds, is_local=is_local)


def _unreachable(endpoint: Endpoint, error: Exception) -> BackstayError:
    if isinstance(error, TimeoutError):
        message = f"The gateway at {endpoint.url} did not answer in time. Try again, or run `backstay doctor`."
        return BackstayError(Code.DEADLINE_EXCEEDED, message)
    is_from_shell = bool(os.environ.get("BACKSTAY_URL"))
    other = "correct BACKSTAY_URL" if is_from_shell else "name another with `backstay connect HOST --url`"
    return BackstayError(
        Code.UNAVAILABLE,
        f"Cannot reach the Backstay gateway at {endpoint.url} ({error}). Start it with `backstay serve` or "
        f"`docker compose up -d`, or {other}; `backstay doctor` checks the rest.",
    )


def _error_in(endpoint: Endpoint | None, status: int, text: bytes) -> BackstayError:
    try:
        return BackstayError.from_json(json.loads(text))
    except (ValueError, KeyError, TypeError):
        who, advice = endpoint.url if endpoint else "The gateway", "Check BACKSTAY_URL and any proxy in between."
        return BackstayError(Code.UNAVAILABLE, f"{who} answered {status}, but not as Backstay does. {advice}")
