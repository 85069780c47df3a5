"""The toolsets agents and agency_skills."""

from pathlib import Path

import pytest

from backstay_cli.main import main
from tests.sweep.shop import each

SKILL = "---\nname: migrations\ndescription: Changing a database schema\n---\nAdd, backfill, drop.\n"
WHICH = {"identifier": "team/migrations", "task_id": "task-1"}


@pytest.fixture
def source(me):
    me.commit({"skills/migrations/SKILL.md": SKILL})
    assert main(["staff", "sources", "add", "team", me.root.as_uri()]) == 0


@pytest.fixture
def token(me, source):
    return me.call("agency_skill_inspect", **WHICH)["inspection_token"]


@pytest.fixture
def acquired(me, token):
    return me.call("agency_skill_install", inspection_token=token)["acquisition_id"]


def test_agents_list(tool):
    assert {"architect", "critic", "executor"} <= set(each("name", tool()["agents"]))


def test_agents_get(tool):
    assert "You are `critic`" in tool(name="critic")["text"]


def test_agents_delegate(tool):
    goal = tool(agent="critic", task="Read the plan.")["goal"]
    assert "You are `critic`" in goal and goal.endswith("Read the plan.")


def test_agents_skills(tool, source):
    assert each("identifier", tool()) == ["team/migrations"]


def test_agents_get_skill(tool, source):
    assert tool(source="team", name="migrations")["text"] == SKILL


def test_agents_status(tool, source):
    assert each("skills", tool()["sources"]) == [1]


def test_agents_update(tool, me, source):
    me.commit({"skills/backups/SKILL.md": "Restore one."})
    assert each("skills", tool()["sources"]) == [2]


def test_agency_skill_search(tool, source):
    assert each("identifier", tool(query="database schemas")) == ["team/migrations"]


def test_agency_skill_inspect(tool, source):
    assert tool(**WHICH).items() >= {"verdict": "clean", "files": ["SKILL.md"]}.items()


def test_agency_skill_install(tool, token):
    assert Path(tool(inspection_token=token)["path"], "SKILL.md").read_text() == SKILL


def test_agency_skill_activate(tool, acquired):
    assert tool(acquisition_id=acquired)["text"] == SKILL


def test_agency_skill_report(tool, me, acquired):
    me.call("agency_skill_activate", acquisition_id=acquired)
    report = {"outcome": "helped", "materiality": ["No downtime"], "summary": "Followed it."}
    assert tool(acquisition_id=acquired, **report, validation=[{"check": "pytest", "passed": True}])["nominated"]


def test_agency_skill_status(tool, acquired):
    assert tool(acquisition_id=acquired).items() >= (WHICH | {"state": "installed"}).items()


def test_agency_skill_cleanup(tool, me, acquired):
    tool(acquisition_id=acquired, reason="The task is done.")
    assert list(me.home.glob(".hermes/skills/**/SKILL.md")) == []
