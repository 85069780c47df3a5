"""As much of HTTP/1.1 as it takes to call a gateway on this machine. Any other is called through http.client.

Each hook is a new process, in which importing http.client, with `email` and `ssl`, takes longer than the call.
"""

import select
import socket
from collections.abc import Iterator, Mapping
from typing import IO, Any
from urllib.parse import SplitResult, quote

_PIECE_BYTES = 2**16
_MOST_HEADERS = 200


class Connection:
    """Whatever goes wrong with it is an OSError."""

    def __init__(self, url: SplitResult, seconds: float) -> None:
        self._url = url
        # As bytes, the name needs no codec, which is slow to import.
        address: Any = ((url.hostname or "").encode(), url.port or 80)
        self._socket = socket.create_connection(address, seconds)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._incoming = self._socket.makefile("rb")
        self._is_spent = False

    @property
    def is_usable(self) -> bool:
        """Asked before sending, as a request that was sent cannot safely be sent again."""
        try:
            return not (self._is_spent or select.select([self._socket], [], [], 0)[0])
        except ValueError:  # The descriptor is past what select() can watch.
            return False

    def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | IO[bytes], seconds: float
    ) -> tuple[int, Iterator[bytes]]:
        """Return the status, and the body in pieces. The connection is usable again once all of those are read."""
        self._is_spent = True
        self._socket.settimeout(seconds)
        target = quote(self._url.path, safe="/%") + path
        head = f"{method} {target} HTTP/1.1\r\nHost: {self._url.netloc}\r\n"
        head += "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        if isinstance(body, bytes):
            self._socket.sendall(b"%bContent-Length: %d\r\n\r\n%b" % (head.encode(), len(body), body))
        else:
            self._socket.sendall(b"%bTransfer-Encoding: chunked\r\n\r\n" % head.encode())
            while piece := body.read(_PIECE_BYTES):
                self._socket.sendall(b"%x\r\n%b\r\n" % (len(piece), piece))
            self._socket.sendall(b"0\r\n\r\n")
        status, fields = 100, {}
        while status < 200:
            version, _, rest = self._line().partition(b" ")
            status, fields = _number(rest[:3] if version.startswith(b"HTTP/1.") else b"", 10), self._fields()
        closes = version == b"HTTP/1.0" or b"close" in fields.get(b"connection", b"")
        return status, self._body(fields, closes)

    def close(self) -> None:
        self._incoming.close()
        self._socket.close()

    def _line(self) -> bytes:
        if not (line := self._incoming.readline(_PIECE_BYTES)):
            raise ConnectionResetError("it closed the connection")
        return line.strip()

    def _fields(self) -> dict[bytes, bytes]:
        lines = zip(range(_MOST_HEADERS), iter(self._line, b""), strict=False)
        return {name: value.strip() for _, line in lines for name, _, value in [line.lower().partition(b":")]}

    def _body(self, fields: Mapping[bytes, bytes], closes: bool) -> Iterator[bytes]:
        if b"chunked" in fields.get(b"transfer-encoding", b""):
            while size := _number(self._line().partition(b";")[0], 16):
                yield from self._exactly(size)
                self._line()
            self._fields()
        elif b"content-length" in fields:
            yield from self._exactly(_number(fields[b"content-length"], 10))
        else:
            closes = True
            yield from iter(lambda: self._incoming.read(_PIECE_BYTES), b"")
        self._is_spent = closes

    def _exactly(self, size: int) -> Iterator[bytes]:
        while size:
            if not (piece := self._incoming.read(min(size, _PIECE_BYTES))):
                raise ConnectionResetError("its answer was cut short")
            size -= len(piece)
            yield piece


def _number(text: bytes, base: int) -> int:
    try:
        return abs(int(text, base))
    except ValueError:
        raise ConnectionError("it does not speak HTTP") from None
