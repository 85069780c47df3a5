"""Routes, tokens, validation and limits."""

import json

import pytest

from backstay.common import catalog
from tests.support.repo import Repo
from tests.support.servers import redis_server


def refusal(response):
    status, body = response
    assert body["error"]["message"]
    return status, body["error"]["code"]


def test_open_routes(stack):
    stack.http("/v1/tools/lsp_servers", {})
    assert [stack.http(path, token="")[0] for path in ("/healthz", "/readyz")] == [200] * 2
    assert 'backstay_tool_seconds_count{code="ok",service="gateway",tool="lsp_servers"}' in stack.http("/metrics")[1]
    names = [tool.name for tool in catalog.tools()]
    assert {f"/v1/tools/{name}" for name in names} <= stack.http("/openapi.json")[1]["paths"].keys()
    assert [tool["name"] for tool in stack.http("/v1/tools")[1]] == names


@pytest.mark.parametrize("token", ["", "wrong"])
@pytest.mark.parametrize("path", ["/v1/tools/lsp_servers", "/v1/tools/no_such_tool", "/v1/sync", "/v1/other", "/mcp"])
def test_a_token_is_needed_before_anything_is_looked_up(path, token, stack):
    assert refusal(stack.http(path, {}, token)) == (401, "unauthenticated")


def test_a_tokens_life(stack):
    token = stack.new_token("zoë")
    assert stack.http("/v1/tools/backstay_status", {}, token)[1]["user"] == "zoë"
    assert stack.http("/v1/tools/lsp_servers", {}, token)[0] == 200
    assert not any(token.encode() in path.read_bytes() for path in (stack.home / "data").glob("gateway*"))
    [row] = [row for row in json.loads(stack.cli("token", "list", "--json").stdout) if row["user"] == "zoë"]
    assert stack.cli("token", "revoke", row["id"]).returncode == 0
    assert refusal(stack.http("/v1/tools", token=token)) == (401, "unauthenticated")
    assert "choose from" in stack.cli("token", "create", "x", "--scopes", "nonsense").stderr


def test_scopes_hold_directly_and_through_backstay_call(stack):
    token = stack.new_token("narrow", "--scopes", "memory")
    for path, body in (("/v1/tools/lsp_servers", {}), ("/v1/tools/backstay_call", {"name": "lsp_servers"})):
        assert refusal(stack.http(path, body, token)) == (403, "permission_denied")


@pytest.mark.parametrize(
    ("tool", "body", "status", "advice"),
    [
        ("lsp_server", {}, 404, "Did you mean lsp_servers"),
        ("lsp_servers", b"{", 400, "not valid JSON"),
        ("lsp_servers", b"[" * 100_000, 400, "not valid JSON"),
        ("lsp_servers", [], 400, "JSON object"),
        ("lsp_servers", {"action": "dance"}, 400, "list, status"),
        ("lsp_servers", {"acton": "list"}, 400, "It takes: action"),
        ("semble_search", {}, 400, "needs the argument `query`"),
        ("semble_search", {"query": "a", "top_k": 1e30}, 400, "`top_k` must be"),
        ("semble_search", {"query": "a"}, 412, "Backstay client"),
        ("semble_search", {"query": "a", "_tree": 5}, 400, "Tree"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_calls_say_what_to_do(tool, body, status, advice, stack):
    response = stack.http(f"/v1/tools/{tool}", body)
    assert refusal(response)[0] == status
    assert advice in response[1]["error"]["message"]


def test_what_models_send_is_accepted_and_replies_are_plain(repo):
    repo.write({"a.py": "x = y\n", "b.py": "x = 1\n"})
    assert repo.search("x", top_k="1", filter_paths='["a.py"]', repo=None, content="", max_snippet_lines=2.0) == [
        "a.py"
    ]
    reply = repo.call("backstay_call", name="lsp_verify", arguments='{"file_path": "a.py"}')
    assert (reply["passed"], reply["preexisting"], reply["warnings"]) == (False, 0, [])
    assert json.dumps(reply["errors"][0]["line"]) == "1"


def test_mcp_over_http(stack):
    def ask(method, **params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return stack.http("/mcp", body, headers={"Accept": "application/json, text/event-stream"})[1]["result"]

    greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    assert ask("initialize", **greeting)["serverInfo"]["name"] == "backstay"
    names = {tool["name"] for tool in ask("tools/list")["tools"]}
    assert "backstay_call" in names
    assert "lsp_verify" not in names
    inner = {"name": "lsp_servers", "arguments": {"action": "list"}}
    assert "python" in ask("tools/call", name="backstay_call", arguments=inner)["content"][0]["text"]
    assert ask("tools/call", name="nothing", arguments={})["isError"]


def test_logs_hold_no_code_or_arguments(stack, repo):
    repo.write({"private_name.py": "private_word = y\n"}).verify("private_name.py")
    repo.search("private_word")
    log = stack.log.read_text()
    assert '"tool": "semble_search"' in log
    assert "private_" not in log


def test_limits(new_stack, tmp_path):
    limits = {"BACKSTAY_MAX_REQUEST_BYTES": 5000, "BACKSTAY_REPLY_CHARS": 1000, "BACKSTAY_RATE_LIMIT": 10}
    stack = new_stack(BACKSTAY_TOKEN="chosen", **limits)
    assert refusal(stack.http("/v1/tools/dev_tool_search", {"query": "x" * 6000})) == (413, "too_large")
    reply = Repo(tmp_path, stack.client()).write({"a.py": "x = y\n" * 50}).verify("a.py")
    assert reply["verdict"] == "failed"
    assert f"{len(reply['errors'])} of 50 errors" in reply["cut"]
    # More than two windows' worth, in case a minute ends meanwhile.
    assert 429 in [stack.http("/v1/tools")[0] for _ in range(21)]
    assert stack.http("/v1/tools", token=stack.new_token("other"))[0] == 200


@pytest.mark.servers
def test_gateways_share_a_rate_limit_through_redis_and_outlive_it(new_stack):
    with redis_server() as url:
        settings = {"BACKSTAY_REDIS_URL": url, "BACKSTAY_RATE_LIMIT": 5}
        busy, quiet = new_stack(**settings), new_stack(**settings)
        # The quiet one makes too few calls to reach the limit by itself.
        rounds = ([busy.http("/v1/tools") for _ in range(6)] and quiet.http("/v1/tools")[0] for _ in range(3))
        assert 429 in rounds
    assert quiet.http("/v1/tools", token=quiet.new_token("other"))[0] == 200
