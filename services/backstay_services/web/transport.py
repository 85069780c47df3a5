"""The transport under every download: it dials only what the guard allows, and bounds the time and the bytes."""

import contextlib
import socket
import ssl
import threading
from collections.abc import Iterator
from typing import Any

import httpx2

from backstay.common.errors import BackstayError, Code

from ..runtime import calls
from .guard import Address, Guard, parse_url

_DEFAULT_PORTS = {"http": 80, "https": 443}
_LEAST_SECONDS = 0.01


def too_large(limit: int) -> BackstayError:
    advice = "Find a smaller one, or raise BACKSTAY_WEB_MAX_BYTES on the stack."
    return BackstayError(Code.TOO_LARGE, f"The page is larger than {limit:,} bytes. {advice}")


class GuardedTransport(httpx2.BaseTransport):
    def __init__(self, guard: Guard, trust: ssl.SSLContext, max_bytes: int) -> None:
        self._guard = guard
        self._max_bytes = max_bytes
        # Connections are to addresses, so one that was kept could serve a name that its certificate does not cover.
        self._http = httpx2.HTTPTransport(trust, trust_env=False, limits=httpx2.Limits(max_keepalive_connections=0))
        self._cleanup = contextlib.ExitStack()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        parse_url(str(request.url))
        host, port = request.url.raw_host.decode(), request.url.port or _DEFAULT_PORTS[request.url.scheme]
        addresses = self._guard.resolve(host, port)
        for address in addresses:
            try:
                response = self._http.handle_request(self._pinned(request, address, len(addresses)))
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                reason = str(error)[:200]
            else:
                assert isinstance(response.stream, httpx2.SyncByteStream)
                response.stream = _Bounded(response.stream, self._max_bytes)
                return response
        raise BackstayError(Code.UNAVAILABLE, f"Cannot connect to {host}:{port}: {reason}.")

    def close(self) -> None:
        self._cleanup.close()
        self._http.close()

    def _pinned(self, request: httpx2.Request, address: Address, choices: int) -> httpx2.Request:
        """To the very address that was checked. The header `Host` and the certificate still go by the name."""
        seconds = max(calls.current().remaining(), _LEAST_SECONDS)
        extensions = {
            "sni_hostname": request.url.raw_host.decode(),
            "timeout": httpx2.Timeout(seconds, connect=seconds / choices).as_dict(),
            "trace": self._cut_off_at_deadline,
        }
        url = request.url.copy_with(host=str(address))
        return httpx2.Request(request.method, url, headers=request.headers, extensions=extensions)

    def _cut_off_at_deadline(self, event: str, details: dict[str, Any]) -> None:
        """A timeout starts again with each byte, so a page that drips is cut off from outside."""
        if event == "connection.connect_tcp.complete":
            # The last connection is done with, and its copy would keep it open.
            self._cleanup.close()
            handle = self._cleanup.enter_context(details["return_value"].get_extra_info("socket").dup())
            alarm = threading.Timer(calls.current().remaining(), _cut_off, [handle])
            alarm.start()
            self._cleanup.callback(alarm.cancel)


def _cut_off(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class _Bounded(httpx2.SyncByteStream):
    """Counts the bytes as they arrive, as packed ones may unpack into nothing."""

    def __init__(self, stream: httpx2.SyncByteStream, limit: int) -> None:
        self._stream, self._limit = stream, limit

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for piece in self._stream:
            size += len(piece)
            if size > self._limit:
                raise too_large(self._limit)
            yield piece

    def close(self) -> None:
        self._stream.close()
