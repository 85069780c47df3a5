"""What the routers must keep to, whatever FastAPI does by default."""

import http.client
from contextlib import closing
from pathlib import Path

import pytest

import backstay_services
from backstay.common import catalog
from backstay_gateway.data import owners
from backstay_gateway.joined.table import JOINED
from tests.support import access


def test_every_tool_that_runs_in_the_gateway_has_its_function():
    assert JOINED.keys() == {tool.name for tool in catalog.tools() if tool.runs_on in ("gateway", "either")}


def test_the_description_has_the_routes_and_says_which_need_a_token(stack):
    described = stack.http("/openapi.json")[1]
    assert described["components"]["securitySchemes"] == {"token": {"type": "http", "scheme": "bearer"}}
    paths = described["paths"]
    assert {path for path in paths for each in paths[path].values() if not each.get("security")} == set(access.OPEN)
    assert paths["/v1/tokens"]["post"]["requestBody"]["content"]["application/json"]["schema"]["required"] == ["user"]
    recall = paths["/v1/tools/recall"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert recall == catalog.find("recall").input_schema


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("HEAD", "/healthz", 200),
        ("HEAD", "/v1/tools", 200),
        ("POST", "/healthz", 405),
        ("GET", "/mcp", 405),
        ("GET", "/v1/tools/recall", 404),
        ("GET", "/redoc", 404),
    ],
)
def test_other_methods_and_paths(method, path, status, stack):
    answered, body = access.request(stack.url, method, path, stack.token)
    assert answered == status
    assert method == "HEAD" or '"code": "not_found"' in body


@pytest.mark.parametrize("path", ["/v1/tools/recall", "/v1/sync", "/v1/tokens"])
def test_a_huge_body_is_refused_at_its_first_byte(path, stack):
    for token, status in ((stack.token, 413), ("wrong", 401)):
        with closing(http.client.HTTPConnection("127.0.0.1", int(stack.port), timeout=30)) as connection:
            connection.request("POST", path, b"{", {"Authorization": f"Bearer {token}", "Content-Length": str(10**12)})
            with connection.getresponse() as response:
                assert response.status == status


def test_a_refusal_for_the_rate_says_how_long_to_wait(stack):
    token = stack.http("/v1/tokens", {"user": "hasty", "rate_limit": 1})[1]["token"]
    assert stack.http("/v1/tools", token=token)[0] == 200
    status, reply = stack.http("/v1/tools", token=token)
    assert (status, 1 <= reply["error"]["details"]["retry_after"] <= 60) == (429, True)


def test_every_service_with_migrations_is_backed_up():
    folders = Path(backstay_services.__file__).parent.glob("*/migrations")
    assert {"gateway", *(folder.parent.name for folder in folders)} == owners().keys()
