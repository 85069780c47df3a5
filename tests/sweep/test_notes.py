"""The toolsets vault and cross_memory."""

import pytest

from tests.sweep.shop import each

NOTES = {
    "vault-manifest.json": "{}",
    "brain/North Star.md": "Ship [[Billing]].\n",
    "work/active/Billing.md": "Move to Stripe.\n- [ ] Write the webhook\n",
}
IN_HERMES, IN_CLAUDE = "Deploys go through make.", "Builds go through ninja."


@pytest.fixture(autouse=True)
def notes(me):
    me.write(NOTES)
    me.machine.write(".hermes/memories/MEMORY.md", IN_HERMES)
    me.call("cross_memory_claude_write", name="build", body=IN_CLAUDE)


def hermes_memory(me):
    return (me.home / ".hermes/memories/MEMORY.md").read_text()


def test_vault_search(tool):
    assert each("title", tool(query="stripe")) == ["Billing"]


def test_vault_get(tool):
    assert tool(title="Billing")["backlinks"] == ["brain/North Star.md"]


def test_vault_multi_get(tool):
    reply = tool(titles=["Billing", "North Star", "Nowhere"])
    assert (each("title", reply), len(reply["missing"])) == (["Billing", "North Star"], 1)


def test_vault_standup(tool):
    assert "Write the webhook" in tool()["text"]


def test_vault_status(tool):
    assert tool().items() >= {"ready": True, "notes": 2, "links": 1}.items()


def test_vault_reindex(tool, me):
    me.call("vault_status")
    me.write({"New.md": "A note."})
    assert tool()["notes"] == 3


def test_cross_memory_status(tool):
    assert tool()["claude_facts"] == 1


def test_cross_memory_search(tool):
    assert set(each("store", tool(query="through"))) == {"hermes", "claude"}


def test_cross_memory_claude_list(tool):
    assert each("name", tool()) == ["build"]


def test_cross_memory_claude_read(tool):
    assert tool(name="build")["body"] == IN_CLAUDE


def test_cross_memory_claude_write(tool, me):
    tool(name="style", body="Tabs.")
    assert "(style.md)" in next(me.home.glob(".claude/projects/*/memory/MEMORY.md")).read_text()


def test_cross_memory_hermes_list(tool):
    assert each("body", tool()) == [IN_HERMES]


def test_cross_memory_hermes_add(tool, me):
    tool(body="Tabs.")
    assert hermes_memory(me).strip() == f"{IN_HERMES}\n§\nTabs."


def test_cross_memory_sync(tool, me):
    tool(confirm=True)
    assert (IN_CLAUDE in hermes_memory(me), len(me.call("cross_memory_claude_list")["results"])) == (True, 2)


def test_cross_memory_forget(tool, me):
    tool(name=IN_HERMES, confirm=True)
    assert hermes_memory(me) == ""
