"""The embedded stack when its processes die, stall or race."""

import json
import subprocess
import sys
import time

import psutil
import pytest

from backstay import BackstayError
from backstay_gateway.supervisor import Child
from tests.support.repo import Repo
from tests.support.stack import BACKSTAY, Stack, eventually, is_running

pytestmark = pytest.mark.slow
FILES = {"a.py": "def found(): ...\nx = y\n"}


def test_a_dead_service_fails_only_its_own_tools_and_a_dead_supervisor_leaves_nothing(new_stack, tmp_path):
    stack = new_stack()
    repo = Repo(tmp_path, stack.client()).write(FILES)
    repo.verify("a.py")
    lsp, supervisor = stack.service("lsp"), psutil.Process(stack.process.pid)
    servers = lsp.children()
    lsp.suspend()
    with pytest.raises(BackstayError) as caught:
        repo.client.call("lsp_verify", {"filepath": "a.py"}, timeout=0.5)
    assert caught.value.code == "deadline_exceeded"

    supervisor.suspend()
    try:
        lsp.kill()
        assert "lsp service is down" in repo.error("lsp_verify", filepath="a.py").message
        assert repo.search("found") == ["a.py"]
        assert (stack.http("/readyz")[0], stack.http("/healthz")[0]) == (503, 200)
    finally:
        supervisor.resume()
    assert eventually(lambda: repo.verify("a.py"))["verdict"] == "failed"
    assert servers
    assert not any(map(is_running, servers))

    everything = stack.processes()
    stack.process.kill()
    eventually(lambda: not any(map(is_running, everything)))


def test_two_clients_that_start_the_stack_at_once_get_one(tmp_path):
    stack = Stack(tmp_path / "hôme with spaces", BACKSTAY_PORT=0)
    command = [BACKSTAY, "call", "backstay_status"]
    try:
        clients = [subprocess.Popen(command, env=stack.environment, stdout=subprocess.PIPE) for _ in range(2)]
        assert [json.loads(client.communicate()[0])["ready"] for client in clients] == [True, True]
        assert (stack.home / "stack.log").read_text().count("Backstay is serving") == 1
        supervisor = psutil.Process(int((stack.home / "stack.lock").read_text()))
        children = supervisor.children(recursive=True)
        assert "already running" in stack.cli("serve").stderr
    finally:
        assert stack.cli("stop").stdout == "Stopped.\n"
    assert not any(map(is_running, children))


def test_a_port_that_is_taken(stack, tmp_path):
    result = Stack(tmp_path).cli("serve", "--port", stack.port)
    assert (result.returncode, "Choose another with --port" in result.stderr) == (1, True)


def test_a_child_that_has_failed_for_a_day_is_still_restarted():
    ended = subprocess.Popen([sys.executable, "-c", ""], start_new_session=True)
    ended.wait()
    child = Child("any", {}, (), ended, failures=3000, started=time.monotonic())
    child.tend()
    assert (child.process, round(child.not_before - child.started, -1)) == (None, 30)


def test_an_unknown_log_level_is_named_with_the_choices(tmp_path):
    result = Stack(tmp_path, BACKSTAY_LOG_LEVEL="verbose").cli("serve", "--port", "0")
    assert result.returncode == 1
    assert "BACKSTAY_LOG_LEVEL is 'verbose'; set it to DEBUG, INFO, WARNING or ERROR" in result.stderr
