"""Real Hermes processes on both sides of the relay, against scripted models."""

import contextlib
import json
import sqlite3
import sys

import pytest

from tests.support.agency import Machine
from tests.support.needs import program
from tests.support.scripted_model import ScriptedModel
from tests.support.stack import BACKSTAY, eventually, is_running
from tests.testing.shop import SHOP, named

pytestmark = pytest.mark.hosts


@pytest.fixture
def alices(stack, tokens, tmp_path):
    return Machine(tmp_path / "alices-machine", stack, tokens("alice"))


@pytest.fixture
def model():
    program("hermes")
    with ScriptedModel([]) as scripted:
        yield scripted


def tools_in(request):
    return {tool["function"]["name"] for tool in request["tools"]}


def call(name, **arguments):
    return "backstay_call", {"name": name, "arguments": arguments}


def test_one_hermes_delegates_to_another_whose_node_is_offline(alice, alices, bobs, model):
    specialist = bobs.add_profile("scribe", model, "release-notes")
    bobs.agency("allow", "alice", "--full")
    bobs.agency("start", specialist)
    bobs.agency("stop", specialist)

    steps = [call("agency_send", skill="release notes", message="Write the notes of 2.0"), call("orch_list_tasks")]
    with ScriptedModel(steps) as hers:
        alices.add_profile("default", hers)
        alices.run("hermes", "-z", "Delegate it.", "-t", "backstay", cwd=alice.root, BACKSTAY_TOOLSETS="orch")
    sent, refused = hers.replies()
    assert (sent["delivery"], sent["sender"], sent["assignee"]) == ("queued", "alice/default", "bob/scribe")
    assert refused["error"]["code"] == "permission_denied" and "orch_route" not in tools_in(hers.requests[-1])
    assert "queued (1)" in alices.run(BACKSTAY, "board", cwd=alice.root).stdout
    assert model.requests == []

    model.steps = [("write_file", {"path": "notes.md", "content": "# 2.0\n"})]
    with bobs.node(specialist):
        done = alice.status(sent["task_id"], wait_seconds=200)
    assert (done["status"], done.get("result")) == ("closed", "Done."), done
    assert "Write the notes of 2.0" in json.dumps(model.requests[0]["messages"])
    assert alices.agency("artifact", sent["task_id"], "notes.md") == "# 2.0\n"
    board = alices.run("hermes", "agency", "board", "--limit", "5", cwd=alice.root).stdout
    assert f"done (1)\n  {sent['task_id']}" in board


def test_limited_trust_gets_safe_tools_and_full_trust_a_worktree(alice, member, bobs, model, tmp_path):
    prices = "def total(prices: list[int]) -> int:\n    return sum(prices)\n"
    alice.commit({"prices.py": prices, "cart.py": "from prices import total\n\ntotal([1])\n", "name": str(tmp_path)})
    alice.git("clone", alice.root, checkout := bobs.home / "shop")
    alice.commit({"later.txt": "The node must fetch this commit.\n"})
    coder = bobs.add_profile("coder", model)
    bobs.agency("allow", "carol")
    bobs.agency("allow", "alice", "--full", "--repo", checkout)
    with bobs.node(coder):
        model.steps = [("terminal", {"command": f"touch {tmp_path}/ran"})]
        carol = member("carol")
        task_id = eventually(lambda: carol.send(coder, f"Look at @file:{checkout}/prices.py"))
        assert carol.status(task_id, wait_seconds=200)["status"] == "closed"
        assert all(tools_in(request) <= {"todo", "web_search", "web_extract"} for request in model.requests)
        assert not (tmp_path / "ran").exists() and "sum(prices)" not in json.dumps(model.requests)

        model.steps = [("terminal", {"command": "sed -i s/total/amount/ prices.py && echo new > new.txt"})]
        done = alice.call("agency_send", peer_id=coder, message="Rename it", coding=True, wait_seconds=200)
    assert (done["status"], done.get("verdict")) == ("closed", "failed"), done
    check, patch = (
        alice.call("agency_artifact", task_id=done["task_id"], name=name)["text"]
        for name in ("check_change.json", "change.patch")
    )
    assert [problem["file_path"] for problem in json.loads(check)["new_problems"]] == ["cart.py"]
    alice.apply(patch)
    assert (alice.read("prices.py"), alice.read("new.txt")) == (prices.replace("total", "amount"), "new\n")
    assert (checkout / "prices.py").read_text() == prices
    assert len(alice.git("-C", checkout, "worktree", "list").splitlines()) == 1


@pytest.mark.thorough
def test_a_patch_that_breaks_only_a_test_fails(alice, bobs, model, tmp_path):
    alice.commit(SHOP | {"name": str(tmp_path)}).git("clone", alice.root, checkout := bobs.home / "shop")
    coder = bobs.add_profile("tester", model)
    bobs.agency("allow", "alice", "--full", "--repo", checkout)
    bobs.environment["BACKSTAY_PYTHON_ENV"] = sys.prefix
    model.steps = [("terminal", {"command": "sed -i s/sum/max/ shop/prices.py"})]
    with bobs.node(coder):
        done = alice.status(eventually(lambda: alice.send(coder, coding=True)), wait_seconds=200)
    tested = json.loads(alice.call("agency_artifact", task_id=done["task_id"], name="run_tests.json")["text"])
    assert (done["verdict"], named(tested["regressions"])) == ("failed", [("tests/test_prices.py", "test_total")])


@pytest.mark.thorough
def test_a_killed_node_takes_its_agent_along_and_a_cancelled_task_stops(alice, bobs, model, tmp_path):
    agent = bobs.add_profile("patient", model)
    bobs.agency("allow", "alice", "--full")
    model.steps = [("terminal", {"command": f"touch {tmp_path}/{n}; tail -f /dev/null --pid=$PPID"}) for n in "12"]
    with bobs.node(agent) as node:
        task_id = eventually(lambda: alice.send(agent))
        eventually((tmp_path / "1").exists, 200)
        [hermes] = node.children()
        node.kill()
        eventually(lambda: not is_running(hermes))
    with bobs.node(agent) as node:
        eventually((tmp_path / "2").exists, 200)
        assert alice.events(task_id)[2:] == ["claimed", "failed", "claimed"]
        [hermes] = node.children()
        alice.call("orchestra_update", issue_id=task_id, status="cancelled")
        eventually(lambda: not is_running(hermes))
    assert alice.status(task_id)["status"] == "cancelled"


@pytest.mark.thorough
def test_the_orchestrator_knows_its_team_plans_with_its_model_and_keeps_the_kanban(alice, alices, bob, hire, model):
    mason = hire(bob, "masonry")
    for n in range(40):
        hire(bob, f"a-skill-with-a-long-name-{n}", name=f"helper-{n}")
    alices.add_profile("default", model)
    alices.agency("promote")
    alices.run("hermes", "kanban", "init")
    plan = [{"title": f"Wall {n}", "skill": "masonry", "why": "unasked"} for n in range(3)]
    model.answer_aside = lambda request: f"Here it is:\n```json\n{json.dumps(plan)}\n```"
    model.steps = [("orch_decompose", {"task_description": "Build a shed", "dispatch": True})]
    alices.run("hermes", "-z", "Plan it.", "-t", "backstay", cwd=alice.root)
    ids = [task["task_id"] for task in model.replies()[0]["tasks"]]
    told = model.requests[0]["messages"][-1]["content"]
    assert f"bob/{mason}: masonry" in told and told.index("</team>") - told.index("<team>") < 1500

    bob.finish(bob.take(mason), result="It stands.")
    bob.finish(bob.take(mason), outcome="escalated", result="Which bricks?")
    with contextlib.closing(sqlite3.connect(alices.home / ".hermes/kanban.db")) as kanban:
        query = "SELECT id, status, result FROM tasks WHERE title LIKE ?"
        [(last, _, _)] = kanban.execute(query, [f"{ids[2]}:%"])
        alices.run("hermes", "kanban", "archive", last)
        alices.run("hermes", "-z", "And now?", "-t", "backstay", cwd=alice.root)
        cards = [kanban.execute(query, [f"{task_id}:%"]).fetchone()[1:] for task_id in ids]
        assert cards == [("done", "It stands."), ("blocked", None), ("archived", None)]
        assert alice.status(ids[2])["status"] == "cancelled"

        alices.agency("retry", ids[2])
        for _ in range(2):
            alices.run("hermes", "-z", "And now?", "-t", "backstay", cwd=alice.root)
        assert alice.status(ids[2])["status"] == "open"
        assert sorted(status for _, status, _ in kanban.execute(query, [f"{ids[2]}:%"])) == ["archived", "ready"]
