"""`backstay memory`, and the histories of Hermes and the Codex plugin."""

import json
import sqlite3
from contextlib import closing

import pytest

from backstay import BackstayError, Client
from tests.support.memory import SECRET, unused_url

HERMES = """
CREATE TABLE sessions (id TEXT, cwd TEXT);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, api_content, timestamp, active, compacted);
CREATE VIRTUAL TABLE messages_fts USING fts5(content);
"""


@pytest.fixture
def hermes_history(me, tmp_path):
    rows = [
        ("user", f"Why does pve-01 reboot? {SECRET}", "with recalled text", 1),
        ("tool", "reboot log", None, 1),
        ("assistant", None, None, 1),
        ("assistant", '\0json:[{"type": "text", "text": "Its watchdog fires."}]', None, 1),
        ("user", "[CONTEXT COMPACTION] a summary", None, 1),
        ("user", "Taken back", None, 0),
        ("user", "看门狗导致重启", None, 1),
    ]
    with closing(sqlite3.connect(tmp_path / "machine/.hermes/state.db")) as database, database:
        database.executescript(HERMES)
        database.execute("INSERT INTO sessions VALUES ('s', ?)", [str(me.root)])
        database.executemany("INSERT INTO messages VALUES (NULL, 's', ?, ?, ?, 1767225600.5, ?, 0)", rows)
        database.execute("INSERT INTO messages_fts (rowid, content) SELECT id, content FROM messages")


def test_hermes_history_is_imported_once_into_its_projects(me, hermes_history):
    assert "Stored 3;" in me.cli("memory", "import", "hermes").stdout
    assert me.all("turn") == ["Why does pve-01 reboot? [REDACTED:github]", "Its watchdog fires.", "看门狗导致重启"]
    found = me.results("watchdog")[0]
    assert (found["source"], found["time"], found["scope"]) == ("hermes", "2026-01-01T00:00:00Z", "project")
    me.call("hermes_codex_forget", id=found["id"])
    assert "Stored 0; 3" in me.cli("memory", "import", "hermes").stdout
    assert me.call("tdai_status")["pending"] == 0


def test_recall_without_a_model_gives_excerpts_of_both_and_says_so(me, hermes_history):
    kept = me.remember("pve-01 has new memory")
    reply = me.call("recall", query="why was pve-01 rebooting?")
    assert [source["id"] for source in reply["sources"]] == [str(kept), "hermes:1"]
    assert (reply["method"], "No model" in reply["note"], SECRET in str(reply)) == ("excerpts", True, False)
    assert me.call("recall", query="重启")["sources"][0]["id"] == "hermes:7"


def test_recall_with_the_stack_down_says_what_it_could_not_search(hermes_history):
    client = Client(unused_url(), "token")
    assert "The store was not searched" in client.call("recall", {"query": "pve-01"})["note"]
    with pytest.raises(BackstayError, match="Cannot reach"):
        client.call("recall", {"query": "unheard"})


def test_the_codex_plugins_database_is_imported(me, tmp_path):
    transcript = json.dumps({"type": "event_msg", "payload": {"type": "user_message", "message": "From a transcript"}})
    rows = [
        ("prompt", "session", "A prompt", "{}"),
        ("transcript", "session", f"cut off}}\n{transcript}", "{}"),
        ("user_rule", "global", "Always sign commits", '{"tags": ["git"]}'),
        ("project_rule", "project", "Use pnpm", "not JSON"),
    ]
    with closing(sqlite3.connect(tmp_path / "a #1?.db")) as database, database:
        database.execute("CREATE TABLE entries (id, kind, scope, content, metadata_json, session_id, cwd, created_at)")
        statement = f"INSERT INTO entries VALUES (1, ?, ?, ?, ?, 's', '{me.root}', '2026-02-03T04:05:06Z')"
        database.executemany(statement, rows)
    assert "Stored 4;" in me.cli("memory", "import", tmp_path / "a #1?.db").stdout
    assert (me.all("turn"), me.all("rule")) == (["A prompt", "From a transcript"], ["Always sign commits", "Use pnpm"])
    assert me.at(tmp_path / "other").find("git pnpm") == ["Always sign commits"]


def test_an_export_restores_text_links_and_history(me, colleague, tmp_path):
    me.write({"a.py": ""}).say("First line\u2028second, in a.py", "Réponse", name="Ada")
    me.remember("The port is 81", replaces=me.remember("The port is 80", tags=["net"]))
    me.call("tdai_write_core", content="Terse.")
    exported = me.cli("memory", "export").stdout
    (tmp_path / "backup").write_bytes(exported.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert "Stored 5;" in colleague.cli("memory", "import", tmp_path / "backup").stdout
    assert "Stored 0; 5" in colleague.cli("memory", "import", "-", given=exported).stdout

    def without_ids(person):
        entries = person.client.send("memory_list", {"export": True})["results"]
        return [entry | {"id": 0, "replaces": len(entry["replaces"])} for entry in entries]

    assert without_ids(colleague) == without_ids(me)
    (port,) = colleague.results("port")
    assert "History:\n" in (shown := colleague.cli("memory", "show", port["id"]).stdout)
    assert "The port is 80" in shown


def test_a_bad_line_is_named_and_nothing_is_imported(me):
    result = me.cli("memory", "import", "-", given='{"content": "fine"}\n{"text": "wrong"}\n')
    assert (result.returncode, "Line 2" in result.stderr, me.all("memory")) == (1, True, [])


def test_list_search_and_forget_from_a_terminal(me):
    entry_id = me.remember("Colours \x1b[31m stay text")
    assert f"#{entry_id}" in me.cli("memory", "list").stdout
    assert "Colours ?[31m stay text" in me.cli("memory", "search", "colour").stdout
    assert (me.cli("memory", "forget", entry_id).returncode, me.find("colour")) == (0, [])
