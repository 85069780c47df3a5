"""A caller's timeout holds for every tool, wherever it runs."""

import json
import sys

import psutil
import pytest

import backstay_cli.client
from backstay import BackstayError, Client
from tests.support.stack import eventually, is_running

NEVER_ENDS = "import os, signal\nopen(os.environ['PID_FILE'], 'w').write(str(os.getpid()))\nsignal.pause()\n"


@pytest.mark.parametrize("kind", [Client, backstay_cli.client.Client])
def test_a_tool_of_the_command_line_is_stopped(kind, tmp_path, monkeypatch):
    (program := tmp_path / "stuck").write_text(f"#!{sys.executable} -S\n{NEVER_ENDS}")
    program.chmod(0o700)
    (tmp_path / "connection.json").write_text(json.dumps({"executable": str(program)}))
    monkeypatch.setenv("BACKSTAY_HOME", str(tmp_path))
    monkeypatch.setenv("PID_FILE", str(tmp_path / "pid"))
    with pytest.raises(BackstayError) as failure:
        kind().call("agents_list", timeout=1)
    assert failure.value.code == "deadline_exceeded"
    left = [process for process in psutil.Process().children() if str(program) in " ".join(process.cmdline())]
    assert eventually(lambda: not any(map(is_running, left)))


def test_local_tools_cut_their_own_limits_to_it(repo, monkeypatch):
    monkeypatch.setenv("BACKSTAY_OMNI_CMD", "1")
    endless = "tail -f /dev/null"
    steps = [{"operation": "shell", "params": {"command": endless}}]
    chain = repo.client.call("effect_run", {"steps": steps, "timeout_ms": 3_600_000}, timeout=0.3)
    assert chain["errors"][0]["step"] == "0"
    assert repo.client.call("omni_cmd", {"command": endless, "timeout_seconds": 3600}, timeout=0.3)["exit_code"] == 124
