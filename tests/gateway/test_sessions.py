"""The console's sessions and files, as any HTTP client sees them. tests/console has them in a browser."""

import gzip
import http.client
import json
import re
from contextlib import closing

import pytest

from tests.support.memory import new_token


def exchange(stack, method, path, body=None, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", int(stack.port), timeout=60)) as connection:
        sent = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body if isinstance(body, bytes | None) else json.dumps(body), sent)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def sign_in(stack, token, **headers):
    """The headers of a request in the new session."""
    status, answered, body = exchange(stack, "POST", "/console/session", {"token": token}, **headers)
    assert status == 200, body
    return {"Cookie": answered["Set-Cookie"].partition(";")[0], "X-Backstay-Session": json.loads(body)["key"]} | headers


def status_of(stack, headers):
    return stack.http("/v1/tools", token="", headers=headers)[0]


@pytest.mark.storage
def test_a_session_needs_its_cookie_its_key_its_host_and_its_own_page(stack):
    session = sign_in(stack, f" {new_token(stack)}\r\n")
    assert status_of(stack, session) == 200
    for left_out in session:
        assert status_of(stack, {name: value for name, value in session.items() if name != left_out}) == 401
    assert status_of(stack, session | {"Host": f"rebound.test:{stack.port}"}) == 401
    for foreign in ({"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert status_of(stack, session | foreign) == 403
        assert exchange(stack, "POST", "/console/session", {"token": stack.token}, **foreign)[0] == 403
        assert exchange(stack, "DELETE", "/console/session", **session | foreign)[0] == 403
    assert stack.http("/v1/console/links", {}, "", session)[0] == 401


@pytest.mark.storage
def test_links_and_sessions_expire_and_only_their_hashes_are_stored(stack):
    session, code = sign_in(stack, stack.token), stack.http("/v1/console/links", {})[1]["path"].partition("=")[2]
    stored = repr(stack.sql("gateway", "SELECT * FROM sessions"))
    assert not any(secret in stored for secret in (code, stack.token, *(each[-40:] for each in session.values())))
    assert stack.http("/v1/tools", token=code)[0] == 401
    stack.sql("gateway", "UPDATE sessions SET expires = expires - 121")
    assert (stack.http("/console/session", {"code": code}, "")[0], status_of(stack, session)) == (401, 200)
    stack.sql("gateway", "UPDATE sessions SET expires = expires - 168 * 3600")
    assert status_of(stack, session) == 401


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://localhost:7433", 200),
        ("http://[::1]:7433", 200),
        ("https://team.test", 200),
        ("http://team.test", 403),
        ("http://127.0.0.1.team.test", 403),
        ("http://[", 403),
    ],
)
def test_plain_http_signs_in_only_under_an_address_or_localhost(origin, status, stack):
    headers = {"Origin": origin, "Host": origin.partition("://")[2]}
    assert exchange(stack, "POST", "/console/session", {"token": stack.token}, **headers)[0] == status


@pytest.mark.slow
def test_a_listed_name_signs_in_and_a_session_outlives_a_restart_but_not_the_admin_token(new_stack):
    stack = new_stack(BACKSTAY_CONSOLE_HOSTS="other.test, Team.Test", BACKSTAY_TOKEN="first")
    session = sign_in(stack, "first", Host="team.test", Origin="http://team.test")
    for token, status in (("first", 200), ("second", 401)):
        stack.stop()
        stack.environment["BACKSTAY_TOKEN"] = token
        assert status_of(stack.start(), session) == status


@pytest.mark.parametrize(
    ("body", "status"), [(b"[", 400), ({"token": 1}, 400), ({}, 401), ({"code": "x" * 20_000}, 413)]
)
def test_a_bad_sign_in_is_refused_with_a_message(body, status, stack):
    answered, reply = stack.http("/console/session", body, "")
    assert (answered, bool(reply["error"]["message"])) == (status, True)


def test_the_files_come_compressed_under_a_strict_policy_and_no_other_file_does(stack):
    _, headers, page = exchange(stack, "GET", "/console")
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    paths = re.findall(r'(?:src|href)="(.*?)"', page.decode())
    assert len(paths) >= 3
    for path in paths:
        status, headers, packed = exchange(stack, "GET", f"/{path}", Accept_Encoding="gzip")
        assert (status, "immutable" in headers["Cache-Control"]) == (200, True)
        assert gzip.decompress(packed) == exchange(stack, "GET", f"/{path}")[2]
    for path in ("../files.py", "%2e%2e/files.py", "index.html"):
        assert exchange(stack, "GET", f"/console/any/{path}")[0] == 404


def test_open_prints_the_link_where_there_is_no_browser(stack):
    result = stack.cli("open", BROWSER="false", DISPLAY="", WAYLAND_DISPLAY="", TERM="", PATH="/nowhere")
    assert result.stdout.startswith(f"{stack.url}/console#code=") and "works once" in result.stderr
    assert stack.http("/console/session", {"code": result.stdout.strip().partition("=")[2]}, "")[0] == 200
