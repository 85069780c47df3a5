"""The command line, the MCP bridge and the slash commands."""

import json
import subprocess
from unittest.mock import Mock

import anyio.from_thread
import pytest
from mcp import Client as McpClient
from mcp import StdioServerParameters

import backstay.hermes
from backstay.common import catalog
from tests.support import main_job
from tests.support.stack import BACKSTAY


def test_call_prints_json_and_fails_loudly(stack, repo):
    repo.commit(main_job.FILES)
    found = stack.cli("call", "semble_search", "-", cwd=repo.root, given='\ufeff{"query": "total price"}')
    assert json.loads(found.stdout)["results"][0]["file_path"] == "shop/prices.py"
    for arguments, code in ((["nope"], "not_found"), (["lsp_verify", "{oops"], "invalid_argument")):
        failed = stack.cli("call", *arguments, cwd=repo.root)
        assert (failed.returncode, json.loads(failed.stdout)["error"]["code"]) == (1, code)
    assert "BACKSTAY_TIMEOUT is 'soon'" in stack.cli("status", BACKSTAY_TIMEOUT="soon").stderr


def test_readable_verbs(stack, repo):
    repo.commit(main_job.FILES).write({"shop/prices.py": main_job.BROKEN, "a.unknown": "x"})
    assert "shop/prices.py:1" in stack.cli("search", "total", "price", "--top-k", "1", cwd=repo.root).stdout
    verdict = stack.cli("verify", "prices.py", cwd=repo.root / "shop")
    assert (verdict.returncode, "shop/prices.py:6:20  error" in verdict.stdout) == (1, True)
    assert stack.cli("verify", "a.unknown", cwd=repo.root).returncode == 2
    repo.apply(stack.cli("rename", "total_price", "total", cwd=repo.root).stdout)
    assert "def total(" in repo.read("shop/prices.py")


def test_tool_lists(stack):
    def names(*options, **environment):
        return {tool["name"] for tool in json.loads(stack.cli("tools", "--json", *options, **environment).stdout)}

    assert names("--all") == catalog.by_name().keys()
    chosen = names(BACKSTAY_TOOLSETS="lsp", BACKSTAY_EXCLUDE_TOOLS="lsp_verify")
    assert ("lsp_hover" in chosen - names(), "lsp_verify" in names() - chosen) == (True, True)


def test_doctor_names_the_fix(stack, tmp_path):
    assert stack.cli("doctor", cwd=tmp_path, HOME=str(tmp_path)).returncode == 0
    for environment, fix in (
        ({"BACKSTAY_HOME": str(tmp_path)}, "backstay serve"),
        ({"BACKSTAY_TOKEN": "x"}, "token create"),
    ):
        result = stack.cli("doctor", HOME=str(tmp_path), **environment)
        assert (result.returncode, fix in result.stdout) == (1, True)


def test_doctor_names_what_a_project_has_yet_to_download_or_configure(stack, repo):
    repo.commit(
        {
            "go.mod": "module demo\n\ngo 1.21\n\nrequire example.invalid/absent v1.0.0\n",
            "a.go": 'package demo\n\nimport _ "example.invalid/absent"\n',
            "CMakeLists.txt": "project(a C)\n",
            "a.c": "",
        }
    )
    said = " ".join(stack.cli("doctor", cwd=repo.root, HOME=str(repo.root.parent)).stdout.split())
    assert ("go mod download" in said, "CMAKE_EXPORT_COMPILE_COMMANDS" in said) == (True, True), said


def test_discovery(repo):
    [best, *_] = repo.call("dev_tool_search", query="rename a function everywhere")["results"]
    assert (best["name"], best["input_schema"]["required"]) == ("lsp_rename", ["new_name"])
    assert "lsp_hover" in repo.call("dev_tool_search")["toolsets"]["lsp"]
    for tool in catalog.tools():
        if tool.needs_approval:
            assert "BACKSTAY_TOOLSETS" in repo.error("backstay_call", name=tool.name).message
    assert repo.error("backstay_call", name="backstay_call").code == "invalid_argument"


def test_the_main_job_through_the_mcp_bridge(stack, repo):
    server = StdioServerParameters(command=BACKSTAY, args=["mcp"], env=stack.environment, cwd=repo.root)
    with (
        anyio.from_thread.start_blocking_portal() as portal,
        portal.wrap_async_context_manager(McpClient(server)) as mcp,
    ):
        main_job.run(repo, lambda *call: json.loads(portal.call(mcp.call_tool, *call).content[0].text))
        tools = {tool.name: tool for tool in portal.call(mcp.list_tools).tools}
        assert tools["lsp_verify"].annotations.read_only_hint
        assert portal.call(mcp.call_tool, "lsp_verify", {}).is_error


def test_the_bridge_writes_only_the_protocol_to_stdout(stack, repo):
    params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BACKSTAY, "mcp"], env=stack.environment, cwd=repo.root, **pipes) as bridge:
        print(request, file=bridge.stdin, flush=True)
        assert json.loads(bridge.stdout.readline())["id"] == 1
        assert bridge.communicate()[0] == ""


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("/backstay", "ready: yes"),
        ("/lsp servers", "python"),
        ("/lsp diagnostics shop/prices.py", "shop/prices.py:6"),
        ("/lsp diagnostics", "needs the argument `filepath`"),
        ("/lsp dance", "Usage: /lsp status"),
        ("/semble search total price", "def total_price"),
        ("/semble stats", "files: 3"),
    ],
)
def test_slash_commands(line, expected, stack, repo, monkeypatch):
    repo.commit(main_job.FILES | {"shop/prices.py": main_job.BROKEN})
    monkeypatch.setenv("BACKSTAY_HOME", str(stack.home))
    monkeypatch.setenv("BACKSTAY_AGENT", "")  # Registering sets it, and it must not outlast this test.
    monkeypatch.chdir(repo.root)
    commands = {}
    context = Mock(register_command=lambda name, handler, **_: commands.update({name: handler}))
    backstay.hermes.register(context)
    name, _, rest = line[1:].partition(" ")
    assert expected in commands[name](rest)


def test_others_text_cannot_steer_the_terminal(stack, repo):
    issue = repo.call("orchestra_track", title="Red \x1b[31m alert")["issue_id"]
    for arguments in (["agency", "task", issue], ["board"]):
        assert "Red ?[31m alert" in stack.cli(*arguments, cwd=repo.root).stdout
