"""Downloads one URL through the guard, within limits on time, size and redirects."""

import contextlib
import http.client
import socket
import ssl
import threading
import zlib
from dataclasses import dataclass
from urllib.parse import SplitResult, quote, urljoin

import truststore

from backstay.common.errors import BackstayError, Code
from backstay.common.version import VERSION

from ..runtime import calls
from .guard import Guard, parse_url
from .settings import WebSettings

_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; Backstay/{VERSION})",
    "Accept": "text/html, text/markdown, */*;q=0.8",
    "Accept-Encoding": "gzip",
}
_REDIRECTS = (301, 302, 303, 307, 308)
_URL_SAFE = "%/:=&?~+!$,;'@()*[]"
_EITHER_HEADER = zlib.MAX_WBITS | 32


@dataclass(frozen=True)
class Download:
    url: str
    media_type: str
    charset: str | None
    body: bytes


def fetch(url: str, guard: Guard, settings: WebSettings) -> Download:
    cookies: dict[str, dict[str, str]] = {}
    for _ in range(settings.web_max_redirects + 1):
        parts = parse_url(url)
        jar = cookies.setdefault(parts.netloc, {})
        response, body = _get(parts, guard, jar, settings)
        if response.status in _REDIRECTS and (location := response.getheader("Location")):
            # Some sites set a cookie and redirect until they get it back.
            for cookie in response.headers.get_all("Set-Cookie", []):
                name, _equals, value = cookie.partition(";")[0].partition("=")
                jar[name.strip()] = value.strip()
            url = urljoin(parts.geturl(), quote(location.encode("latin-1"), _URL_SAFE + "#"))
        elif response.status >= 300:
            code = Code.NOT_FOUND if response.status in (404, 410) else Code.UNAVAILABLE
            advice = "Check the URL." if code == Code.NOT_FOUND else 'Try again later, or with `render: "always"`.'
            raise BackstayError(code, f"{parts.hostname} answered with HTTP status {response.status}. {advice}")
        else:
            media_type = response.headers.get_content_type() if response.getheader("Content-Type") else ""
            return Download(parts.geturl(), media_type, response.headers.get_content_charset(), body)
    raise BackstayError(Code.FAILED_PRECONDITION, f"The page redirects more than {settings.web_max_redirects} times.")


def _get(
    parts: SplitResult, guard: Guard, cookies: dict[str, str], settings: WebSettings
) -> tuple[http.client.HTTPResponse, bytes]:
    host, is_secure = (parts.hostname or "").encode("idna").decode(), parts.scheme == "https"
    port, call = parts.port or (443 if is_secure else 80), calls.current()
    connection = http.client.HTTPConnection(host, port)
    connection.default_port = 443 if is_secure else 80
    connection.sock = guard.connect(host, port, max(call.remaining(), 0.01))
    # A socket's timeout starts again with each byte, so a page that drips is cut off from outside.
    with connection.sock.dup() as handle, contextlib.closing(connection):
        alarm = threading.Timer(call.remaining(), _cut_off, [handle])
        alarm.start()
        try:
            if is_secure:
                context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                connection.sock = context.wrap_socket(connection.sock, server_hostname=host)
            target = quote((parts.path or "/") + "?" * bool(parts.query) + parts.query, _URL_SAFE)
            cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())} if cookies else {}
            connection.request("GET", target, headers=_HEADERS | cookie)
            response = connection.getresponse()
            body = _read(response, settings.web_max_bytes) if response.status < 300 else b""
            if call.remaining():
                return response, body
        except (OSError, ValueError, http.client.HTTPException, zlib.error) as error:
            if call.remaining():
                raise BackstayError(Code.UNAVAILABLE, f"Reading from {host} failed: {str(error)[:200]}.") from None
        finally:
            alarm.cancel()
    message = f"{host} did not finish answering in time. Try again, or raise BACKSTAY_WEB_TIMEOUT on the stack."
    raise BackstayError(Code.DEADLINE_EXCEEDED, message)


def _cut_off(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _read(response: http.client.HTTPResponse, limit: int) -> bytes:
    body = b"" if (response.length or 0) > limit else response.read(limit + 1)
    if len(body) <= limit and response.length and response.length <= limit:
        raise http.client.IncompleteRead(body, response.length)
    size, encoding = len(body) + (response.length or 0), response.getheader("Content-Encoding", "identity").lower()
    if size <= limit and encoding != "identity":
        body = zlib.decompressobj(_EITHER_HEADER).decompress(body, limit + 1)
    if max(size, len(body)) > limit:
        advice = "Find a smaller one, or raise BACKSTAY_WEB_MAX_BYTES on the stack."
        raise BackstayError(Code.TOO_LARGE, f"The page is larger than {limit:,} bytes. {advice}")
    return body
