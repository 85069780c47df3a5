"""What a browser's request must show before it may begin or use a session.

A session's secret has three parts. The cookie is HttpOnly, so no script can take it away. The key is in the page's
storage and comes as a header, which no other site can send; it is needed because cookies go to every port of a host.
The host is the name under which the session began.
"""

import ipaddress
import json
from urllib.parse import urlsplit

from fastapi import Request

from backstay.common.catalog import names_in
from backstay.common.errors import BackstayError, Code

from ..callers import hash_of

KEY_HEADER = "x-backstay-session"


def cookie_name(request: Request) -> str:
    """Two stacks on one machine differ only by port, which cookies ignore."""
    return f"backstay_{hash_of(request.headers.get('host', ''))[:8]}"


def session_secret(request: Request, cookie: str, key: str) -> str:
    return json.dumps(["session", request.headers.get("host", ""), cookie, key])


def sent_secret(request: Request) -> str:
    return session_secret(request, request.cookies.get(cookie_name(request), ""), request.headers.get(KEY_HEADER, ""))


def link_secret(code: str) -> str:
    return json.dumps(["link", code])


def require_own_page(request: Request) -> None:
    """Browsers send Sec-Fetch-Site only over HTTPS and to loopback. It holds even where a proxy rewrites Host."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site:
        is_own = site == "same-origin"
    else:
        is_own = origin is None or origin.partition("://")[2] == request.headers.get("host")
    if not is_own:
        raise BackstayError(Code.PERMISSION_DENIED, "This request comes from another site. Use the console itself.")


def is_secure(request: Request) -> bool:
    """The gateway speaks plain HTTP behind any proxy, so only the browser knows."""
    return request.headers.get("origin", "").startswith("https://")


def require_trusted_name(request: Request, allowed: str) -> None:
    """A stranger can point a name of theirs at this address (DNS rebinding), but cannot give it their certificate."""
    try:
        name = urlsplit(request.headers.get("origin") or f"//{request.headers.get('host', '')}").hostname or ""
    except ValueError:
        name = ""
    if is_secure(request) or name == "localhost" or _is_address(name) or name in names_in(allowed.lower()):
        return
    raise BackstayError(
        Code.PERMISSION_DENIED,
        f"The console does not sign in over plain HTTP under the name {name[:100]!r}. Use HTTPS or the stack's IP "
        "address, or add the name to BACKSTAY_CONSOLE_HOSTS on the stack.",
    )


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
