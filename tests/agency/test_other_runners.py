"""A node with no Hermes, whose tasks are done by the real Claude Code and Codex against a scripted model."""

import json

import pytest

from tests.support.host_tools import write
from tests.support.hosts import CODEX_CONFIG
from tests.support.needs import program
from tests.support.scripted_model import ScriptedModel
from tests.support.stack import eventually

pytestmark = [pytest.mark.hosts, pytest.mark.parametrize("host", ["claude", "codex"])]
PRICES = "def total(prices: list[int]) -> int:\n    return sum(prices)\n"


@pytest.fixture
def model(host):
    program(host)
    with ScriptedModel([]) as scripted:
        yield scripted


def set_up(machine, host, model, *, may_write):
    """The owner's own settings of the host, which are all that decides what a task may do."""
    if host == "claude":
        env = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy"}
        env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        permissions = {"defaultMode": "acceptEdits" if may_write else "default"}
        machine.write(".claude/settings.json", json.dumps({"env": env, "permissions": permissions}))
    else:
        mode = "danger-full-access" if may_write else "read-only"
        machine.write(".codex/config.toml", f'sandbox_mode = "{mode}"\n' + CODEX_CONFIG.format(url=model.url))


def test_a_task_is_done_as_far_as_the_hosts_own_settings_allow(host, alice, member, bobs, model, tmp_path):
    alice.commit({"prices.py": PRICES, "name": str(tmp_path)})
    alice.git("clone", alice.root, checkout := bobs.home / "shop")
    agent = f"{host}-coder"
    bobs.write("backstay/agency.toml", f'[profiles.{agent}]\nrunner = "{host}"\n')
    bobs.agency("allow", "carol")
    bobs.agency("allow", "alice", "--full", "--repo", checkout)
    edit = write(host, bobs.home / f"backstay/agency/{agent}/work/tree/cart.py", "from prices import amount\n")
    model.steps = [edit, None, edit]
    with bobs.node(agent):
        carol = member("carol")
        limited = carol.status(eventually(lambda: carol.send(agent)), wait_seconds=200)
        assert (limited["status"], model.requests) == ("rejected", [])

        set_up(bobs, host, model, may_write=False)
        refused = alice.call("agency_send", peer_id=agent, message="--help me", coding=True, wait_seconds=200)
        assert "--help me" in json.dumps(model.requests[0])
        assert refused["result"].startswith("Done.") and "No file was changed" in refused["result"], refused
        assert host != "claude" or "refused: Write" in refused["result"]

        set_up(bobs, host, model, may_write=True)
        done = alice.call("agency_send", peer_id=agent, message="Add a cart", coding=True, wait_seconds=200)
    assert (done["status"], done["result"], done.get("verdict")) == ("closed", "Done.", "failed"), done
    alice.apply(alice.call("agency_artifact", task_id=done["task_id"], name="change.patch")["text"])
    assert alice.read("cart.py") == "from prices import amount\n"
