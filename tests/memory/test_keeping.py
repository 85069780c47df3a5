"""Repeats, corrections, forgetting, secrets, limits, and entries that know their files."""

import pytest

from tests.support.memory import SECRET, stored_bytes

pytestmark = pytest.mark.storage


def test_exact_repeats_are_no_ops(me):
    first = me.call("remember", content="Use tabs")
    assert me.call("hermes_codex_remember", content=" Use tabs\n") == first | {"created": False}
    assert me.say("one", "two") == me.say("one", "two")
    assert me.call("tdai_status")["total_entries"] == 3


def test_the_same_text_from_two_conversations_takes_one_slot(me):
    me.say("ship on mondays", session_id="a")
    me.say("Ship on  Mondays", session_id="b")
    kept = me.remember("ship on mondays")
    assert [result["id"] for result in me.results("ship")] == [kept]


def test_a_correction_supersedes_keeps_history_and_can_be_undone(me):
    old = me.remember("The database is MySQL")
    new = me.remember("The database is Postgres", replaces=old)
    assert me.find("database") == ["The database is Postgres"]
    assert [(e["id"], e["superseded"]) for e in me.call("memory_show", id=new)["history"]] == [(old, True)]
    assert me.call("memory_show", id=old)["replaced_by"][0]["id"] == new
    me.remember("The database is MySQL", replaces=new)
    assert me.find("database") == ["The database is MySQL"]


def test_forgetting_leaves_no_trace_in_results_neighbours_or_files(me):
    _, gone, _ = me.say("before", "the quokkaberry recipe", "after")
    me.call("hermes_codex_forget", id=gone)
    assert me.find("quokkaberry") == []
    assert set(me.find("before")) == {"before", "after"}
    assert me.error("hermes_codex_forget", id=gone).code == "not_found"
    assert b"quokkaberr" not in stored_bytes(me.stack)


def test_forgetting_names_the_copies_that_remain(me):
    (turn,) = me.say("twice told")
    assert str(turn) in me.call("hermes_codex_forget", id=me.remember("twice told"))["note"]


def test_no_field_stores_a_secret_even_without_a_client(me):
    text = f"token {SECRET}"
    calls = {
        "tdai_capture": {"messages": [{"role": text, "content": text, "name": text}], "session_id": text, "cwd": text},
        "remember": {"content": text, "tags": [text], "source": text, "hashes": {text: text}},
        "hermes_codex_remember_summary": {"goal": text, "keywords": [text], "files_touched": [text], "turn_id": text},
        "tdai_write_core": {"content": text},
        "memory_restore": {"entries": [{"content": f"also {text}", "topic": text, "project": text}]},
        "hermes_codex_search": {"query": text},
    }
    assert {me.stack.http(f"/v1/tools/{tool}", body, me.token)[0] for tool, body in calls.items()} == {200}
    assert SECRET[4:].lower().encode() not in stored_bytes(me.stack).lower()
    assert me.call("tdai_core")["content"] == "token [REDACTED:github]"


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("remember", {"content": " "}, "`content` is empty"),
        ("remember", {"content": "x" * 200_001}, "BACKSTAY_MEMORY_MAX_CHARS"),
        ("remember", {"content": "x", "kind": "turn"}, "tdai_capture"),
        ("remember", {"content": "x", "kind": "a/b"}, "one short word"),
        ("remember", {"content": "x", "files": ["../../etc/passwd"]}, "is not a file in"),
        ("remember", {"content": "x", "tags": list(map(str, range(201)))}, "200 tags"),
        ("hermes_codex_remember_summary", {"goal": ""}, "`goal` is empty"),
        ("tdai_capture", {"messages": []}, "`messages` is empty"),
        ("tdai_capture", {"messages": [{"role": "user", "content": "x"}] * 10_001}, "Send several"),
        (
            "tdai_capture",
            {"messages": [{"role": "user", "content": "x"}, {"role": "user", "content": "y", "timestamp": "1/2/26"}]},
            "RFC 3339",
        ),
        ("tdai_read_scenario", {"path": "../x"}, "tdai_scenarios"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(me, tool, arguments, cause):
    assert cause in me.error(tool, **arguments).message
    assert me.call("memory_list", export=True)["results"] == []


def test_a_memory_is_marked_when_its_file_changes_or_goes(me):
    me.commit({"src/pay.py": "1", "src/tax.py": "1", "odd name.txt": "1"})
    me.at(me.root / "src").remember("Rounding happens in pay.py.", scope="project", files=["odd name.txt"])
    me.call("hermes_codex_remember_summary", goal="Fix taxes", files_touched=["src/tax.py", "deleted.py"])
    me.say(f"Invoices are built in {me.root}/src/pay.py:12")
    (fresh,) = me.results("rounding")
    assert (fresh["files"], "stale" in fresh) == ({"src/pay.py": "unchanged", "odd name.txt": "unchanged"}, False)
    me.write({"src/pay.py": "2", "src/tax.py": None})
    assert me.results("rounding")[0]["stale"] == me.results("invoices")[0]["stale"] == "src/pay.py has changed since"
    assert me.results("taxes")[0]["stale"] == "src/tax.py is gone"
    assert "src/tax.py is gone" in me.call("recall", query="taxes")["answer"]
    me.at(me.root / "src").remember("Rounding happens in pay.py.", scope="project")
    assert "stale" not in me.results("rounding")[0]


def test_another_projects_file_of_the_same_name_is_not_compared(me, tmp_path):
    me.write({"main.py": "1"}).remember("main.py starts the kiln")
    (seen,) = me.at(tmp_path / "other").write({"main.py": "2"}).results("kiln")
    assert (seen["files"], "stale" in seen) == ({"main.py": "unchecked"}, False)


def test_without_a_model_status_says_so_and_a_persona_can_be_written(me):
    status = me.call("tdai_status")
    assert (status["learning"], "TDAI_LLM_BASE_URL" in status["note"]) == ("off", True)
    assert "No model" in me.call("tdai_scenarios")["note"]
    for text in ("Terse.", "Verbose.", "Terse."):
        me.call("tdai_write_core", content=text)
    assert me.call("tdai_core") == {"content": "Terse."}
    assert me.call("tdai_recall", query="anything")["persona"] == "Terse."
