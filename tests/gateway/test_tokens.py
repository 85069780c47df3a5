"""An admin manages tokens over HTTP."""

import pytest

from backstay_gateway.callers import tool_scopes

pytestmark = pytest.mark.storage


def listed(stack, token_id):
    [row] = [row for row in stack.http("/v1/tokens")[1]["tokens"] if row["id"] == token_id]
    return row


@pytest.mark.parametrize("named_by", ["id", "token"])
def test_a_token_is_made_listed_and_revoked(named_by, stack):
    status, made = stack.http("/v1/tokens", {"user": "zoé", "scopes": ["code"], "rate_limit": 600, "quota": None})
    assert (status, made.keys()) == (200, {"id", "token"})
    assert stack.http("/v1/tools/backstay_status", {}, made["token"])[1]["scopes"] == ["code"]
    row = listed(stack, made["id"])
    assert row.pop("created")
    assert row == {"id": made["id"], "user": "zoé", "scopes": "code", "revoked": None, "rate_limit": 600, "quota": None}

    assert stack.http("/v1/tokens/revoke", {"id": made[named_by]}) == (200, {})
    assert stack.http("/v1/tools", token=made["token"])[0] == 401
    assert listed(stack, made["id"])["revoked"]


def test_no_scopes_means_all_but_admin(stack):
    made = stack.http("/v1/tokens", {"user": "member", "scopes": []})[1]
    assert set(listed(stack, made["id"])["scopes"].split()) == tool_scopes()
    for path, body in (("/v1/tokens", None), ("/v1/tokens", {"user": "x"}), ("/v1/tokens/revoke", {"id": made["id"]})):
        assert stack.http(path, body, made["token"])[0] == 403


@pytest.mark.parametrize(
    ("path", "body", "status", "advice"),
    [
        ("/v1/tokens", {}, 400, "`user`: Field required"),
        ("/v1/tokens", {"user": " "}, 400, "user name"),
        ("/v1/tokens", {"user": "\ud83d"}, 400, "user"),
        ("/v1/tokens", {"user": "x", "scope": ["code"]}, 400, "The body takes: user, scopes"),
        ("/v1/tokens", {"user": "x", "scopes": ["nonsense"]}, 400, "choose from"),
        ("/v1/tokens", {"user": "x", "rate_limit": -1}, 400, "`rate_limit`"),
        ("/v1/tokens", {"user": "x", "quota": 2**63}, 400, "`quota`"),
        ("/v1/tokens", b"{", 400, "not valid JSON"),
        ("/v1/tokens/revoke", {"id": "a\0\ud83d"}, 400, "`id`"),
        ("/v1/tokens/revoke", {"id": "nobody"}, 404, "token list"),
    ],
)
def test_a_bad_body_is_explained_but_only_to_an_admin(path, body, status, advice, stack):
    answered, reply = stack.http(path, body)
    assert (answered, advice in reply["error"]["message"]) == (status, True), reply
    assert stack.http(path, body, token="")[0] == 401


def test_the_largest_limits_are_kept(stack):
    made = stack.http("/v1/tokens", {"user": "big", "rate_limit": 2**63 - 1, "quota": 2**63 - 1})[1]
    assert listed(stack, made["id"])["rate_limit"] == 2**63 - 1
    assert stack.http("/v1/tools/lsp_servers", {}, made["token"])[0] == 200
