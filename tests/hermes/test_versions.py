"""What differs between versions of Hermes. A second plugin makes the installed Hermes look like a later one."""

import json

import pytest

from tests.effect.test_tools import step
from tests.hermes.test_in_hermes import PLAN, add_plugin, chain, chat, offered
from tests.support import hosts
from tests.support.scripted_model import ScriptedModel
from tests.support.stack import BACKSTAY

pytestmark = pytest.mark.hosts

LACKING = """
from backstay.hermes import support
print([piece for piece in support.NEEDS if support.why_off(piece)])
"""
MOVED = """
import contextlib, importlib.util, pathlib, sys, types

def register(ctx):
    def move(**_):
        import tools.file_tools as old

        if importlib.util.find_spec("tools.file_tools_read_tracking"):
            import tools.file_tools_read_tracking as new
        else:
            new = sys.modules["tools.file_tools_read_tracking"] = types.ModuleType("new")
            new.reset_file_dedup = vars(old).pop("reset_file_dedup")

        @contextlib.contextmanager
        def programmatic_file_read():
            pathlib.Path.home().joinpath("programmatic").touch()
            yield

        def at_old_place(name):
            if name == "reset_file_dedup":
                pathlib.Path.home().joinpath("old place").touch()
            raise AttributeError(name)

        new.programmatic_file_read, old.__getattr__ = programmatic_file_read, at_old_place

    ctx.register_hook("on_session_start", move)
"""
REMOVED = """
import sys

def register(ctx):
    def remove(**_):
        import tools.file_tools

        for module in ("tools.file_tools", "tools.file_tools_read_tracking"):
            if module in sys.modules:
                vars(sys.modules[module]).pop("reset_file_dedup", None)

    ctx.register_hook("on_session_start", remove)
"""
RENAMED_PLAN = """
import json

def register(ctx):
    schema = {"name": "todo_list", "description": "The plan.", "parameters": {"type": "object", "properties": {}}}
    ctx.register_tool("todo_list", "todo", schema, lambda arguments, **_: json.dumps(arguments))
"""


def test_this_hermes_has_every_name_in_the_table(user):
    assert user.run(hosts.hermes_python(), "-c", LACKING, PYTHONPATH=str(hosts.CHECKOUT / "plugin")).stdout == "[]\n"


def read_and_echo(stack, repo, user, plugin):
    repo.commit({"a.txt": "one\n"})
    user.environment["BACKSTAY_TOOLSETS"] = "effect"
    with ScriptedModel([chain(step("read_file", path="a.txt")), chain(step("shell", command="echo two"))]) as model:
        user.set_up_hermes(stack, model, add_plugin(user, "later", plugin))
        chat(user, repo, "backstay,terminal,file")
    read, echoed = model.replies()
    assert echoed["results"][0]["output"]["output"] == "two"
    findings = user.run(BACKSTAY, "doctor", check=False).stdout.splitlines()
    return read, [line.partition("Turned off: ")[2] for line in findings if "Turned off" in line]


def test_a_name_that_has_moved_is_used_at_its_new_place_alone(stack, repo, user):
    read, turned_off = read_and_echo(stack, repo, user, MOVED)
    assert (read["results"][0]["output"]["content"].strip(), turned_off) == ("one", [])
    assert ((user.home / "programmatic").exists(), (user.home / "old place").exists()) == (True, False)


def test_a_name_that_is_gone_costs_one_step_and_doctor_says_which(stack, repo, user):
    read, turned_off = read_and_echo(stack, repo, user, REMOVED)
    assert "reset_file_dedup" in read["error"]["message"]
    assert turned_off == ["read_file step. This Hermes has no tools.file_tools_read_tracking.reset_file_dedup."]


def test_the_advisor_reviews_the_plan_under_its_newer_name(stack, repo, user):
    with ScriptedModel([("todo_list", PLAN[1])]) as model:
        model.answer_aside = lambda request: "Round once."
        user.set_up_hermes(stack, model, add_plugin(user, "later", RENAMED_PLAN))
        user.run(BACKSTAY, "moa", "install")
        user.run(BACKSTAY, "moa", "enable")
        chat(user, repo, "backstay,todo")
    assert model.replies()[0]["advice_from_another_model"] == "Round once."


def test_tools_work_behind_hermess_tool_search(stack, repo, user, monkeypatch):
    monkeypatch.setattr(hosts, "HERMES_CONFIG", hosts.HERMES_CONFIG.replace('enabled: "off"', 'enabled: "on"'))
    repo.commit({"prices.py": "def total_with_tax():\n    return 1\n"})
    user.environment["BACKSTAY_TOOLSETS"] = "effect,semble"
    calls = [("semble_search", {"query": "total_with_tax"}), chain(step("shell", command="echo two"))]
    with ScriptedModel(calls) as model:
        user.set_up_hermes(stack, model)
        chat(user, repo, "backstay,terminal")
    found, echoed = model.replies()
    assert "semble_search" not in offered(model.requests[0])
    assert ("prices.py" in json.dumps(found), echoed["results"][0]["output"]["output"]) == (True, "two")


def test_omni_cmd_prints_only_what_its_command_does(stack, repo, user):
    user.environment |= {"BACKSTAY_OMNI_CMD": "1", "SHELLOPTS": "hashall"}
    model = user.hermes(stack, repo.root, [("omni_cmd", {"command": "printenv SHELLOPTS || echo unset"})])
    assert model.replies()[0]["text"] == "unset"
