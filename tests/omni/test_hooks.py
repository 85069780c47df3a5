"""The hook's own process, and how `connect` installs it."""

import json
import socket
import subprocess
from pathlib import Path

import pytest

from backstay import Client, __version__
from backstay_cli.hosts.hooks import hook_groups
from tests.omni.samples import FAULT, hash_of, noisy
from tests.support.hosts import CHECKOUT
from tests.support.repo import Repo
from tests.support.stack import BACKSTAY

HOOK = Path(BACKSTAY).with_name("backstay-hook")
SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}


def bash_event(stdout, **more):
    response = {"stdout": stdout, "stderr": "", "interrupted": False, **more}
    event = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "./copy"}}
    return json.dumps(event | {"tool_response": response})


def hook(home, url, token, event, **settings):
    environment = {"HOME": str(home), "BACKSTAY_URL": url, "BACKSTAY_TOKEN": token, "BACKSTAY_HOOK_TIMEOUT": "60"}
    result = subprocess.run([HOOK, "claude"], env=environment | settings, input=event, capture_output=True, text=True)
    assert result.returncode == 0
    return json.loads(result.stdout or "null")


def test_the_hook_replaces_the_output_and_nothing_else(stack, repo, tmp_path):
    (tmp_path / "whole").write_text(noisy(2000))
    event = bash_event(noisy(2000)[:30_000], persistedOutputPath=str(tmp_path / "whole"))
    reply = hook(tmp_path, stack.url, stack.token, event)
    text = reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
    response = {"stdout": text, "stderr": "", "interrupted": False}
    assert reply == {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": response}}
    assert FAULT in text
    assert repo.call("omni_rewind", hash=hash_of(text), full=True)["text"] == noisy(2000)


@pytest.mark.parametrize("event", ["", "[]", '{"hook_event_name": "Unknown"}', bash_event("short"), bash_event(None)])
def test_the_hook_does_nothing_with_what_it_cannot_use(stack, tmp_path, event):
    assert hook(tmp_path, stack.url, stack.token, event) is None


def test_the_hook_can_be_turned_off(stack, tmp_path):
    assert hook(tmp_path, stack.url, stack.token, bash_event(noisy()), BACKSTAY_OMNI_TERMINAL="0") is None


def test_a_gateway_that_never_answers_is_waited_for_once(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        for _ in range(2):
            assert hook(tmp_path, url, "token", bash_event(noisy()), BACKSTAY_HOOK_TIMEOUT="0.2") is None
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_with_the_gateway_down_the_tool_gives_raw_text_or_an_error(tmp_path, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        user = Repo(tmp_path, Client(f"http://127.0.0.1:{unused.getsockname()[1]}", "token"))
        reply = user.call("omni_compress", text=noisy())
        assert (reply["text"], reply["hash"], "backstay serve" in reply["note"]) == (noisy(), "", True)
        monkeypatch.setenv("BACKSTAY_OMNI_PRESERVE_RAW", "0")
        assert user.error("omni_compress", text=noisy()).code == "unavailable"


@pytest.mark.parametrize("host", SETTINGS)
def test_connect_adds_hooks_once_and_disconnect_leaves_the_users_own(user, host):
    theirs = {"model": "x", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
    user.write(SETTINGS[host], json.dumps(theirs))
    user.run(BACKSTAY, "connect", host)
    assert "Nothing to change" in user.run(BACKSTAY, "connect", host).stdout
    groups = json.loads((user.home / SETTINGS[host]).read_text())["hooks"]["Stop"]
    assert [group["hooks"][0]["command"] for group in groups] == ["say done", f"{HOOK} {host}"]
    user.run(BACKSTAY, "disconnect", host)
    assert json.loads((user.home / SETTINGS[host]).read_text()) == theirs


def test_connect_refuses_hooks_that_it_cannot_read(user):
    user.write(SETTINGS["claude"], '{"hooks": {"Stop": "say done"}}')
    assert "nothing was changed" in user.run(BACKSTAY, "connect", "claude", check=False).stderr
    assert not (user.home / ".claude.json").exists()


@pytest.mark.parametrize("host", SETTINGS)
def test_the_plugins_have_this_version_and_the_hooks_of_connect(host):
    folder = CHECKOUT / f"plugin/.{host}-plugin"
    assert json.loads((folder / "plugin.json").read_text())["version"] == __version__
    assert json.loads((folder / "hooks.json").read_text())["hooks"] == hook_groups(host)
