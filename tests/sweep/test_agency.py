"""The toolsets agency and relay, and the `orch_*` tools."""

import pytest

from backstay_cli.features.agency.node import control
from tests.support.agency import card
from tests.sweep.shop import each

pytestmark = [pytest.mark.usefixtures("on_relay"), pytest.mark.filterwarnings("ignore::ResourceWarning")]


@pytest.fixture(autouse=True)
def team(me):
    me.hire("coder", "backend", "debugging")
    me.hire("tester", "testing")


@pytest.fixture
def profile(me):
    """The one that the tools take when none is named."""
    me.machine.write(".hermes/SOUL.md", "I help.")
    yield "default"
    control.stop("default")


def test_agency_publish_card(tool, me):
    tool(card=card("painter", "colours"))
    assert each("name", me.call("agency_discover", skill="colours")["agents"]) == ["painter"]


def test_agency_set_agent(tool, me):
    tool(name="coder", state="disabled")
    assert "disabled" in me.error("agency_send", peer_id="coder", message="Work.").message


def test_agency_discover(tool):
    assert each("name", tool(skill="testing")["agents"]) == ["tester"]


def test_agency_registry(tool):
    assert each("name", tool(include_stale=True)["agents"]) == ["coder", "tester"]


def test_agency_list_peers(tool, me):
    me.take("tester")
    assert each("name", tool()["agents"]) == ["tester"]


def test_agency_send(tool, me):
    task_id = tool(skill="testing", message="Test the cart.")["task_id"]
    assert me.take("tester")["task_id"] == task_id


def test_agency_inbox(tool, me):
    me.export(BACKSTAY_AGENT="coder")
    task_id = me.send("coder")
    assert each("task_id", tool()["tasks"]) == [task_id]


def test_agency_next_task(tool, me):
    me.send("coder", "Mend the cart.")
    assert tool(agent="coder")["task"]["message"] == "Mend the cart."


def test_agency_finish(tool, me):
    task_id = me.send("coder")
    tool(task_id=task_id, fence=me.take("coder")["fence"], result="Mended.")
    assert me.status(task_id)["result"] == "Mended."


def test_agency_status(tool, me):
    task_id = me.send("coder")
    me.finish(me.take("coder"), result="Mended.")
    assert tool(task_id=task_id).items() >= {"status": "closed", "result": "Mended."}.items()


def test_agency_artifact(tool, me):
    task_id = me.send("coder")
    me.finish(me.take("coder"), artifacts=[{"name": "notes.md", "text": "Why."}])
    assert tool(task_id=task_id, name="notes.md")["text"] == "Why."


def test_agency_board(tool, me):
    me.track(depends_on=[me.track()])
    assert tool()["counts"] == {"ready": 1, "waiting": 1}


def test_agency_bid_task(tool, me):
    tool(task_id=(task_id := me.track()), skills=["testing"], assign_winner=True)
    assert me.take("tester")["task_id"] == task_id


def test_agency_execute_workflow(tool, me):
    me.commit({"README": str(me.root)})
    tool(name="bugfix", context={"goal": "totals of empty carts"})
    assert "totals of empty carts" in me.take("tester")["message"]


def test_agency_create_proactive_task(tool, me):
    assert [tool(title="Tidy the imports", description="They are unsorted.")["task_id"]] == me.ready()


def test_agency_check_autonomy(tool):
    assert tool(action="delete the old backups")["level"] == "ask"


def test_agency_log_routing_correction(tool, me):
    tool(task_type="load tests", wrong_target="coder", correct_target="tester")
    assert me.call("orch_route", task_description="Write backend load tests")["assignee"].endswith("/tester")


def test_agency_start_node(tool, profile):
    assert tool()["pid"] == control.state(profile).pid


def test_agency_stop_node(tool, me, profile):
    me.call("agency_start_node")
    tool()
    assert not control.state(profile).running


def test_agency_info(tool, me, profile):
    me.machine.write("backstay/agency.toml", 'orchestrator = "default"')
    assert tool().items() >= {"profile": profile, "orchestrator": True, "node_running": False}.items()


def test_orch_route(tool, me):
    task_id = tool(task_description="Test the cart.", target_agent="testing")["task_id"]
    assert me.take("tester")["task_id"] == task_id


def test_orch_decompose(tool, me):
    first, _ = each("task_id", tool(task_description="Measure, then lay the bricks")["tasks"])
    assert me.ready() == [first]


def test_orch_status(tool, me):
    assert tool(task_id=me.send("coder"))["column"] == "queued"


def test_orch_list_tasks(tool, me):
    _, task_id = me.send("coder"), me.send("tester")
    assert each("task_id", tool(assignee="tester")["tasks"]) == [task_id]


def test_orch_escalate(tool, me):
    tool(task_id=(task_id := me.send("coder")), reason="Which region?")
    assert (me.status(task_id)["status"], me.take("coder")) == ("escalated", None)
