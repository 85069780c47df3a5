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
