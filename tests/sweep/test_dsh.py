"""The toolset dsh: the real DeepSeek Harness, against a scripted model."""

import json

import pytest

from tests.support.hosts import User
from tests.support.needs import program
from tests.support.scripted_model import ScriptedModel
from tests.support.stack import BACKSTAY
from tests.sweep.shop import each

pytestmark = pytest.mark.hosts


@pytest.fixture(scope="module")
def earlier_run(tmp_path_factory):
    """The harness's home after a run that used a subagent, and that run's id."""
    program("dsh")
    user = User(tmp_path_factory.mktemp("dsh"))
    with ScriptedModel([("subagent", {"description": "Look", "prompt": "Look in the field."})]) as model:
        settings = {"DSH_HOME": str(user.home / "harness"), "DSH_BASE_URL": model.url, "DSH_API_KEY": "dummy"}
        reply = user.run(BACKSTAY, "call", "dsh_run", '{"task": "Count the sheep."}', **settings).stdout
    return settings["DSH_HOME"], json.loads(reply)["session_id"]


@pytest.fixture
def session_id(me, earlier_run):
    me.export(DSH_HOME=earlier_run[0])
    return earlier_run[1]


def test_dsh_run(tool, me):
    program("dsh")
    with ScriptedModel([("write", {"file_path": "count.txt", "content": "3"})]) as model:
        me.export(DSH_BASE_URL=model.url, DSH_API_KEY="dummy")
        assert (tool(task="Count the sheep.")["text"], me.read("count.txt")) == ("Done.", "3")


def test_dsh_status(tool, session_id):
    assert tool().items() >= {"installed": True, "sessions": 2}.items()


def test_dsh_bootstrap(tool, me):
    """The pinned version is on the PATH, so nothing is fetched."""
    program("dsh")
    me.export(PIP_NO_INDEX=1)
    assert tool()["installed"]


def test_dsh_sessions(tool, session_id):
    assert each("task", tool()) == ["Look in the field.", "Count the sheep."]


def test_dsh_lineage(tool, session_id):
    assert each("task", tool(session_id=session_id)["children"]) == ["Look in the field."]


def test_dsh_session_events(tool, session_id):
    assert each("type", tool(session_id=session_id)["events"])[-1] == "turn/end"


def test_dsh_session_export(tool, session_id):
    assert json.loads(tool(session_id=session_id)["text"].splitlines()[-1])["type"] == "turn/end"
