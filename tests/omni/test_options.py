"""The options, the tools that show and repair them, and `omni_cmd`."""

import json
from types import SimpleNamespace

import pytest

from backstay.hermes import commands as hermes_feature
from tests.omni.samples import FAULT, noisy


@pytest.fixture
def config(own_home):
    """Where hermes-omni-plugin keeps its options."""
    path = own_home / "hermes/plugin-data/hermes-omni-plugin/config.json"
    path.parent.mkdir(parents=True)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_existing_config_is_honoured(repo, config, encoding):
    saved = {"enabled": "off", "omniPath": "/opt/omni", "timeout_seconds": 99999, "dangerous_env_vars": ["A", "B"]}
    config.write_text(json.dumps(saved, indent=2), encoding, newline="\r\n")
    status = repo.call("omni_status")
    assert (status["config_path"], status["problems"], status["service"]) == (str(config), [], "ready")
    assert (status["config"]["timeout_seconds"], status["config"]["dangerous_env_vars"]) == (3600, ["A", "B"])
    assert repo.call("omni_compress", text=noisy())["text"] == noisy()


def test_a_variable_comes_before_the_file(repo, config, monkeypatch):
    config.write_text('{"enabled": false}')
    monkeypatch.setenv("BACKSTAY_OMNI_ENABLED", "1")
    assert repo.call("omni_compress", text=noisy())["hash"]


@pytest.mark.parametrize(
    ("text", "problem", "seconds"),
    [('{"timeout_seconds": 7, "enabled": "maybe", "colour": 1}', "true or false", 7), ("{,", "line 1", 120)],
)
def test_the_doctor_names_a_mistake_and_repairs_it_with_a_backup(repo, config, text, problem, seconds):
    config.write_text(text)
    assert repo.call("omni_compress", text=noisy())["hash"]
    report = repo.call("omni_doctor")
    assert (report["ok"], problem in report["checks"][0]["detail"]) == (False, True)
    assert repo.call("omni_doctor", fix=True)["ok"]
    assert json.loads(config.read_text())["timeout_seconds"] == seconds
    assert [backup.read_text() for backup in config.parent.glob("config.json.*.bak")] == [text]


def test_each_verb_of_the_slash_command(repo, config):
    commands = {}
    context = SimpleNamespace(
        register_command=lambda name, handler, **_: commands.update({name: handler}), register_hook=lambda *_: None
    )
    hermes_feature.register(context, SimpleNamespace(client=lambda: repo.client))
    config.write_text('{"max_output_chars": 5000}')
    expected = {
        "": "max_output_chars 5000",
        "stats week": "period: week",
        "stats never": "must be one of",
        "doctor --fix": "ok: yes",
        "config-path": str(config),
        "reset-config": ".bak",
        "status": "max_output_chars 80000",
        "dance": "Usage: /omni",
    }
    for line, part in expected.items():
        assert part in commands["omni"](line)


def test_omni_cmd_is_off_by_default_and_never_reached_indirectly(repo, config):
    assert repo.error("omni_cmd", command="touch ran").code == "permission_denied"
    assert "omni_cmd" not in {tool.name for tool in repo.client.tools()}
    config.write_text('{"enable_omni_cmd": true}')
    assert "omni_cmd" in {tool.name for tool in repo.client.tools()}
    assert repo.error("backstay_call", name="omni_cmd", arguments={"command": "touch ran"}).code == "permission_denied"
    assert not (repo.root / "ran").exists()


def test_omni_cmd_distils_keeps_the_exit_code_and_cleans_the_environment(repo, config, monkeypatch):
    config.write_text('{"enable_omni_cmd": true}')
    monkeypatch.setenv("NODE_OPTIONS", "--require=x")
    repo.write({"sub/job.log": noisy()})
    reply = repo.call("omni_cmd", command='cat job.log; echo "options=$NODE_OPTIONS." >&2; exit 3', cwd="sub")
    assert (reply["exit_code"], FAULT in reply["text"], reply["text"].endswith("options=.\n")) == (3, True, True)
    assert repo.call("omni_rewind", hash=reply["hash"])["text"] == noisy() + "options=.\n"
    assert repo.error("omni_cmd", command="true", cwd="absent").code == "not_found"


def test_omni_cmd_ends_a_command_that_never_would(repo, config):
    config.write_text('{"enable_omni_cmd": true, "include_stderr_in_distillation": false}')
    reply = repo.call("omni_cmd", command="echo out; echo err >&2; tail -f /dev/null", timeout_seconds=1)
    assert (reply["exit_code"], reply["text"], reply["stderr"]) == (124, "out\n", "err\n")
