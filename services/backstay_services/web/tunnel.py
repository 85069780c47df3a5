"""The browser's only way out: a SOCKS5 proxy that puts each connection, a subresource's too, to the guard."""

import base64
import contextlib
import selectors
import socket
import socketserver
import struct
import threading
from collections import deque
from urllib.parse import SplitResult, unquote, urlsplit

from backstay.common.errors import BackstayError, Code

from .guard import Guard
from .settings import WebSettings

_NO_AUTHENTICATION = b"\x05\x00"
_GRANTED, _REFUSED = (b"\x05%c\x00\x01" % code + bytes(6) for code in (0, 2))
_IPV4, _NAME, _IPV6 = 1, 3, 4
_CHUNK_BYTES = 65536


def parse_proxy(url: str) -> SplitResult:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if (
            parts.hostname
            and parts.port
            and (parts.scheme == "http" or (parts.scheme == "socks5" and not parts.username))
        ):
            return parts
    raise BackstayError(
        Code.INVALID_ARGUMENT, "`proxy` must be http://[user:password@]host:port or socks5://host:port."
    )


def _receive(connection: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := connection.recv(size - len(data))):
            raise ConnectionResetError
        data += more
    return data


def _receive_address(connection: socket.socket) -> tuple[int, str, int]:
    """Requests and replies have one form: a command or status, a host and a port."""
    _, code, _, kind = _receive(connection, 4)
    if kind == _NAME:
        host = _receive(connection, _receive(connection, 1)[0]).decode("latin-1")
    else:
        family, size = (socket.AF_INET, 4) if kind == _IPV4 else (socket.AF_INET6, 16)
        host = socket.inet_ntop(family, _receive(connection, size))
    return code, host, struct.unpack("!H", _receive(connection, 2))[0]


class Tunnel(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, guard: Guard, settings: WebSettings, proxy: SplitResult | None) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.url = f"socks5://127.0.0.1:{self.server_address[1]}"
        # The latest reasons why a connection was refused or cut, as the browser reports only that it failed.
        self.failures: deque[BackstayError] = deque(maxlen=8)
        self._guard, self._settings, self._proxy = guard, settings, proxy
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def finish_request(self, request: socket.socket | tuple[bytes, socket.socket], client_address: object) -> None:
        assert isinstance(request, socket.socket)
        with contextlib.suppress(OSError):
            request.settimeout(self._settings.web_timeout)
            _receive(request, _receive(request, 2)[1])
            request.sendall(_NO_AUTHENTICATION)
            _, host, port = _receive_address(request)
            try:
                remote = self._open(host, port)
            except BackstayError as error:
                self.failures.append(error)
                request.sendall(_REFUSED)
                return
            with remote:
                request.sendall(_GRANTED)
                self._relay(request, remote)

    def _open(self, host: str, port: int) -> socket.socket:
        proxy, timeout = self._proxy, self._settings.web_timeout
        if proxy is None:
            return self._guard.connect(host, port, timeout)
        # The caller's proxy is given the address that was checked, not a name that it could resolve otherwise.
        address = min(self._guard.resolve(host, port), key=lambda address: address.version)
        remote = self._guard.connect(proxy.hostname or "", proxy.port or 0, timeout)
        with contextlib.suppress(OSError):
            if proxy.scheme == "socks5":
                remote.sendall(b"\x05\x01\x00")
                _receive(remote, 2)
                remote.sendall(
                    bytes([5, 1, 0, _IPV4 if address.version == 4 else _IPV6])
                    + address.packed
                    + struct.pack("!H", port)
                )
                granted = _receive_address(remote)[0] == 0
            else:
                granted = _http_connect(remote, proxy, f"{address if address.version == 4 else f'[{address}]'}:{port}")
            if granted:
                return remote
        remote.close()
        raise BackstayError(Code.UNAVAILABLE, f"The proxy refused to connect to {host}:{port}.")

    def _relay(self, browser: socket.socket, remote: socket.socket) -> None:
        budget, other = self._settings.web_max_bytes, {browser: remote, remote: browser}
        with selectors.DefaultSelector() as selector:
            for connection in other:
                selector.register(connection, selectors.EVENT_READ, connection)
            while budget >= 0:
                for key, _ in selector.select():
                    if not (data := key.data.recv(_CHUNK_BYTES)):
                        return
                    other[key.data].sendall(data)
                    budget -= len(data)
        message = (
            f"The page sent more than {self._settings.web_max_bytes:,} bytes (BACKSTAY_WEB_MAX_BYTES), and was cut off."
        )
        self.failures.append(BackstayError(Code.TOO_LARGE, message))


def _http_connect(remote: socket.socket, proxy: SplitResult, target: str) -> bool:
    login = base64.b64encode(unquote(f"{proxy.username}:{proxy.password or ''}").encode()).decode()
    authorization = f"Proxy-Authorization: Basic {login}\r\n" if proxy.username else ""
    remote.sendall(f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{authorization}\r\n".encode())
    head = b""
    while not head.endswith(b"\r\n\r\n") and len(head) < _CHUNK_BYTES:
        head += _receive(remote, 1)
    return head.split()[1:2] == [b"200"]
