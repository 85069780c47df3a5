"""JSON over HTTP to the gateway, with kept-alive connections and a deadline on every request."""

import http.client
import json
import select
import threading
import time
from urllib.parse import urlsplit

from .common.catalog import Json
from .common.errors import BackstayError, Code
from .endpoint import Endpoint, Locator

# The gateway's own answer at the deadline says more than a socket timeout, so wait a little longer for it.
_GRACE_SECONDS = 0.5


class Transport:
    def __init__(self, locator: Locator) -> None:
        self.locator = locator
        self._idle: dict[str, list[http.client.HTTPConnection]] = {}
        self._lock = threading.Lock()

    def post(self, path: str, body: Json, deadline: float) -> Json:
        payload = json.dumps(body).encode()
        endpoint, connection = self._connect(deadline)
        if not endpoint.token.isascii() or not endpoint.token.isprintable():
            raise BackstayError(Code.UNAUTHENTICATED, "The token holds characters that no token has; copy it again.")
        seconds = _remaining(deadline)
        headers = {"Content-Type": "application/json", "X-Backstay-Timeout": f"{seconds:.3f}"}
        if endpoint.token:
            headers["Authorization"] = f"Bearer {endpoint.token}"
        try:
            connection.sock.settimeout(seconds + _GRACE_SECONDS)
            connection.request("POST", urlsplit(endpoint.url).path + path, payload, headers)
            response = connection.getresponse()
            text = response.read()
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            raise _unreachable(endpoint, error) from None
        with self._lock:
            self._idle.setdefault(endpoint.url, []).append(connection)
        return _parse(endpoint, response.status, text)

    def close(self) -> None:
        with self._lock:
            for connections in self._idle.values():
                while connections:
                    connections.pop().close()

    def _connect(self, deadline: float) -> tuple[Endpoint, http.client.HTTPConnection]:
        endpoint = self.locator.current() or self.locator.start(deadline)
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

    def _reuse(self, url: str) -> http.client.HTTPConnection | None:
        with self._lock:
            idle = self._idle.get(url, [])
            while idle:
                connection = idle.pop()
                if connection.sock and not _closed_by_peer(connection):
                    return connection
                connection.close()
        return None


def _closed_by_peer(connection: http.client.HTTPConnection) -> bool:
    """Checked before sending, as a request that was sent cannot safely be sent again."""
    try:
        return bool(select.select([connection.sock], [], [], 0)[0])
    except ValueError:  # The descriptor is past what select() can watch.
        return True


def _remaining(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise BackstayError(Code.DEADLINE_EXCEEDED, "The call ran out of time. Try again, or raise BACKSTAY_TIMEOUT.")
    return seconds


def _open(url: str, deadline: float) -> http.client.HTTPConnection:
    kinds: dict[str, type[http.client.HTTPConnection]] = {
        "http": http.client.HTTPConnection,
        "https": http.client.HTTPSConnection,
    }
    try:
        parts = urlsplit(url)
        connection = kinds[parts.scheme](parts.netloc, timeout=min(_remaining(deadline), 10))
    except (KeyError, ValueError, http.client.InvalidURL):
        advice = "Set BACKSTAY_URL to one such as http://127.0.0.1:7433."
        raise BackstayError(Code.INVALID_ARGUMENT, f"{url!r} is not a gateway's URL. {advice}") from None
    connection.connect()
    return connection


def _unreachable(endpoint: Endpoint, error: Exception) -> BackstayError:
    if isinstance(error, TimeoutError):
        message = f"The gateway at {endpoint.url} did not answer in time. Try again, or run `backstay doctor`."
        return BackstayError(Code.DEADLINE_EXCEEDED, message)
    return BackstayError(
        Code.UNAVAILABLE,
        f"Cannot reach the Backstay gateway at {endpoint.url} ({error}). Start it with `backstay serve` or "
        "`docker compose up -d`, or correct BACKSTAY_URL; `backstay doctor` checks the rest.",
    )


def _parse(endpoint: Endpoint, status: int, text: bytes) -> Json:
    try:
        body = json.loads(text)
        if status == 200 and isinstance(body, dict):
            return body
        error = BackstayError.from_json(body)
    except (ValueError, KeyError, TypeError):
        advice = "Check BACKSTAY_URL and any proxy in between."
        error = BackstayError(Code.UNAVAILABLE, f"{endpoint.url} answered {status}, but not as Backstay does. {advice}")
    raise error
