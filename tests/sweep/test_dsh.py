"""The toolset dsh: the real DeepSeek Harness, against a scripted model."""

import json
import os
import shutil
import zipfile

import pytest

from backstay_cli.harness.installation import PACKAGE, VERSION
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


def test_dsh_bootstrap(tool, me, tmp_path):
    """No harness is on the PATH, and pip's only source is a folder with a small stand-in for the SDK."""
    name = f"deepseek_harness_sdk-{VERSION}"
    with zipfile.ZipFile(tmp_path / f"{name}-py3-none-any.whl", "w") as wheel:
        runtime = "import pathlib\ndef bundled_runtime_path(): return pathlib.Path(__file__)\n"
        wheel.writestr("deepseek_harness_runtime.py", runtime)
        wheel.writestr(f"{name}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {PACKAGE}\nVersion: {VERSION}\n")
        wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{name}.dist-info/RECORD", "")
    path = os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("dsh", path=folder))
    me.export(PATH=path, PIP_NO_INDEX=1, PIP_FIND_LINKS=tmp_path.as_uri())
    assert not me.call("dsh_status")["installed"]
    assert tool().items() >= {"installed": True, "version": VERSION}.items()


def test_dsh_sessions(tool, session_id):
    assert each("task", tool()) == ["Look in the field.", "Count the sheep."]


def test_dsh_lineage(tool, session_id):
    assert each("task", tool(session_id=session_id)["children"]) == ["Look in the field."]


def test_dsh_session_events(tool, session_id):
    assert each("type", tool(session_id=session_id)["events"])[-1] == "turn/end"


def test_dsh_session_export(tool, session_id):
    assert json.loads(tool(session_id=session_id)["text"].splitlines()[-1])["type"] == "turn/end"
