"""Hermes's classic CLI in a terminal: the status bar, approvals and the slash commands."""

import threading

import pytest

from tests.effect.test_tools import lingering, step
from tests.omni.samples import noisy
from tests.support.needs import program
from tests.support.scripted_model import ScriptedModel
from tests.support.stack import BACKSTAY, eventually, is_running
from tests.support.terminal import Terminal

pytestmark = pytest.mark.hosts

# Hermes refuses a command with `&`.
LINGER_HERE = "echo $$ >pid.tmp; mv pid.tmp pid; sleep 600"
PROMPT = "\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}"


def hermes(user, repo):
    user.environment |= {"BACKSTAY_TOOLSETS": "effect", "BACKSTAY_HOOK_TIMEOUT": "15"}
    return Terminal(user, repo.root, program("hermes"), "chat", "-t", "backstay,terminal")


@pytest.mark.thorough
def test_the_bar_at_each_width_an_approval_an_interrupt_and_the_end_of_fibers(new_stack, repo, user):
    stack = new_stack()
    repo.commit({"job.log": noisy(), "precious/notes.txt": "keep me"})
    steps = [
        ("terminal", {"command": "cat job.log"}),
        *[("backstay_call", {"name": "lsp_servers"})] * 2,
        (
            "effect_scope",
            {"action": "fork", "operations": [{"command": LINGER_HERE}]},
        ),
        None,
        ("effect_run", {"steps": [step("shell", command="rm -rf precious")]}),
        None,
        ("effect_run", {"steps": [step("shell", command=LINGER_HERE)], "timeout_ms": 600_000}),
    ]
    with ScriptedModel(steps) as model:
        user.set_up_hermes(stack, model)
        with hermes(user, repo) as terminal:
            terminal.shows(PROMPT)
            terminal.type("Do the task.")
            terminal.shows(
                r"⚕ mock .* │ [\d.]+ t/s │ 🔧 LSP:2 │ ⚡ Effect:1 │ 🕸️? +Graph:0 │ 🔍 Semble:0 │ ● [\d.]+K saved"
            )
            terminal.shows(r"Done\.")
            terminal.resize(80)
            terminal.shows(r"⚕ mock │ \S+ │ 0% │ .* t/s │ 🔧2 ⚡1 │ ●")
            terminal.resize(64)
            terminal.shows(r"⚕ mock · .* · 🔧2 ⚡1 · ● [\d.]+K saved")
            terminal.resize(40)
            terminal.shows(r"⚕ mock · .* · 🔧⚡ · ●")
            terminal.resize(180)
            stack.stop()
            terminal.type("Clean up.")
            terminal.shows(r"Deny")
            terminal.tmux("send-keys", "Down", "Down", "Down", "Enter")
            eventually(lambda: len(model.requests) == 7)
            terminal.shows("✗ stack down")
            child = lingering(repo)
            terminal.type("/effect fibers")
            terminal.shows("fiber-1 running")
            repo.write({"pid": None})
            terminal.type("Wait.")
            waiting = lingering(repo)
            terminal.tmux("send-keys", "C-c")
            terminal.shows("✓ .* Effect:3")
            eventually(lambda: not is_running(waiting))
            assert is_running(child)
            terminal.type("/quit")
            eventually(lambda: not is_running(child))
    assert (model.replies()[-1]["errors"][0]["_tag"], (repo.root / "precious").exists()) == ("Refused", True)


def test_the_moa_commands_and_the_role_in_the_bar(stack, repo, user):
    may_answer = threading.Event()
    with ScriptedModel([]) as model:
        model.answer_aside = lambda request: may_answer.wait() and "Mind the cache."
        user.set_up_hermes(stack, model)
        user.run(BACKSTAY, "moa", "install")
        config = user.home / ".hermes/config.yaml"
        with hermes(user, repo) as terminal:
            terminal.shows(PROMPT)
            terminal.type("/moa-flush the cache")
            terminal.shows("no cached advice(.|\n)*advisor is disabled")
            terminal.type("/moa-enable --session")
            terminal.shows(r"is on \(global: off; session: on\)")
            terminal.type("/anchored enable --global")
            terminal.shows(r"Anchoring is on \(global: on; session: not set\)")
            assert ("anchored: true" in config.read_text(), "moa: true" in config.read_text()) == (True, False)
            terminal.type("/model max-think-def-output")
            terminal.shows("⚕ max-think")
            terminal.type("Do the task.")
            terminal.shows("💭 REF")
            may_answer.set()
            terminal.shows(r"✓ .*🎯 AGG")
            terminal.type("/moa-flush what to cache")
            terminal.shows("Dropped the cached advice(.|\n)*Mind the cache")
            terminal.type("/moa-disable")
            terminal.shows(r"is off \(global: off; session: off\)")
            terminal.type("/effect")
            terminal.shows("fibers: none(.|\n)*write_file +write_file uses Hermes")
    assert "what to cache" in str(model.side_requests[-1])
