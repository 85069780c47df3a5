"""Routing, plans, bids, escalation and the autonomy rules."""

import pytest

from backstay.features.agency import policy
from tests.support.stack import BACKSTAY

pytestmark = pytest.mark.storage


def route(who, text, target="auto", **more):
    return who.call("orch_route", task_description=text, target_agent=target, **more)


def test_routing_is_by_name_skill_or_text_and_remembers_corrections(alice, hire):
    coder, admin = hire(alice, "backend", "endpoints"), hire(alice, "databases")
    assert route(alice, "Anything", admin)["assignee"] == f"alice/{admin}"
    assert route(alice, "Add an endpoint for orders")["assignee"] == f"alice/{coder}"
    assert route(alice, "Write the schema migration", "backend")["assignee"] == f"alice/{coder}"
    alice.call("a2a_log_routing_correction", task_type="schema migrations", wrong_target=coder, correct_target=admin)
    assert route(alice, "Write the schema migration", "backend")["assignee"] == f"alice/{admin}"
    assert route(alice, "Write a handler", "backend", validation="tests pass")["assignee"] == f"alice/{coder}"
    assert alice.call("orch_list_tasks", assignee=admin, status="queued")["total"] == 2
    assert alice.error("orch_route", task_description="Juggle").code == "not_found"


def test_only_the_orchestrator_profile_has_the_orch_tools(alice, monkeypatch):
    monkeypatch.setenv("BACKSTAY_AGENT", "default")
    assert "backstay agency promote default" in alice.error("backstay_call", name="orch_list_tasks").message
    policy.path().write_text('orchestrator = "default"')
    assert alice.call("orch_list_tasks")["total"] == 0


def test_what_needs_a_person_is_held_until_they_approve(alice, hire):
    agent = hire(alice)
    assert route(alice, "Rotate the API keys", agent, approved=True)["status"] == "escalated"
    held = route(alice, "Deploy the shop", agent)
    assert (held["delivery"], alice.take(agent)) == ("held", None)
    alice.call("orchestra_update", issue_id=held["task_id"], status="open")
    task = alice.take(agent)
    asked = alice.call("orch_escalate", task_id=task["task_id"], reason="Which region?")
    assert asked["reason"] == "Which region?" and f"approve {task['task_id']}" in asked["note"]
    assert alice.error("agency_finish", task_id=task["task_id"], fence=task["fence"]).code == "conflict"
    assert route(alice, "Deploy the blog", agent, approved=True)["status"] == "open"


def test_approving_again_does_not_repeat_the_work(bob, bobs, hire):
    agent = hire(bob)
    task_id = route(bob, "Deploy the shop", agent)["task_id"]
    bobs.agency("approve", task_id)
    bob.finish(bob.take(agent), result="Deployed.")
    assert "is done" in bobs.run(BACKSTAY, "agency", "approve", task_id, check=False).stderr
    assert (bob.status(task_id)["result"], bob.take(agent)) == ("Deployed.", None)


@pytest.mark.parametrize(
    ("action", "level"),
    [
        ("read_file", "autonomous"),
        ("Run the tests", "notify"),
        ("review the logs, then delete the old backups", "ask"),
        ("delete", "ask"),
        ("juggle", "ask"),
        ("billing", "never"),
        ("disable the firewall", "never"),
    ],
)
def test_default_autonomy(alice, action, level):
    assert alice.call("agency_check_autonomy", action=action)["level"] == level


def test_the_owner_changes_the_rules(alice):
    task = {"title": "Tidy the imports", "description": "They are unsorted."}
    assert alice.call("agency_create_proactive_task", **task)["column"] == "ready"
    rules = (
        '[autonomy]\r\ncreate_task = "ask"\r\n"touch legacy" = "never"\r\n[profiles.ops.autonomy]\r\ndeploy = "notify"'
    )
    policy.path().write_bytes(rules.encode("utf-8-sig"))
    assert alice.call("agency_create_proactive_task", **task)["status"] == "escalated"
    assert alice.call("agency_check_autonomy", action="edit and touch legacy code")["level"] == "never"
    assert alice.call("agency_check_autonomy", action="deploy", agent="ops")["level"] == "notify"
    policy.path().write_text('[sender]\nbob = "blocked"')
    assert "`sender` is not one of" in alice.error("agency_check_autonomy", action="read").message


def test_a_plan_is_made_whole_and_its_epic_closes_with_its_last_step(alice, hire):
    agent = hire(alice, "masonry")
    goal = {"task_description": "Build a wall"}
    assert (
        "earlier" in alice.error("orch_decompose", **goal, steps=[{"title": "a"}, {"title": "b", "after": [2]}]).message
    )
    assert alice.ready() == []
    steps = [{"title": "Measure"}, {"title": "Lay bricks", "skill": "masonry", "after": [1]}]
    plan = alice.call("orch_decompose", **goal, steps=steps)
    measure, lay = (task["task_id"] for task in plan["tasks"])
    alice.call("orch_route", task_id=lay, target_agent="masonry")
    assert alice.take(agent) is None
    alice.call("orchestra_update", issue_id=measure, status="closed")
    alice.finish(alice.take(agent))
    assert alice.call("orch_status", task_id=plan["task_id"])["column"] == "done"


@pytest.mark.parametrize(
    ("goal", "titles"),
    [
        ("Dig, then pour; build and then paint", ["Dig", "pour", "build", "paint"]),
        ("A wall:\r\n1. Dig\r\n2) Pour", ["Dig", "Pour"]),
        ("If dry then dig", ["Plan: If dry then dig", "Do: If dry then dig", "Check: If dry then dig"]),
    ],
)
def test_without_a_model_a_plan_follows_the_wording(alice, goal, titles):
    plan = alice.call("orch_decompose", task_description=goal)
    assert [task["title"] for task in plan["tasks"]] == titles
    assert (alice.ready(), "No model" in plan["note"]) == ([plan["tasks"][0]["task_id"]], True)
    assert alice.error("orch_decompose", task_description=" ").code == "invalid_argument"


def test_workflows_are_packaged_or_the_owners(alice, hire, tmp_path):
    tester = hire(alice, "testing")
    alice.commit({"name": str(tmp_path)})
    assert "`goal`" in alice.error("agency_execute_workflow", name="bugfix").message
    plan = alice.call("agency_execute_workflow", name="bugfix", context={"goal": "totals of {empty} carts"})
    assert [task["column"] for task in plan["tasks"]] == ["queued", "waiting", "waiting"]
    task = alice.take(tester)
    assert "totals of {empty} carts" in task["message"] and task["commit"] == alice.git("rev-parse", "HEAD")
    policy.path().write_text(f'[[workflows.bugfix]]\ntitle = "Pray for {{who}}"\nskill = "{tester}"')
    assert alice.call("a2a_execute_workflow", name="bugfix", context={"who": 7})["tasks"][0]["title"] == "Pray for 7"
    assert "feature" in alice.error("agency_execute_workflow", name="none").message


def test_bids_rank_by_availability_skills_record_and_estimate(alice, hire):
    offline, unskilled, unreliable, slow, quick = (hire(alice, "oil" if n == 1 else "ink") for n in range(5))
    alice.send(unreliable, max_attempts=1)
    alice.finish(alice.take(unreliable), outcome="failed")
    for agent in (unskilled, slow, quick):
        alice.take(agent)
    minutes = {offline: 1, unskilled: 1, unreliable: 1, slow: 30, quick: 20}
    bids = [{"agent": agent, "estimated_minutes": estimate} for agent, estimate in minutes.items()]
    auction = {"task_id": "logo", "title": "Draw a logo", "skills": ["ink"]}
    ranked = alice.call("agency_bid_task", **auction, bids=bids)
    assert [bid["agent"][6:] for bid in ranked["bids"]] == [quick, slow, unreliable, unskilled, offline]
    alice.call("agency_bid_task", **auction, assign_winner=True)
    assert alice.take(quick)["task_id"] == ranked["task_id"]
    assert "looks like" in alice.error("agency_bid_task", **auction, bids=[{"price": 1}]).message


def test_with_no_bids_or_skills_the_tasks_words_choose_the_bidders(alice, hire):
    engraver, _ = hire(alice, "engraving"), hire(alice, "juggling")
    assert alice.call("agency_bid_task", task_id=alice.track("Engraving a plate"))["winner"] == f"alice/{engraver}"
    assert "Nobody bids" in alice.error("agency_bid_task", task_id=alice.track("Yodel")).message


def test_an_empty_answer_names_the_filter_that_emptied_it(alice, hire):
    agent = hire(alice, "etching")
    assert "`tags`" in alice.call("agency_discover", skill="etching", tags={"floor": "2"})["note"]
    assert "`tenant`" in alice.call("agency_registry", tenant="nobody")["note"]
    assert agent in str(alice.call("agency_registry", tenant="default", include_stale=True)["agents"])
