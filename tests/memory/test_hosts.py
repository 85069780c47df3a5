"""One memory in the real Hermes, Claude Code and Codex."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from backstay.hooks.transcripts import read_transcript
from tests.support import hosts
from tests.support.chat_model import ChatModel, tool_call
from tests.support.host_tools import HOOK_HOSTS, read, shell
from tests.support.hosts import User
from tests.support.needs import program

pytestmark = pytest.mark.hosts


@pytest.fixture
def account(me):
    return SimpleNamespace(url=me.stack.url, token=me.token)


def machine(tmp_path, name):
    return User(tmp_path / name, BACKSTAY_HOOK_TIMEOUT="4", BACKSTAY_HOOK_REST="0")


def test_what_one_host_learned_the_others_know(me, account, tmp_path):
    me.commit({"a.py": ""}).git("remote", "add", "origin", "git@example.invalid:acme/shop")
    clone = me.at(tmp_path / "clone").commit({"b.py": ""})
    clone.git("remote", "add", "origin", "https://example.invalid/acme/shop.git")
    laptop, server = machine(tmp_path, "laptop"), machine(tmp_path, "server")
    prompts = [
        "The invoice queue runs on RabbitMQ.",
        "The invoice queue retries thrice.",
        "Describe the invoice queue.",
    ]

    rule = {"content": "Never purge a queue", "kind": "rule", "scope": "project"}
    laptop.claude(account, me.root, [("mcp__backstay__remember", rule)], prompt=prompts[0])
    hermes = json.dumps(server.hermes(account, clone.root, [], prompt=prompts[1]).requests[0])
    assert (hermes.count("Never purge a queue"), "RabbitMQ" in hermes, "check these rules" in hermes) == (1, True, True)
    codex = laptop.codex(account, me.root, [("mcp__backstay__recall", {"query": "purge"})], prompt=prompts[2])
    assert all(text in json.dumps(codex.requests[0]) for text in ("Never purge a queue", "RabbitMQ", "retries thrice"))
    assert "Never purge a queue" in codex.replies()[0]["answer"]

    turns = me.call("memory_list", kind="turn")["results"][::-1]
    expected = [
        (host, text)
        for host, asked in zip(("claude", "hermes", "codex"), prompts, strict=True)
        for text in (asked, "Done.")
    ]
    assert [(turn["source"], turn["content"]) for turn in turns] == expected

    # The hosts' own records, as the hook before compaction and the import of history read them.
    for pattern, asked in ((".claude/projects/*/*.jsonl", prompts[0]), (".codex/sessions/**/*.jsonl", prompts[2])):
        (transcript,) = laptop.home.glob(pattern)
        assert [message["content"] for message in read_transcript(str(transcript))] == [asked, "Done."]
    assert "Stored 0; 2" in me.cli("memory", "import", server.home / ".hermes/state.db").stdout


def test_claude_loads_what_cross_memory_wrote(me, account, tmp_path):
    user = machine(tmp_path, "machine")
    me.commit({"src/a.py": ""}).call(
        "cross_memory_claude_write", name="ports", body="x", description="Port 8123 is ours"
    )
    assert "Port 8123 is ours" in json.dumps(user.claude(account, me.root / "src", []).requests[0])


def test_recall_in_hermes_asks_the_auxiliary_model_about_hermess_own_history(me, account, tmp_path, monkeypatch):
    user = machine(tmp_path, "server")
    user.environment["BACKSTAY_CAPTURE"] = "0"
    user.hermes(account, me.root, [], prompt="Caido signs in with the device code flow.")
    steps = [tool_call("search", query="caido"), tool_call("read", id="hermes:1"), "By device code [#hermes:1]."]
    with ChatModel(lambda request: steps.pop(0)) as cheap:
        recall = f"recall: {{provider: custom, model: cheap, base_url: '{cheap.url}', api_key: dummy}}"
        monkeypatch.setattr(
            hosts,
            "HERMES_CONFIG",
            hosts.HERMES_CONFIG.replace(
                "auxiliary: {{", "auxiliary: {{" + recall.replace("{", "{{").replace("}", "}}") + ", "
            ),
        )
        (reply,) = user.hermes(account, me.root, [("recall", {"query": "how does the proxy log in?"})]).replies()
    assert (reply["answer"], reply["method"]) == ("By device code [#hermes:1].", "model")
    assert [source["content"] for source in reply["sources"]] == ["Caido signs in with the device code flow."]
    assert {request["model"] for request in cheap.requests} == {"cheap"}


SLASH = """
import json, sys
from hermes_cli.plugins import discover_plugins, get_plugin_command_handler
from tools.memory_tool import MemoryStore
discover_plugins()
said = [get_plugin_command_handler(name)(rest) for name, _, rest in (line.partition(" ") for line in sys.argv[1:])]
store = MemoryStore()
store.load_from_disk()
print(json.dumps([*said, store.memory_entries, store.remove("memory", "Own entry")["success"]]))
"""


def test_slash_commands_and_files_that_hermes_accepts(me, account, tmp_path):
    user = machine(tmp_path, "machine")
    user.connect("hermes", account)
    me.write({"vault-manifest.json": "{}", "Plan.md": "Ship in June"})
    me.call("cross_memory_hermes_add", body="Own entry")
    me.call("cross_memory_claude_write", name="fact", body="From Claude")
    lines = ["""tdai capture '[{"role": "user", "content": "We chose Redis"}]'""", 'tdai recall "redis"', "tdai"]
    lines += ["vault search june", "cross-memory sync dry-run", "cross-memory sync-now"]
    python = Path(program("hermes")).resolve().read_text().splitlines()[0].removeprefix("#!")
    output = user.run(python, "-c", SLASH, *lines, cwd=me.root).stdout.splitlines()[-1]
    _, recalled, status, found, planned, _, entries, removed = json.loads(output)
    assert ("We chose Redis" in recalled, "learning: off" in status, "Plan.md:1" in found) == (True, True, True)
    assert ("dry run: yes" in planned, len(entries), removed) == (True, 2, True)


@pytest.mark.parametrize("host", HOOK_HOSTS)
def test_every_host_learns_a_fix_and_is_reminded(host, me, account, tmp_path):
    broken = "import json\nprint(json.lods('1'))\n"
    me.commit({"load.py": broken, "again.py": f"\n{broken}", "tax.py": "def vat_rate(): ...\n", "seed": str(tmp_path)})
    me.remember("vat_rate is audited", scope="project")
    steps = [
        shell(host, "python3 load.py"),
        shell(host, "sed -i s/lods/loads/ load.py"),
        shell(host, "python3 load.py"),
        shell(host, "python3 again.py"),
        read(host, me.root / "tax.py"),
    ]
    user = User(tmp_path / "machine", BACKSTAY_HOOK_TIMEOUT="15", BACKSTAY_CHECK_TURNS="0")
    seen = json.dumps(getattr(user, host)(account, me.root, steps).requests[-1])
    assert (seen.count("became `print(json.loads('1'))`"), seen.count("vat_rate is audited")) == (1, 1)
    # OpenCode's `run` ends without its last hook, so this also shows that a turn that was broken off is not lost.
    next_host = {"BACKSTAY_HOME": str(next(user.home.rglob("work/conversations")).parents[1])}
    assert "Ran `python3 again.py`: failed" in me.hook("SessionStart", "next", environment=next_host)
