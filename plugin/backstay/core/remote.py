"""A connection to a gateway on another machine, or over TLS. It goes through the proxy that the environment names."""

import base64
import contextlib
import http.client
import select
import ssl
import urllib.request
from collections.abc import Iterator, Mapping
from typing import IO
from urllib.parse import SplitResult, quote, unquote, urlsplit

_PIECE_BYTES = 2**16


class RemoteConnection:
    """Whatever goes wrong with it is an OSError."""

    def __init__(self, url: SplitResult, seconds: float, *, is_local: bool) -> None:
        proxy = None if is_local else _proxy_for(url)
        host = (url.hostname or "").encode("idna").decode()
        port = url.port or (443 if url.scheme == "https" else 80)
        address = (proxy.hostname or "", proxy.port or 80) if proxy else (host, port)
        self._prefix, self._own_headers = quote(url.path, safe="/%"), {}
        self._http: http.client.HTTPConnection
        if url.scheme == "https":
            self._http = http.client.HTTPSConnection(*address, timeout=seconds, context=ssl.create_default_context())
            if proxy:
                self._http.set_tunnel(host, port, _credentials(proxy))
        else:
            self._http = http.client.HTTPConnection(*address, timeout=seconds)
            if proxy:
                authority = url.netloc if url.netloc.isascii() else f"{host}:{port}"
                self._prefix, self._own_headers = f"http://{authority}{self._prefix}", _credentials(proxy)
        self._is_spent = False
        try:
            with _as_os_error():
                self._http.connect()
        except OSError as error:
            self._http.close()
            if proxy and not isinstance(error, TimeoutError | ssl.SSLError):
                raise ConnectionError(f"through the proxy {proxy.hostname}, which NO_PROXY avoids: {error}") from None
            raise

    @property
    def is_usable(self) -> bool:
        """Asked before sending, as a request that was sent cannot safely be sent again."""
        try:
            return not (self._is_spent or self._http.sock is None or select.select([self._http.sock], [], [], 0)[0])
        except ValueError:  # The descriptor is past what select() can watch.
            return False

    def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | IO[bytes], seconds: float
    ) -> tuple[int, Iterator[bytes]]:
        """Return the status, and the body in pieces. The connection is usable again once all of those are read."""
        self._is_spent = True
        self._http.sock.settimeout(seconds)
        with _as_os_error():
            self._http.request(method, self._prefix + path, body, {**headers, **self._own_headers})
            response = self._http.getresponse()
        return response.status, self._body(response)

    def close(self) -> None:
        self._http.close()

    def _body(self, response: http.client.HTTPResponse) -> Iterator[bytes]:
        with response, _as_os_error():
            while piece := response.read(_PIECE_BYTES):
                yield piece
            # Read in pieces, a body that ends early raises nothing.
            if response.length:
                raise ConnectionResetError("its answer was cut short")
        self._is_spent = False


def _proxy_for(url: SplitResult) -> SplitResult | None:
    named = urllib.request.getproxies().get(url.scheme)
    if not named or urllib.request.proxy_bypass(url.netloc):
        return None
    with contextlib.suppress(ValueError):
        proxy = urlsplit(named if "://" in named else f"http://{named}")
        if proxy.scheme == "http" and proxy.hostname and proxy.port != 0:
            return proxy
    raise ConnectionError(f"{url.scheme.upper()}_PROXY must look like http://proxy:3128, or NO_PROXY name the gateway")


def _credentials(proxy: SplitResult) -> dict[str, str]:
    if not proxy.username:
        return {}
    secret = f"{unquote(proxy.username)}:{unquote(proxy.password or '')}".encode()
    return {"Proxy-Authorization": f"Basic {base64.b64encode(secret).decode()}"}


@contextlib.contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except http.client.HTTPException as error:
        raise ConnectionError(f"its answer was cut short, or is not HTTP: {type(error).__name__}") from None
