"""What hooks learn from an agent's commands and edits, and when they bring it back. The commands are really run."""

import subprocess
import sys

import pytest

from tests.support.memory import SECRET, stored_bytes, unused_url

pytestmark = pytest.mark.storage

BROKEN = "def total(prices):\n    return sum(prices) + SHIPING\n\n\nSHIPPING = 5\nprint(total([1]))\n"
MENDED = BROKEN.replace("SHIPING", "SHIPPING")
RUN = f"{sys.executable} cart.py"


def ran(person, command, session_id="now", **more):
    done = subprocess.run(command, shell=True, cwd=person.root, capture_output=True, text=True)
    given = {"tool_name": "Bash", "tool_input": {"command": command}} | more
    if done.returncode:
        error = f"Exit code {done.returncode}\n{done.stdout}{done.stderr}"
        return person.hook("PostToolUseFailure", session_id, error=error, **given)
    return person.hook("PostToolUse", session_id, tool_response={"stdout": done.stdout, "stderr": done.stderr}, **given)


def used(person, tool, path, session_id="now", **more):
    given = {"file_path": str(person.root / path)}
    return person.hook("PostToolUse", session_id, tool_name=tool, tool_input=given, tool_response={}, **more)


def mend(person):
    person.commit({"cart.py": BROKEN})
    assert ran(person, RUN) == ""
    person.write({"cart.py": MENDED})
    assert ran(person, RUN) == ""
    person.write({"cart.py": BROKEN})


def test_a_failure_that_comes_again_brings_its_fix_once_and_another_brings_nothing(me, colleague):
    mend(me)
    me.write({"cart.py": "\n\n" + BROKEN, "other.py": "print(SHOPPING)\n"})
    told = ran(me, f"cd . && {RUN} 2>&1 | tail -5", "later")
    assert told.startswith("<backstay-memory>")
    assert "cart.py (total): `return sum(prices) + SHIPING` became `return sum(prices) + SHIPPING`" in told
    assert ran(me, RUN, "later") == ran(me, f"{sys.executable} other.py", "third") == ran(colleague, RUN, "hers") == ""


def test_a_fix_is_shared_only_by_choice_and_only_in_its_project(me, colleague, tmp_path):
    me.commit({"README.md": str(tmp_path)})
    assert "is on in" in me.cli("memory", "share", "on").stdout
    mend(me)
    assert "SHIPPING" in ran(colleague, RUN, "hers")
    assert ran(colleague.at(tmp_path / "other").write({"cart.py": BROKEN}), RUN, "elsewhere") == ""
    assert (colleague.all("work"), me.at(tmp_path / "other").call("tdai_status")["share"]) == ([], False)
    me.cli("memory", "share", "off", "--everywhere")
    assert me.call("tdai_status")["share"] is False


def test_a_fix_by_a_command_serves_all_of_a_users_projects_and_holds_no_secret(me, tmp_path):
    check = f'{sys.executable} -c \'open("{tmp_path}/spool/lock", "w")\''
    ran(me, check)
    ran(me, "ls -la")
    ran(me, f"TOKEN={SECRET} mkdir {tmp_path}/spool")
    ran(me, check)
    told = ran(me.at(tmp_path / "other").write({"a": ""}), check.replace("spool", "run-77"), "later")
    assert ("mkdir" in told, "ls -la" in told) == (True, False)
    local = b"".join(path.read_bytes() for path in tmp_path.glob("machine/backstay/work/*/*"))
    assert SECRET.encode() not in stored_bytes(me.stack) + local


def test_a_failure_that_passes_by_itself_has_no_fix(me, tmp_path):
    me.commit({"cart.py": f"open({str(tmp_path / 'there')!r})\n"})
    ran(me, RUN)
    (tmp_path / "there").touch()
    ran(me, RUN)
    assert me.all("fix") == []


def test_forgetting_the_prompt_forgets_the_work_and_its_fix_for_good(me):
    me.hook("UserPromptSubmit", prompt="Mend the cart")
    mend(me)
    (prompt,) = me.call("memory_list", kind="turn")["results"]
    assert len(me.call("hermes_codex_forget", id=prompt["id"])["derived"]) == 2
    used(me, "Edit", "cart.py")
    me.hook("Stop", last_assistant_message="")
    assert me.call("memory_list", export=True)["results"] == []


def test_the_next_conversation_knows_where_the_work_stood_and_how_to_test(me):
    me.commit({"cart.py": MENDED, "Makefile": "test:\n\t@true\ntest-fast:\n\t@true\nlint:\n\t@false\n"})
    me.hook("UserPromptSubmit", prompt="Make shipping free", environment={"BACKSTAY_CHECK_TURNS": "1"})
    me.write({"cart.py": MENDED.replace("+ SHIPPING", "+ FREE")})
    for command in ("make test 2>&1 | tail -3", "make test test-fast", "make lint"):
        ran(me, command, environment={"BACKSTAY_URL": unused_url()})
    me.hook("Stop", last_assistant_message="Half done.", environment={"BACKSTAY_CHECK_TURNS": "1"})
    opening = me.hook("SessionStart", "next")
    told = ["Make shipping free", "Changed: cart.py", "total", "Verdict: failed: cart.py:2", "`make lint`: failed"]
    assert [text for text in [*told, "Half done.", "ran with `make test`"] if text not in opening] == []
    assert "shipping free" not in me.hook("SessionStart", source="resume")


@pytest.mark.parametrize(("session_id", "source"), [("now", "compact"), ("next", "startup")])
def test_a_turn_that_is_compacted_or_broken_off_keeps_its_work(me, session_id, source):
    me.write({"cart.py": ""})
    used(me, "Write", "cart.py")
    assert "Changed: cart.py" in me.hook("SessionStart", session_id, source=source)


def test_a_note_comes_when_its_file_or_definition_is_first_opened(me, tmp_path):
    me.write({"cart.py": MENDED, "tax.py": "def vat_rate(): ...\n", "misc.py": "def other(): ...\n"})
    me.remember("cart.py is generated, so change its template")
    me.remember("vat_rate is audited")
    me.remember("The total of the other costs is high")
    me.at(tmp_path / "elsewhere").write({"misc.py": ""}).remember("misc.py is doomed")
    told = used(me, "Read", "cart.py")
    assert ("is generated" in told, "costs" in told) == (True, False)
    assert used(me, "Edit", "cart.py") == used(me, "Read", "misc.py") == ""
    assert "is generated" in used(me, "Edit", "cart.py", agent_id="helper")
    assert "is audited" in ran(me, "sed -n 1,5p tax.py")


def test_with_capture_off_nothing_is_kept(me, tmp_path):
    me.commit({"README.md": ""}).cli("memory", "capture", "off")
    mend(me)
    me.hook("Stop", last_assistant_message="Done.")
    assert (me.call("memory_list", export=True)["results"], list(tmp_path.glob("machine/backstay/work/*/*"))) == (
        [],
        [],
    )
