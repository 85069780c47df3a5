"""Checks of who is let in, for an embedded stack and for one in containers."""

import http.client
import json
from contextlib import closing

from backstay import Client
from backstay.common import catalog
from backstay_gateway.app import Gateway

from .repo import Repo

OPEN = ("/healthz", "/readyz")
# The console's own files, which hold no data.
CONSOLE = ("/console", "/console/", "/console/any/recall")


def request(url, method, path, token, body=None):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)) as connection:
        given = {"Authorization": f"Bearer {token}"} if token else {}
        connection.request(method, path, body and json.dumps(body), headers | given)
        response = connection.getresponse()
        return response.status, response.read().decode()


def status(url, method, path, token):
    return request(url, method, path, token)[0]


def check_routes(url, bad_tokens):
    """The routes are the gateway's own, so a new one is checked too."""
    routes = [(method, route.path_format) for route in Gateway().app.routes for method in route.methods]
    routes = [(method, path.format(name="recall", owner="memory", rest="x", version="any")) for method, path in routes]
    routes += [("POST", f"/v1/tools/{name}") for name in catalog.by_name()]
    for token in bad_tokens:
        assert {path for method, path in routes if status(url, method, path, token) != 401} == {*OPEN, *CONSOLE}


def check_scopes(url, token_without_tools, folder):
    for tool in (tool for tool in catalog.tools() if tool.scope):
        wrapped = {"name": "backstay_call", "arguments": {"name": tool.name}}
        calls = [(f"/v1/tools/{tool.name}", {}), ("/v1/tools/backstay_call", wrapped["arguments"])]
        for params in ({"name": tool.name}, wrapped):
            calls.append(("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}))
        for path, body in calls:
            assert "permission_denied" in request(url, "POST", path, token_without_tools, body)[1], (path, body)
    assert status(url, "POST", "/v1/sync", token_without_tools) == 403

    repo = Repo(folder / "repo", Client(url, token_without_tools)).commit({"a.py": "a = 1\n"})
    for name, arguments in {"semble_search": {"query": "a"}, "omni_stats": {}, "orchestra_ready": {}}.items():
        assert repo.error("backstay_call", name=name, arguments=arguments).code == "permission_denied"
        reply = repo.call("effect_run", steps=[{"operation": name, "params": arguments}])
        assert not reply["success"]
        assert "lacks the scope" in json.dumps(reply["errors"])
