"""Health checks aside, nothing answers without a live token of the right scope."""

import base64

import grpc
import pytest

from backstay.common import catalog
from backstay_gateway.callers import tool_scopes
from backstay_services.runtime import wire
from backstay_services.runtime.settings import service_names
from tests.support import access
from tests.support.memory import new_token
from tests.support.repo import Repo
from tests.support.workload import read, write


def test_every_route_refuses_a_missing_or_revoked_token(stack):
    revoked = stack.new_token("leaver", "--scopes", "admin")
    assert stack.http("/v1/data", token=revoked)[0] == 200
    stack.cli("token", "revoke", revoked)
    access.check_routes(stack.url, ["", "guessed", revoked])


def test_every_way_to_a_tool_holds_to_its_scope(stack, tmp_path):
    access.check_scopes(stack.url, stack.new_token("watcher", "--scopes", "metrics"), tmp_path)


def test_data_and_metrics_have_scopes_of_their_own(stack):
    member, scraper = stack.new_token("member"), (stack.home / "keys/metrics/key").read_text()
    assert "admin" not in tool_scopes()
    for path, statuses in {"/metrics": [403, 200], "/v1/data": [403, 403], "/v1/data/memory": [403, 403]}.items():
        assert [stack.http(path, token=token)[0] for token in (member, scraper)] == statuses
    assert access.status(stack.url, "PUT", "/v1/data/memory?replace=1", member) == 403


def test_a_browser_opens_the_pages_with_the_token_as_a_password_and_nothing_else(stack):
    headers = {"Authorization": "Basic " + base64.b64encode(f"me:{stack.token}".encode()).decode()}
    statuses = [stack.http(path, token="", headers=headers)[0] for path in ("/docs", "/openapi.json", "/v1/tools")]
    assert statuses == [200, 200, 401]


@pytest.mark.parametrize("service", service_names())
def test_every_rpc_wants_its_services_own_credential(service, stack):
    methods = [*wire.descriptor(service).methods, *wire.descriptor(wire.OPERATIONS).methods]
    paths = [f"/{method.containing_service.full_name}/{method.name}" for method in methods]
    others = [stack.token, (stack.home / "keys/metrics/key").read_text()]
    with grpc.insecure_channel(stack.service(service).environ()["BACKSTAY_LISTEN"]) as channel:
        for path in (*paths, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"):
            for metadata in ([], *([("authorization", f"Bearer {key}")] for key in others)):
                with pytest.raises(grpc.RpcError) as caught:
                    channel.unary_unary(path)(b"", timeout=30, metadata=metadata)
                assert caught.value.code() == grpc.StatusCode.UNAUTHENTICATED


def test_the_listing_shows_only_what_a_token_may_call(stack):
    listed = stack.http("/v1/tools", token=stack.new_token("coder", "--scopes", "code"))[1]
    assert {catalog.find(tool["name"]).scope for tool in listed} == {"", "code"}


def test_another_service_at_a_replicas_address_is_passed_over(stack, new_stack, tmp_path):
    def address(service):
        return stack.service(service).environ()["BACKSTAY_LISTEN"]

    wrong, right = address("search"), address("omni")
    settings = {
        "BACKSTAY_OMNI_ADDRESSES": f"{wrong},{right}",
        "BACKSTAY_AGENCY_ADDRESSES": f"{wrong},{address('agency')}",
    }
    other = new_stack(BACKSTAY_KEYS=stack.home / "keys", **settings)
    # Users are spread over the replicas.
    for user in range(6):
        repo = Repo(tmp_path, other.client(token=new_token(other)))
        assert all(
            read(repo, owner, key) == text for owner in ("omni", "agency") for key, text in [write(repo, owner, user)]
        )
