"""A feature answers an event once, and every host hears the same."""

import json
import os
import subprocess
import sys
import threading
from unittest.mock import Mock

import pytest

from backstay.common import catalog
from backstay.core import events
from backstay.features import listeners, local_tools
from backstay.features.slash_commands import COMMANDS
from backstay.hooks.dialects import dialect_of
from tests.support import main_job
from tests.support.hook_hosts import Hermes, run_hook

PATCH = "*** Begin Patch\n*** Update File: a b.py\n*** Move to: c.py\n@@\n+*** Add File: no\n*** Delete File: d.py\r\n"


def test_what_a_turn_broke_is_said_once_in_every_host(hooks, repo):
    repo.commit(main_job.FILES).write({"old.py": "print(old)\n"})
    hooks.prompt()
    assert hooks.objection(False) == ""
    repo.write({"new.py": "print(first)\n"})
    said = hooks.objection(False)
    assert ("new.py:1" in said, "old.py" in said, hooks.objection(True)) == (True, False, "")
    repo.write({"new.py": "print(second)\n"})
    assert "second" in hooks.objection(True)
    hooks.prompt()
    assert hooks.objection(False) == ""


def test_the_user_is_told_once_that_a_turn_could_not_be_checked(hooks, repo):
    repo.commit(main_job.FILES)
    notices = []
    for name in ("a.zig", "b.zig", "c.py", "d.zig"):
        hooks.prompt()
        repo.write({name: ""})
        notices.append(hooks.notice())
    assert [bool(notice) for notice in notices] == [True, False, False, True]
    assert all(text in notices[0] for text in ("Backstay could not check", "a.zig"))


@pytest.mark.parametrize(
    ("host_name", "tool", "given", "paths"),
    [
        ("claude", "Edit", {"file_path": "/r/a.py"}, ["/r/a.py"]),
        ("claude", "NotebookEdit", {"notebook_path": "/r/a.ipynb"}, ["/r/a.ipynb"]),
        ("codex", "apply_patch", {"command": PATCH}, ["a b.py", "c.py", "d.py"]),
    ],
)
def test_an_edit_names_its_files(host_name, tool, given, paths):
    payload = {"hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": given, "tool_response": {}}
    (event,) = dialect_of(host_name).read(payload).events
    assert (type(event), event.paths) == (events.FilesEdited, paths)


def test_an_edit_in_hermes_names_its_files(monkeypatch):
    monkeypatch.setenv("BACKSTAY_AGENT", "")
    heard = []
    monkeypatch.setitem(listeners.LISTENERS, events.FilesEdited, [lambda _, event: heard.append(event.paths)])
    hermes = Hermes()
    hermes.use("write_file", {"path": "a.py"}, {"bytes_written": 1})
    hermes.use("write_file", {"path": "no.py"}, {"error": "Refused"})
    hermes.use("patch", {"mode": "patch", "patch": PATCH}, {"success": True})
    assert heard == [["a.py"], ["a b.py", "c.py", "d.py"]]


@pytest.mark.parametrize(
    ("host_name", "cause"), [("emacs", "'emacs' is not one of claude, cline"), ("codex", "must be one of Session")]
)
def test_an_unknown_host_or_event_is_named(host_name, cause, tmp_path):
    result = run_hook(host_name, tmp_path, "AfterAgent")
    assert (result.returncode, result.stdout, cause in result.stderr) == (0, "", True)


def test_a_listener_that_fails_or_hangs_costs_only_its_own_reply(monkeypatch):
    released, failures = threading.Event(), []
    answering = [lambda *_: 1 / 0, lambda *_: released.wait(), lambda *_: events.Reply(context="Here.")]
    monkeypatch.setitem(listeners.LISTENERS, events.ConversationEnded, answering)
    conversation = events.Conversation("any", "", Mock())
    reply = listeners.answer(conversation, [events.ConversationEnded()], 1, lambda _, error: failures.append(error))
    released.set()
    assert (reply.context, [type(error) for error in failures]) == ("Here.", [ZeroDivisionError])


def test_a_hook_with_nothing_to_do_loads_no_client():
    payload = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}
    command = [sys.executable, "-X", "importtime", "-m", "backstay.hooks", "claude"]
    given = json.dumps(payload | {"tool_response": {"stdout": "a"}})
    imported = subprocess.run(command, input=given, capture_output=True, text=True, env=os.environ).stderr
    assert ("backstay.features.omni.events" in imported, " socket" in imported) == (True, False)


def test_the_tables_are_whole():
    assert listeners.LISTENERS.keys() == set(events.Event.__subclasses__())
    local = [tool for tool in catalog.tools() if tool.via_client or tool.runs_on in ("client", "either")]
    assert {name for tool in local for name in local_tools.of_service(tool.service)} == {tool.name for tool in local}
    for command in COMMANDS.values():
        for verb in getattr(command, "verbs", {}).values():
            tool = catalog.find(verb.tool)
            assert set(verb.takes.split()) <= {*tool.input_schema["properties"], *tool.argument_aliases}
