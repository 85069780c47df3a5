"""The toolsets memory and tdai."""

from pathlib import Path

import pytest

from tests.support.stack import eventually
from tests.sweep.shop import each

FACT = "Orders live in Postgres."
RULE = "Always sign a release."


def found(me, query):
    return each("content", me.call("hermes_codex_search", query=query))


@pytest.fixture
def rule(me):
    return me.call("remember", content=RULE, kind="rule")["id"]


@pytest.fixture
def learned(me):
    """The model is asked once there are ten turns, and it is not shown the output of tools."""
    output = [{"role": "tool", "content": f"output {number}"} for number in range(10)]
    me.call("tdai_capture", messages=[{"role": "user", "content": FACT}, *output])
    eventually(lambda: me.call("tdai_status")["pending"] == 0)


def test_remember(tool, me):
    tool(content=FACT)
    assert found(me, "postgres") == [FACT]


def test_recall(tool, rule):
    reply = tool(query="What did we decide about releases?")
    assert (RULE in reply["answer"], each("id", reply["sources"])) == (True, [str(rule)])


def test_memory_brief(tool, rule):
    assert each("content", tool(prompt="Make a release.")) == [RULE]


def test_memory_list(tool, rule):
    assert each("id", tool(kind="rule")) == [rule]


def test_memory_show(tool, rule):
    assert tool(id=rule)["entry"]["content"] == RULE


def test_memory_restore(tool, me):
    tool(entries=[{"content": FACT, "kind": "memory", "scope": "user"}])
    assert found(me, "postgres") == [FACT]


def test_hermes_codex_search(tool, rule):
    assert each("content", tool(query="signing")) == [RULE]


def test_hermes_codex_search_chats(tool, me):
    me.call("tdai_capture", messages=[{"role": "user", "content": FACT}], cwd=str(me.home))
    assert each("content", tool(query="postgres")) == [FACT]


def test_hermes_codex_remember_summary(tool, me):
    tool(goal="Move the orders", decisions=[FACT])
    assert FACT in found(me, "move orders")[0]


def test_memory_observe(tool, me):
    tool(turn="1", commands=[{"command": "make test", "outcome": "passed", "purpose": "test"}])
    assert each("content", me.call("memory_list")) == ["Tests in this project ran with `make test`"]


def test_memory_remind(tool, me):
    me.call("remember", content="`total_price` must stay in cents.")
    assert each("content", tool(definitions=["total_price"])) == ["`total_price` must stay in cents."]


def test_memory_edit(tool, me, rule):
    tool(id=rule, content="Always sign a tag.")
    assert found(me, "sign") == ["Always sign a tag."]


def test_hermes_codex_forget(tool, me, rule):
    tool(id=rule)
    assert found(me, "release") == []


def test_hermes_codex_propose_skill(tool, rule):
    assert tool(query="release")["rules"] == [RULE]


def test_hermes_codex_write_skill(tool, me):
    path = Path(tool(name="Release", description="How we release.", rules=[RULE])["path"])
    assert (path, RULE in path.read_text()) == (me.home / ".agents/skills/release/SKILL.md", True)


def test_tdai_status(tool, rule):
    assert tool()["by_kind"] == {"rule": 1}


def test_tdai_capture(tool, me):
    tool(messages=[{"role": "user", "content": FACT}])
    assert found(me, "postgres") == [FACT]


def test_tdai_conversations(tool, learned):
    assert tool(query="postgres")["results"][0].items() >= {"role": "user", "content": FACT}.items()


def test_tdai_search(tool, learned):
    assert each("content", tool(query="postgres")) == [FACT]


def test_tdai_recall(tool, learned):
    reply = tool(query="postgres")
    assert (each("content", reply)[0], reply["scenarios"]) == (FACT, ["project/data.md"])


def test_tdai_scenarios(tool, learned):
    assert each("path", tool()) == ["project/data.md"]


def test_tdai_read_scenario(tool, learned):
    assert FACT in tool(path="project/data.md")["content"]


def test_tdai_core(tool, me):
    me.call("tdai_write_core", content="I like terse answers.")
    assert tool()["content"] == "I like terse answers."


def test_tdai_write_core(tool, me):
    for content in ("I like long answers.", "I like terse answers."):
        tool(content=content)
    assert me.call("tdai_core")["content"] == "I like terse answers."
