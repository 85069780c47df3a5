"""Downloads one URL through the guard, within limits on time, size and redirects."""

import email.message
import ssl

import httpx2
import truststore

from backstay.common.errors import BackstayError, Code
from backstay.common.version import VERSION

from ..runtime import calls
from .documents import Download
from .guard import Guard, parse_url
from .settings import WebSettings
from .transport import GuardedTransport, too_large

_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; Backstay/{VERSION})",
    "Accept": "text/html, text/markdown, */*;q=0.8",
    "Accept-Encoding": "gzip",
}
# One layer at most: several could take any amount of time to unpack into nothing.
_CONTENT_ENCODINGS = {"": "identity", "identity": "identity", "gzip": "gzip", "x-gzip": "gzip", "deflate": "deflate"}


def fetch(url: str, guard: Guard, settings: WebSettings) -> Download:
    parts, call = parse_url(url), calls.current()
    transport = GuardedTransport(guard, truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), settings.web_max_bytes)
    # The bare `Auth` keeps a name and password in a URL from being sent.
    with httpx2.Client(transport=transport, headers=_HEADERS, auth=httpx2.Auth(), trust_env=False) as client:
        try:
            download = _follow(client, client.build_request("GET", parts.geturl()), settings)
            # A page that was cut off at the deadline may look whole.
            if call.remaining():
                return download
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
            if call.remaining() and not isinstance(error, httpx2.TimeoutException):
                message = f"Reading from {parts.hostname} failed: {str(error)[:200].rstrip('.')}."
                raise BackstayError(Code.UNAVAILABLE, message) from None
    advice = "Try again, or raise BACKSTAY_WEB_TIMEOUT on the stack."
    raise BackstayError(Code.DEADLINE_EXCEEDED, f"{parts.hostname} did not finish answering in time. {advice}")


def _follow(client: httpx2.Client, request: httpx2.Request, settings: WebSettings) -> Download:
    """The library makes each next request, with its cookies. If it sent them too, it would unpack each one's body."""
    for _ in range(settings.web_max_redirects + 1):
        response = client.send(request, stream=True)
        try:
            if response.next_request is None:
                return _download(response, settings.web_max_bytes)
            request = response.next_request
        finally:
            response.close()
    raise BackstayError(Code.FAILED_PRECONDITION, f"The page redirects more than {settings.web_max_redirects} times.")


def _download(response: httpx2.Response, limit: int) -> Download:
    if response.status_code >= 300:
        code = Code.NOT_FOUND if response.status_code in (404, 410) else Code.UNAVAILABLE
        advice = "Check the URL." if code == Code.NOT_FOUND else 'Try again later, or with `render: "always"`.'
        raise BackstayError(code, f"{response.url.host} answered with HTTP status {response.status_code}. {advice}")
    media_type = ""
    if content_type := response.headers.get("Content-Type"):
        header = email.message.Message()
        header["Content-Type"] = content_type
        media_type = header.get_content_type()
    return Download(str(response.url), media_type, response.charset_encoding, _body(response, limit))


def _body(response: httpx2.Response, limit: int) -> bytes:
    packing = response.headers.get("Content-Encoding", "").lower()
    if packing not in _CONTENT_ENCODINGS:
        raise httpx2.DecodingError(f"it is packed as {packing!r}, which was not asked for")
    response.headers["Content-Encoding"] = _CONTENT_ENCODINGS[packing]
    if int(response.headers.get("Content-Length", 0)) > limit:
        raise too_large(limit)
    body = bytearray()
    try:
        # The library unpacks a megabyte at a time, so a bomb is found before it has grown.
        for piece in response.iter_bytes():
            body += piece
            if len(body) > limit:
                raise too_large(limit)
    except httpx2.RemoteProtocolError as error:
        raise httpx2.ReadError(f"the page was cut short (IncompleteRead): {error}") from None
    return bytes(body)
