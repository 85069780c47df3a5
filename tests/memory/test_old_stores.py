"""Imports from the four-layer memory and from Orchestra. The stores are built here, in those programs' layouts."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.memory import SECRET

pytestmark = pytest.mark.storage

TABLES = """
CREATE TABLE l0_conversations (record_id, session_id, role, message_text, recorded_at, timestamp);
CREATE TABLE l1_records (record_id, content, type, scene_name, created_time, updated_time);
"""
SCENE = "-----META-START-----\nsummary: How we ship\nheat: 3\n-----META-END-----\n\nOn Mondays."
PERSONA = "Likes short answers.\n\n---\n## \U0001f5fa\ufe0f Scene Navigation (Scene Index)\nscene_blocks/ship.md"
SPEC = "# Cart\n\n## Overview\n\nItems wait here.\n\n"
SPEC += "## requirements\n\n- It SHALL keep\n  its items.\n\n## Scenarios\n\n* Add one\n"


def save(folder, files):
    """As Windows would."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    return folder


def test_the_four_layers_are_imported_once(me, tmp_path):
    files = {"profiles/a/scene_blocks/ship.md": SCENE, "profiles/a/persona.md": PERSONA, "records/x.jsonl": "stale"}
    folder = save(tmp_path / "machine/.hermes/tdai/data", files)
    with closing(sqlite3.connect(folder / "vectors.db")) as database, database:
        database.executescript(TABLES)
        database.execute("INSERT INTO l0_conversations VALUES (1, 's', 'user', ?, '', 1767225600000)", [f"Hi {SECRET}"])
        database.execute(
            "INSERT INTO l1_records VALUES (1, 'Sign tags', 'instruction', 'ship', '2026-01-02T00:00:00.000Z', '')"
        )
    assert "Would store 4;" in me.cli("memory", "import", "tdai", "--dry-run").stdout
    assert me.call("tdai_status")["total_entries"] == 0
    assert "Stored 4;" in me.cli("memory", "import", "tdai").stdout
    (turn,) = me.results("hi", "tdai_conversations")
    assert (turn["content"], turn["time"]) == ("Hi [REDACTED:github]", "2026-01-01T00:00:00Z")
    assert me.call("tdai_read_scenario", path="ship")["content"] == "How we ship\nOn Mondays."
    assert (me.call("tdai_core")["content"], "Sign tags" in me.hook("SessionStart")) == ("Likes short answers.", True)
    me.call("memory_edit", id=me.results("tags")[0]["id"], content="Sign commits")
    assert "Would store 0; 4" in me.cli("memory", "import", folder, "--dry-run").stdout
    assert "Stored 0; 4" in me.cli("memory", "import", folder / "vectors.db").stdout


def test_a_store_of_json_lines_leaves_the_users_own_persona(me, tmp_path):
    me.call("tdai_write_core", content="Mine.")
    said = json.dumps({"role": "user", "content": "Hello there", "recordedAt": "2026-01-01T00:00:00Z"})
    folder = save(tmp_path / "data", {"conversations/a.jsonl": f"{said}\n\n{{cut", "persona.md": PERSONA})
    assert "Line 3 of" in me.cli("memory", "import", folder).stderr
    save(folder, {"conversations/a.jsonl": f"{said}\n\n"})
    assert "Stored 2;" in me.cli("memory", "import", folder).stdout
    assert (me.call("tdai_core")["content"], me.find("short answers")) == ("Mine.", ["Likes short answers."])
    assert "usually ~/.hermes/tdai/data" in me.cli("memory", "import", me.root).stderr


def test_orchestras_issues_and_specs_are_imported_once(me, tmp_path):
    issues = [
        {"title": "Cart", "type": "epic", "status": "closed", "priority": 0},
        {"title": "Pay", "status": "claimed", "dependencies": ["iss-003", "iss-099"], "labels": ["money"]},
        {"title": "Total", "dependencies": ["iss-001"], "priority": 0},
    ]
    files = {f"issues/iss-00{n}.json": json.dumps(issue | {"id": f"iss-00{n}"}) for n, issue in enumerate(issues, 1)}
    folder = save(tmp_path / "machine/.hermes/orchestra", files | {"specs/Cart.md": SPEC, "issues/iss-004.json": "{"})
    assert "iss-004.json: this is no issue" in me.cli("orchestra", "import").stderr
    save(folder, {"issues/iss-004.json": json.dumps({"id": "iss-003", "title": "Another"})})
    assert "iss-004.json: iss-003.json has the id iss-003 too" in me.cli("orchestra", "import").stderr
    (folder / "issues/iss-004.json").unlink()
    assert "Would import 3 issues and 1 spec" in me.cli("orchestra", "import", "--dry-run").stdout
    assert me.call("orchestra_status")["specs"] == []

    done = json.loads(me.cli("orchestra", "import", "--json").stdout)
    assert done["notes"] == ["iss-002 no longer waits for iss-099, which is missing or made a circle."]
    spec = me.call("orchestra_validate", spec="cart")
    assert (spec["requirements"], spec["issue_id"]) == (["R1: It SHALL keep its items."], done["ids"]["iss-001"])
    assert [(row["title"], row["priority"]) for row in me.call("orchestra_ready")["issues"]] == [("Total", 0)]
    me.call("orchestra_update", issue_id=done["ids"]["iss-003"], status="closed", title="Sum")
    assert "Imported 0 issues and 0 specs; 4" in me.cli("orchestra", "import", folder).stdout
    assert [row["title"] for row in me.call("orchestra_ready")["issues"]] == ["Pay"]
