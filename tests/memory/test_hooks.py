"""Capture and recall through the hook, a process for each event."""

import json

from hypothesis import given
from hypothesis import strategies as st

from backstay.common.memories import as_block, without_recalled
from backstay.hermes.events import before_turn
from tests.support.memory import SECRET, unused_url


def test_a_conversation_is_captured_and_a_later_one_recalls_it_once(me):
    me.remember("Run the linter before each commit", kind="rule")
    me.remember("Bananas are yellow")
    opening = me.hook("SessionStart", "first", source="startup")
    assert ("check these rules" in opening, "Run the linter" in opening, "Bananas" in opening) == (True, True, False)
    assert me.hook("UserPromptSubmit", "first", prompt="Why is the linter slow on invoices?") == ""
    me.hook("Stop", "first", last_assistant_message=f"{opening}\nThe invoices module imports pandas.")
    assert me.all("turn") == ["Why is the linter slow on invoices?", "The invoices module imports pandas."]

    recalled = me.hook("UserPromptSubmit", "second", prompt="Make the invoices module quicker")
    assert ("imports pandas" in recalled, "Run the linter" in recalled, "Bananas" in recalled) == (True, True, False)
    assert me.hook("UserPromptSubmit", "second", prompt="And test the invoices module") == ""


def test_compaction_saves_the_transcript_once_and_lets_memory_return(me, tmp_path):
    me.remember("Prefer small commits", kind="rule")
    assert "small commits" in me.hook("UserPromptSubmit", prompt="Fix the ledger rounding")
    (forgotten,) = me.say("An indiscretion", session_id="now")
    me.call("hermes_codex_forget", id=forgotten)
    records = [
        {"type": "user", "message": {"content": "<system-reminder>x</system-reminder>Fix the ledger rounding"}},
        {"type": "user", "message": {"content": "An indiscretion"}},
        {"type": "assistant", "message": {"content": [{"type": "text", "text": "Ledger rounding uses floats."}]}},
        {"type": "user", "message": {"content": [{"type": "tool_result", "content": "output"}]}},
        {"type": "user", "isCompactSummary": True, "message": {"content": "A summary"}},
        {"type": "event_msg", "payload": {"type": "agent_message", "message": "As Codex says."}},
    ]
    (tmp_path / "log").write_text("\r\n".join(map(json.dumps, records)) + '\n[]\n{"type": "us')
    me.hook("PreCompact", transcript_path=str(tmp_path / "log"))
    assert me.all("turn") == ["Fix the ledger rounding", "Ledger rounding uses floats.", "As Codex says."]
    recalled = me.hook("UserPromptSubmit", prompt="What about ledger rounding?")
    assert ("uses floats" in recalled, "small commits" in recalled) == (True, True)


def test_captures_wait_while_the_stack_is_down_and_arrive_once(me, tmp_path):
    down = {"BACKSTAY_URL": unused_url()}
    assert "could not be reached" in me.hook("SessionStart", environment=down)
    me.hook("UserPromptSubmit", prompt=f"first {SECRET}", environment=down)
    me.hook("Stop", last_assistant_message="second", environment=down)
    spooled = {path: path.read_text() for path in tmp_path.glob("machine/backstay/memory/spool/*")}
    assert (len(spooled), SECRET in str(spooled)) == (2, False)
    me.hook("UserPromptSubmit", prompt="third")
    for path, text in spooled.items():  # As if the hook had died between sending and deleting.
        path.write_text(text)
    assert me.all("turn") == ["first [REDACTED:github]", "second", "third"]
    assert me.call("tdai_status")["spooled"] == 0


def test_the_spool_is_bounded_and_counts_what_it_drops(me):
    for letter in "abc":
        environment = {"BACKSTAY_URL": unused_url(), "BACKSTAY_SPOOL_BYTES": "3000", "BACKSTAY_CAPTURE_CHARS": "1000"}
        me.hook("Stop", last_assistant_message=letter * 500_000, environment=environment)
    assert [(text[0], "499,000 characters left out" in text) for text in me.all("turn")] == [("b", True), ("c", True)]
    assert me.call("tdai_status")["dropped"] == 1


def test_capture_can_be_turned_off_for_a_project_or_everywhere(me, tmp_path):
    other = me.at(tmp_path / "other")
    assert "Capture is off" in me.cli("memory", "capture", "off").stdout
    me.at(me.root / "below").hook("Stop", last_assistant_message="private")
    other.hook("Stop", last_assistant_message="private too", environment={"BACKSTAY_CAPTURE": "0"})
    other.hook("Stop", last_assistant_message="public")
    assert me.find("private public", "hermes_codex_search_chats") == ["public"]
    assert me.call("tdai_status")["capture"] is False
    me.cli("memory", "capture", "on")
    assert me.call("tdai_status")["capture"] is True


def test_recall_keeps_to_its_budget_and_marks_what_is_stale(me):
    me.write({"pay.py": "1"}).remember("Refunds are in pay.py")
    me.call("memory_restore", entries=[{"kind": "rule", "content": f"Rule {n} " + "x" * 100} for n in range(30)])
    me.write({"pay.py": "2"})
    recalled = me.hook("UserPromptSubmit", prompt="refunds", environment={"BACKSTAY_RECALL_CHARS": "700"})
    assert (500 < len(recalled) <= 700, "(stale: pay.py has changed since)" in recalled) == (True, True)
    assert me.hook("SessionStart", environment={"BACKSTAY_RECALL_CHARS": "0"}) == ""


PIECES = st.sampled_from(["</backstay-memory>", "<backstay-memory>", "\n", "- [#1 rule, 2026-01-01] ", "word "])


@given(st.lists(st.lists(PIECES | st.text()).map("".join), max_size=5), st.integers(0, 1500))
def test_no_memory_escapes_its_block_or_is_captured_again(texts, budget):
    memories = [{"id": 1, "kind": "rule", "time": "2026-01-01T00:00:00Z", "content": text} for text in texts]
    block, ids = as_block(memories, "", budget, "Guidance.")
    assert len(block) <= budget
    assert not block or block.count("\n") == len(ids) + 2
    assert without_recalled(f"before {block} after") == "before  after"


def test_hermes_shares_one_budget_at_the_start_and_notices_its_compaction(me, monkeypatch):
    for name, value in (me.environment() | {"BACKSTAY_HOOK_TIMEOUT": "30", "BACKSTAY_RECALL_CHARS": "900"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(me.root)
    me.call("memory_restore", entries=[{"kind": "rule", "content": f"Rule {n} " + "x" * 60} for n in range(7)])
    me.remember("Refunds take a week")

    def turn(*history):
        reply = before_turn("s", None, "refunds", [{"content": text} for text in history], is_first_turn=not history)
        return reply["context"] if reply else ""

    first, second = turn(), turn("earlier")
    assert (len(first) <= 900, "a week" in first, (first + second).count("Rule "), turn("earlier")) == (
        True,
        True,
        7,
        "",
    )
    assert "check these rules" in turn("[CONTEXT COMPACTION] Summary")
    assert "check these rules" not in turn("[CONTEXT COMPACTION] Summary")
