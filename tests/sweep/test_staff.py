"""The toolset staff, and the orchestrator's tools for it."""

import pytest

from backstay_cli.features.agency.node import control
from tests.support.needs import program
from tests.sweep.shop import each

pytestmark = [pytest.mark.usefixtures("on_relay"), pytest.mark.filterwarnings("ignore::ResourceWarning")]
PRESETS = """\
moa:
  default_preset: pair
  presets:
    pair:
      reference_models: [{provider: anthropic, model: big}]
      aggregator: {provider: openrouter, model: a/mid}
"""


@pytest.fixture
def painter(me):
    me.call("agency_create_agent", name="painter", department="design", skills=["colours"])
    return "agency-painter"


@pytest.fixture
def presets(me):
    me.machine.write(".hermes/config.yaml", PRESETS)


def states(me):
    return each("state", me.call("agency_roster", query="painter"))


def test_agency_create_agent(tool, me):
    tool(name="painter", department="Design", skills=["colours"])
    assert each("name", me.call("agency_discover", skill="colours")["agents"]) == ["agency-painter"]


def test_agency_roster(tool, painter):
    assert each("name", tool(query="colours")) == [painter]


def test_agency_disable_agent(tool, me, painter):
    tool(name=painter)
    assert states(me) == ["disabled"]


def test_agency_enable_agent(tool, me, painter):
    me.call("agency_disable_agent", name=painter)
    tool(name=painter)
    assert states(me) == ["asleep"]


def test_agency_prune_agent(tool, me, painter):
    tool(name=painter)
    assert states(me) == []


def test_agency_reset_agents(tool, me):
    assert "agency-critic" in tool()["created"]
    assert (me.home / ".hermes/profiles/agency-critic/SOUL.md").exists()


def test_agency_wake(tool, painter):
    tool(name=painter)
    assert control.state(painter).running


def test_agency_sleep(tool, me, painter):
    me.call("agency_wake", name=painter)
    tool(name=painter)
    assert not control.state(painter).running


def test_agency_pool_send(tool, me, painter):
    tool(name=painter, message="Paint the gate.")
    assert me.take(painter)["message"] == "Paint the gate."


def test_agency_department_roster(tool, painter):
    assert painter in each("name", tool(department="Design"))


def test_agency_department_wake(tool, painter):
    tool(department="Design")
    assert control.state(painter).running


def test_agency_department_sleep(tool, me, painter):
    me.call("agency_wake", name=painter)
    tool(department="Design")
    assert not control.state(painter).running


def test_agency_moa_presets(tool, presets):
    assert "pair" in each("name", tool()["presets"])


def test_agency_moa_show(tool, presets):
    assert tool(preset="pair")["reference_models"] == ["anthropic:big"]


@pytest.mark.hosts
def test_agency_moa_status(tool, presets):
    program("hermes")
    assert tool().items() >= {"available": True, "default_preset": "pair"}.items()


@pytest.mark.hosts
def test_agency_moa_recommend(tool, presets):
    program("hermes")
    assert tool(task_text="Redesign the storage").items() >= {"recommended": True, "preset": "pair"}.items()
