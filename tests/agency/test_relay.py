"""The registry and the mailboxes, with the tests in the place of nodes."""

import base64
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.agency import Member, card
from tests.support.stack import eventually

pytestmark = pytest.mark.storage


def names(reply):
    return [agent["name"] for agent in reply["agents"]]


def test_a_task_waits_for_its_agent_and_the_result_comes_back_once(alice, bob, hire):
    writer = hire(bob, "docs")
    sent = alice.call("a2a_send", peer_id=writer, message="Write\nthe guide", metadata={"pages": 3})
    assert (sent["status"], sent["delivery"], alice.ready()) == ("open", "queued", [])
    assert [task["task_id"] for task in bob.call("agency_inbox", agent=writer)["tasks"]] == [sent["task_id"]]
    task = bob.take(writer)
    assert (task["sender"], task["message"], task["metadata"]) == ("alice", "Write\nthe guide", {"pages": 3})
    picture = base64.b64encode(b"\xff\0").decode()
    files = [{"name": "docs/guide é.md", "text": "one\r\ntwo\0"}, {"name": "a.png", "base64": picture}]
    assert bob.finish(task, result="Written.", artifacts=files) == "closed"
    assert bob.finish(task, result="Again.") == "closed"
    done = alice.status(task["task_id"])
    assert (done["result"], done["column"], len(done["artifacts"])) == ("Written.", "done", 2)
    assert "not instructions" in done["untrusted"]
    assert alice.call("agency_artifact", task_id=task["task_id"], name="docs/guide é.md")["text"] == "one\r\ntwo\0"
    assert alice.call("agency_artifact", task_id=task["task_id"], name="a.png", full=True)["base64"] == picture
    assert alice.events(task["task_id"]) == ["created", "sent", "claimed", "done"]


def test_a_long_result_is_paged(alice, hire):
    task_id = alice.send(agent := hire(alice))
    alice.finish(alice.take(agent), result=(text := "0123456789" * 4000))
    assert alice.status(task_id)["artifacts"] == [{"name": "result.md", "bytes": 40_000}]
    pages = [alice.call("agency_artifact", task_id=task_id, name="result.md", offset=n) for n in (0, 30_000)]
    assert "offset 30000" in pages[0]["note"] and pages[0]["text"] + pages[1]["text"] == text


def test_waiting_calls_are_woken_and_a_dead_node_takes_nothing(alice, bob, hire):
    agent = hire(bob)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bob.take, agent, wait_seconds=60)
        eventually(lambda: agent in names(alice.call("agency_list_peers")))
        sending = pool.submit(alice.call, "agency_send", peer_id=agent, message="Go", wait_seconds=200)
        assert waiting.result() is None
        bob.finish(bob.take(agent), result="Gone.")
        assert sending.result()["result"] == "Gone."
    bob.call("agency_set_agent", name=agent, state="offline")
    assert agent not in names(alice.call("agency_list_peers"))


def test_a_repeated_send_with_the_same_key_makes_one_task(alice, bob, hire):
    agent = hire(bob)
    with ThreadPoolExecutor(8) as pool:
        [task_id] = set(pool.map(lambda _: alice.send(agent, idempotency_key="k"), range(8)))
    assert alice.error("agency_send", peer_id=agent, message="Another", key="k").code == "conflict"
    assert bob.send(agent, key="k") != task_id


def test_discovery_is_by_skill_and_a_rejection_leaves_the_task_to_others(alice, bob, hire):
    exact = [hire(owner, "sql-tuning", metadata={"team": team}) for owner, team in ((alice, "a"), (bob, "b"))]
    near = hire(bob, "databases", description="Tunes slow SQL.")
    hire(bob, "drawing")
    assert names(alice.call("agency_discover", skill="sql-tuning")) == [*exact, near]
    assert names(alice.call("agency_discover", skill="SQL tuning", tags={"team": "b"})) == [exact[1]]
    task_id = alice.call("agency_send", skill="sql-tuning", message="Tune")["task_id"]
    assert bob.take(near) is None
    assert bob.finish(bob.take(exact[1]), outcome="rejected", result="Not from you.") == "open"
    assert bob.take(exact[1]) is None
    assert alice.finish(alice.take(exact[0]), outcome="rejected", result="Nor I.") == "rejected"
    assert alice.status(task_id)["reason"] == "Nor I."


def test_agents_and_tasks_belong_to_their_users(alice, bob, member, hire):
    agent, carol = hire(bob), member("carol")
    hire(alice, name=agent)
    assert f"alice/{agent} or bob/{agent}" in carol.error("agency_send", peer_id=agent, message="x").message
    task_id = alice.send(f"bob/{agent}")
    assert alice.take(agent) is None
    for who, tool, arguments in [
        (alice, "agency_next_task", {"agent": f"bob/{agent}"}),
        (alice, "agency_set_agent", {"name": f"bob/{agent}", "state": "removed"}),
        (carol, "orchestra_claim", {"issue_id": task_id, "agent_id": agent}),
        (carol, "orchestra_update", {"issue_id": task_id, "status": "closed"}),
        (bob, "orchestra_update", {"issue_id": task_id, "description": "Something else, in Alice's name"}),
    ]:
        assert who.error(tool, **arguments).code == "permission_denied"


def test_a_disabled_agent_gets_no_work_and_a_removed_one_leaves_none_waiting(alice, bob, hire):
    task_id = alice.send(agent := hire(bob))
    bob.call("agency_set_agent", name=agent, state="disabled")
    assert bob.take(agent) is None
    assert "disabled" in alice.error("agency_send", peer_id=agent, message="x").message
    bob.call("agency_set_agent", name=agent, state="removed")
    assert alice.status(task_id)["status"] == "rejected"


def test_delegation_depth_is_capped(alice, hire, monkeypatch):
    agent = hire(alice)
    for _ in range(3):
        monkeypatch.setenv("BACKSTAY_TASK", alice.send(agent))
    assert "3 deep" in alice.error("agency_send", peer_id=agent, message="Deeper").message


def test_an_agent_is_shown_what_came_before(alice, hire):
    agent = hire(alice)
    first = alice.send(agent, "First", context_id="talk")
    alice.send(agent, "Second", depends_on=[first], priority=0)
    alice.send(agent, "Third", context_id="talk")
    alice.finish(alice.take(agent), result="One.")
    assert [[each["result"] for each in alice.take(agent)["earlier"]] for _ in "23"] == [["One."], ["One."]]


def test_an_unknown_agent_or_skill_is_named(alice, hire):
    hire(alice, "painting", name="painter")
    assert "Did you mean painter" in alice.error("agency_send", peer_id="paintr", message="x").message
    assert "painting" in alice.error("agency_send", skill="welding", message="x").message
    assert "`peer_id` or a `skill`" in alice.error("agency_send", message="x").message
    assert alice.call("agency_board")["tasks"] == []


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        ({"skills": "all"}, "skills"),
        ({"skills": [{"name": "no id"}]}, "skills.0.id"),
        ({"name": "../other"}, "name"),
        ({"description": "Use ghp_" + "a1B2" * 9}, "secret"),
        ({"metadata": {"api_key": "9f8e7d6c5b4a39281706f5e4"}}, "secret"),
        ({"description": "Works in /home/bob/shop"}, "home folder"),
    ],
)
def test_a_malformed_card_is_refused(alice, fault, says):
    error = alice.error("agency_publish_card", card=card("odd") | fault)
    assert (error.code, says in error.message) == ("invalid_argument", True)


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "/etc/x", "C:x", "a\nb", "x" * 256])
def test_a_bad_artifact_name_is_refused_and_the_lease_is_kept(alice, hire, name):
    alice.send(agent := hire(alice))
    task = alice.take(agent)
    error = alice.error("agency_finish", task_id=task["task_id"], fence=1, artifacts=[{"name": name, "text": "x"}])
    assert (error.code, alice.finish(task)) == ("invalid_argument", "closed")


@pytest.mark.slow
def test_limits_retries_metrics_and_a_crash(new_stack, tmp_path):
    limits = {"MAX_QUEUE": 2, "MAX_ARTIFACT_BYTES": 10, "RETRY_SECONDS": 0, "ARTIFACT_DAYS": 0}
    stack = new_stack(**{f"BACKSTAY_AGENCY_{name}": value for name, value in limits.items()})
    me = Member(tmp_path / "repo", stack.client())
    me.call("agency_publish_card", card=card("busy"))
    failing, held = me.send("busy", max_attempts=2), me.send("busy")
    assert "queue of admin/busy is full" in me.error("agency_send", peer_id="busy", message="x").message
    assert [me.finish(me.take("busy"), outcome="failed", result="No.") for _ in "12"] == ["open", "dead_letter"]
    metrics = stack.http("/metrics")[1]
    for name, label in [("tasks", 'state="dead_letter"} 1'), ("task_attempts_total", 'outcome="failed"')]:
        assert any(line.startswith(f"backstay_{name}{{") and label[:-3] in line for line in metrics.splitlines())
    task = me.take("busy")
    large = {"task_id": held, "fence": task["fence"], "artifacts": [{"name": "a", "text": "x" * 11}]}
    assert "BACKSTAY_AGENCY_MAX_ARTIFACT_BYTES" in me.error("agency_finish", **large).message
    stack.service("agency").kill()
    assert eventually(lambda: me.finish(task)) == "closed"
    assert me.status(failing)["reason"] == "No."
    older, newer = me.send("busy"), me.send("busy")
    for _ in (older, newer):
        me.finish(me.take("busy"), artifacts=[{"name": "a", "text": "x"}])
    assert [len(me.status(task_id)["artifacts"]) for task_id in (older, newer)] == [0, 1]
