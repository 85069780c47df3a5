"""The tracker: dependencies, claims, leases and fences."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from backstay import BackstayError
from tests.support.agency import Member
from tests.support.stack import eventually

pytestmark = pytest.mark.storage


def test_ready_is_by_priority_and_waits_for_dependencies(alice):
    chore, bug = alice.track("Tidy", type="chore", priority=4), alice.track("Crash", type="bug", priority=0)
    release = alice.track("Release", priority=0, depends_on=[bug])
    assert alice.ready() == [bug, chore]
    assert bug in alice.error("orchestra_claim", issue_id=release).message
    alice.call("orchestra_claim", issue_id=bug, agent_id="one")
    assert alice.ready() == [chore]
    alice.call("orchestra_update", issue_id=bug, status="closed", note="Fixed.")
    assert alice.ready() == [release, chore]
    assert alice.events(bug) == ["created", "claimed", "done"]
    assert alice.status(bug)["result"] == "Fixed."
    assert alice.call("agency_board")["counts"] == {"ready": 2, "done": 1}


def test_a_project_is_shared_by_its_clones_and_by_no_other(alice, bob, tmp_path):
    before_git = alice.track()
    alice.commit({"name": str(tmp_path)})
    assert alice.ready() == [before_git]
    alice.git("clone", alice.root, tmp_path / "clone")
    issue = alice.track()
    assert Member(tmp_path / "clone", bob.client).ready() == [issue]
    assert Member(tmp_path / "other", bob.client).ready() == []


def test_one_of_many_claims_wins(alice):
    issue = alice.track()

    def claim(number):
        try:
            return alice.call("orchestra_claim", issue_id=issue, agent_id=f"agent-{number}")["status"]
        except BackstayError as error:
            return error.code

    with ThreadPoolExecutor(12) as pool:
        assert sorted(pool.map(claim, range(12))) == ["claimed"] + ["conflict"] * 11


@pytest.mark.parametrize("proof", [{}, {"agent_id": "old"}, {"fence": 1}])
def test_an_expired_lease_is_ready_again_and_its_holder_cannot_finish(alice, proof):
    issue = alice.track()
    alice.call("orchestra_claim", issue_id=issue, agent_id="old", lease_seconds=0.01)
    eventually(lambda: alice.ready() == [issue])
    close = {"issue_id": issue, "status": "closed"}
    assert alice.error("orchestra_update", **close, **proof).code == "conflict"
    assert alice.error("orchestra_heartbeat", agent_id="old").code == "conflict"
    assert alice.call("orchestra_claim", issue_id=issue, agent_id="new")["fence"] == 2
    assert alice.error("orchestra_update", **close, **proof).code == "conflict"
    alice.call("orchestra_update", **close, agent_id="new")
    assert alice.error("orchestra_update", **close, agent_id="new").code == "conflict"
    assert alice.events(issue).count("done") == 1


def test_a_holder_is_the_token_and_the_agent(alice, bob):
    issue = alice.track()
    claim = alice.call("orchestra_claim", issue_id=issue, agent_id="coder")
    assert claim["holder"] == "alice/coder"
    assert alice.call("orchestra_claim", issue_id=issue, agent_id="coder")["fence"] == claim["fence"]
    assert bob.error("orchestra_claim", issue_id=issue, agent_id="coder").code == "conflict"
    assert bob.error("orchestra_update", issue_id=issue, status="closed", fence=claim["fence"]).code == "conflict"
    alice.call("orchestra_update", issue_id=issue, status="open")
    assert bob.call("orchestra_claim", issue_id=issue)["holder"] == "bob"


def test_a_heartbeat_renews_every_lease_until_the_task_is_cancelled(alice, bob):
    issues = [alice.track(), alice.track()]
    for issue in issues:
        alice.call("orchestra_claim", issue_id=issue, agent_id="beating")
    renewed = alice.call("orchestra_heartbeat", agent_id="beating")["renewed"]
    assert [(each["issue_id"], each["status"]) for each in renewed] == [(issue, "in_progress") for issue in issues]
    bob.call("orchestra_update", issue_id=issues[0], status="cancelled")
    assert alice.error("orchestra_heartbeat", issue_id=issues[0], agent_id="beating").code == "conflict"


def test_a_task_that_keeps_expiring_is_a_dead_letter_until_it_is_reopened(alice):
    issue = alice.track()
    for _ in range(3):
        eventually(lambda: alice.call("orchestra_claim", issue_id=issue, lease_seconds=0.001))
        eventually(lambda: alice.status(issue)["status"] != "claimed")
    assert (alice.status(issue)["status"], alice.ready()) == ("dead_letter", [])
    alice.call("orchestra_update", issue_id=issue, status="open")
    assert (alice.status(issue)["attempts"], alice.ready()) == (0, [issue])


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=3, max_size=10))
def test_exactly_the_dependencies_that_make_a_cycle_are_refused(alice, edges):
    issues, reaches = [alice.track() for _ in range(5)], {(n, n) for n in range(5)}
    for task, needs in edges:
        edit = {"issue_id": issues[task], "depends_on": [issues[needs]]}
        if (needs, task) in reaches:
            assert "cycle" in alice.error("orchestra_update", **edit).message
        else:
            alice.call("orchestra_update", **edit)
            reaches |= {(a, d) for a, b in reaches for c, d in reaches if (b, c) == (task, needs)}
    free = {issues[n] for n in range(5) if not any(a == n != b for a, b in reaches)}
    assert set(alice.ready()) & set(issues) == free


@pytest.mark.parametrize(
    ("arguments", "code", "says"),
    [
        ({"title": " "}, "invalid_argument", "needs some text"),
        ({"title": "a\0b"}, "invalid_argument", "NUL"),
        ({"title": "x" * 501}, "too_large", "may have 500"),
        ({"title": "x", "description": "é" * 50_001}, "too_large", "BACKSTAY_AGENCY_MAX_TEXT_BYTES"),
        ({"title": "x", "depends_on": ["iss-999999"]}, "not_found", "iss-999999"),
        ({"title": "x", "depends_on": ["'; DROP TABLE agency_tasks"]}, "not_found", "iss-001"),
    ],
)
def test_a_bad_issue_is_refused_whole(alice, arguments, code, says):
    error = alice.error("orchestra_track", **arguments)
    assert (error.code, says in error.message, alice.ready()) == (code, True, [])


def test_the_board_shows_others_text_safely(alice, stack):
    first = alice.track("Ünïcode \x1b[2J title")
    alice.track("Second", depends_on=[first])
    shown = stack.cli("board", cwd=alice.root).stdout
    assert "ready (1)" in shown and "Ünïcode" in shown and f"after {first}" in shown and "\x1b" not in shown


def test_the_board_pages_a_column_with_each_tasks_latest_event(alice):
    tasks = [alice.track(f"Task {number}") for number in range(4)]
    alice.call("orchestra_claim", issue_id=tasks[0])
    alice.call("orchestra_update", issue_id=tasks[2], note="Half done.")
    board = alice.call("agency_board", column="ready", limit=1, offset=1, details=True)
    [row] = board["tasks"]
    assert (row["task_id"], row["latest"]["detail"]) == (tasks[2], "Half done.")
    assert board["counts"] == {"ready": 3, "running": 1}
    assert row["project"] == f"path:{alice.root}" and row["project"] in board["projects"]


def test_the_registry_comes_in_pages(alice, hire):
    for _ in range(3):
        hire(alice)
    everyone = alice.call("agency_registry", include_stale=True)["agents"]
    page = alice.call("agency_registry", include_stale=True, limit=1, offset=1)
    assert (page["agents"], page["total"]) == (everyone[1:2], len(everyone))
