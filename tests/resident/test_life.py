"""The resident client starts on demand, is only ever a short cut, and ends by itself."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import backstay
from backstay.core import resident
from tests.support.hook_hosts import HookHost
from tests.support.stack import eventually, is_running
from tests.testing.shop import BROKEN, SHOP

pytestmark = pytest.mark.slow

BAD = {"a.py": "def f() -> int:\n    return missing\n"}
# Prints the modules that a hook has imported by the time that it ends.
HOOK = """
import os, sys
before, end = set(sys.modules), os._exit
os._exit = lambda code: (print(*set(sys.modules) - before, file=sys.stderr, flush=True), end(code))
from backstay.hooks.runner import main
main()
"""


@pytest.fixture
def connected(running, stack, repo, monkeypatch):
    for name, value in {"URL": stack.url, "TOKEN": stack.token, "HOOK_TIMEOUT": "30", "CAPTURE": "0"}.items():
        monkeypatch.setenv(f"BACKSTAY_{name}", value)
    running.started_by(repo.commit(SHOP))


def test_it_answers_as_the_caller_would_errors_and_all(running, repo):
    running.started_by(repo.commit({"b.py": ""}).write(BAD))
    before = running.address.stat().st_mtime_ns
    assert repo.verify("a.py") == running.without(repo.root).call("lsp_verify", {"filepath": "a.py"})
    assert repo.error("lsp_verify", filepath="absent.py").code == "not_found"
    eventually(lambda: running.address.stat().st_mtime_ns > before)
    assert running.address.parent.stat().st_mode & 0o077 == 0


def test_a_hook_that_it_answers_imports_next_to_nothing(connected, repo):
    HookHost("claude", repo.root).prompt()
    edit = {"tool_name": "Write", "tool_input": {"file_path": "a.py"}, "tool_response": {}}
    payload = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(repo.write(BAD).root)} | edit
    done = subprocess.run(
        [sys.executable, "-c", HOOK, "claude"], input=json.dumps(payload), capture_output=True, text=True
    )
    assert {name for name in done.stderr.split() if not name.startswith("backstay")} <= {"_socket", "zlib"}
    assert "a.py:2" in done.stdout or "a.py:2" in HookHost("claude", repo.root).objection(False)


def test_tests_run_in_the_hooks_own_environment(connected, stack, repo, monkeypatch):
    needs_it = "import os\nimport shop.prices\n\n\ndef test_it():\n    assert os.environ['SHOP_KEY']\n"
    subprocess.run([sys.executable, "-m", "backstay_cli", "test", "--allow"], cwd=repo.root, check=True)
    monkeypatch.setenv("SHOP_KEY", "set")
    (host := HookHost("claude", repo.root)).prompt()
    repo.write({"shop/prices.py": BROKEN, "tests/test_new.py": needs_it})
    objection = host.objection(False)
    assert ("test_total" in objection, "test_it" in objection) == (True, False)


def test_a_caller_with_other_settings_gets_another_and_the_oldest_make_room(running, repo, monkeypatch):
    repo.commit({"a.py": "a = 1\n" * 10})
    processes = []
    for size in (1, 100, 101, 102, 103):
        monkeypatch.setenv("BACKSTAY_MAX_FILE_BYTES", str(size))
        processes.append(running.started_by(repo))
        assert repo.call("pin_baseline", name="a")["files"] == (size > 1)
    eventually(lambda: list(map(is_running, processes)) == [False, True, True, True, True])


def test_a_frozen_one_is_passed_over(running, repo):
    process = running.started_by(repo.commit({"b.py": ""}))
    process.suspend()
    try:
        assert repo.write(BAD).verify("a.py")["verdict"] == "failed"
    finally:
        process.resume()


def test_it_ends_when_idle_and_when_told(running, stack, repo, monkeypatch):
    process = running.started_by(repo.commit({"a.py": ""}))
    told = stack.cli("resident", "stop", XDG_RUNTIME_DIR=os.environ["XDG_RUNTIME_DIR"])
    assert told.stdout == "Ended 1 resident client.\n"
    eventually(lambda: not is_running(process))
    monkeypatch.setenv("BACKSTAY_RESIDENT_IDLE_SECONDS", "1")
    process = running.started_by(repo)
    eventually(lambda: not is_running(process) and not running.address.exists())


def test_a_folder_that_others_can_open_is_not_used(running, repo):
    running.address.parent.mkdir(mode=0o755)
    assert repo.commit({"a.py": ""}).call("pin_baseline", name="a")["files"] == 1
    assert list(running.address.parent.iterdir()) == []


def test_it_syncs_before_anyone_asks(running, stack, repo):
    running.started_by(repo.commit({"a.py": ""}))
    repo.verify("a.py")
    repo.write({"made-ahead.py": ""})
    eventually(lambda: list(stack.home.glob("cache/lsp/mirrors/*/*/tree/made-ahead.py")))


def test_it_makes_no_whole_check_ahead_as_feedback_would_wait_behind_it(running, stack, repo):
    def calls_of(tool):
        counts = re.findall(rf'backstay_tool_seconds_count{{.*tool="{tool}"}} (\d+)', stack.http("/metrics")[1])
        return sum(map(int, counts))

    running.started_by(repo.commit({"a.py": ""}))
    repo.call("check_change")
    whole, warm_ups = calls_of("check_change"), calls_of("codegraph_warm_up")
    repo.write({"a.py": "missing\n"})
    eventually(lambda: calls_of("codegraph_warm_up") > warm_ups)
    assert calls_of("check_change") == whole


def test_it_has_every_variable_that_a_scan_reads(monkeypatch):
    sources = [file.read_text() for file in Path(backstay.__file__).parent.glob("sync/**/*.py")]
    names = {
        name for text in sources if "os.environ" in text for name in re.findall(r'"(GO[A-Z]+|[A-Z]+_[A-Z_]+)"', text)
    }
    # These are set for git, or kept from it.
    names = {name for name in names if not name.startswith("GIT_")}
    for name in names:
        monkeypatch.setenv(name, "set")
    assert names - resident.variables().keys() == set()


def test_a_verdict_that_was_fetched_ahead_is_given_only_for_the_same_files(running, repo):
    running.started_by(repo.commit({"a.py": "", "b.py": ""}))
    for number in range(12):
        text, verdict = ((f"def f{number}(): ...\n", "passed"), (f"missing_{number}\n", "failed"))[number % 2]
        repo.write({"a.py": text})
        # A call that goes without the resident gives it the time to work ahead.
        running.without(repo.root).call("check_change")
        assert (repo.call("check_change")["verdict"], repo.verify("a.py")["verdict"]) == (verdict, verdict)
