"""The toolset effect."""

import pytest

from tests.sweep.shop import each


@pytest.fixture(autouse=True)
def no_services(me):
    me.call("effect_service", action="reset")


def test_effect_run(tool, me):
    count = {"operation": "shell", "params": {"command": "seq 3 | wc -l"}}
    tool(steps=[count, {"operation": "write_file", "params": {"path": "count", "content": "{{steps.0.output}}"}}])
    assert me.read("count").strip() == "3"


def test_effect_scope(tool, me):
    tool(action="fork", operations=[{"name": "job", "command": "echo done > out"}])
    assert (me.call("effect_scope", action="join", fiber_id="job")["success"], me.read("out")) == (True, "done\n")


def test_effect_service(tool, me):
    me.call("effect_service", action="register", name="db")
    tool(action="register", name="api", deps=["db"])
    assert each("name", me.call("effect_service", action="resolve", name="api")["services"]) == ["db", "api"]


def test_effect_inspect(tool, me):
    me.call("effect_service", action="register", name="db", description="The database")
    assert each("description", tool(target="db")["services"]) == ["The database"]
