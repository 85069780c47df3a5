"""`connect` and `disconnect` leave the user's own settings as they were."""

import json
import tomllib

import pytest
from ruamel.yaml import YAML

from tests.support.stack import BACKSTAY

HERMES = """\
# My settings
model:
  default: "big"  # the good one
plugins:
  enabled:
    - other  # keep me

# The end
display: {compact: true}
"""
CODEX = '# My settings\nmodel = "big"  # the good one\n\n[mcp_servers.other]\ncommand = "other"\n'
CLAUDE = (
    json.dumps({"theme": "sombre é", "mcpServers": {"other": {"command": "other"}}}, indent=2, ensure_ascii=False)
    + "\n"
)
SETTINGS = {
    "hermes": (".hermes/config.yaml", HERMES, lambda text: YAML().load(text)["plugins"]["enabled"]),
    "codex": (".codex/config.toml", CODEX, lambda text: tomllib.loads(text)["mcp_servers"]),
    "claude": (".claude.json", CLAUDE, lambda text: json.loads(text)["mcpServers"]),
}


def files_of(user):
    return {path: path.read_bytes() for path in user.home.rglob("*") if path.is_file()}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
@pytest.mark.parametrize("host", SETTINGS)
def test_there_and_back(host, saved, user):
    name, text, entries = SETTINGS[host]
    user.write(name, saved(text))
    before = files_of(user)
    assert "Would" in user.run(BACKSTAY, "connect", host, "--dry-run").stdout
    assert files_of(user) == before

    user.run(BACKSTAY, "connect", host)
    assert set(entries((user.home / name).read_text("utf-8-sig"))) == {"other", "backstay"}
    assert list(user.home.rglob("SKILL.md"))
    assert "Nothing to change" in user.run(BACKSTAY, "connect", host).stdout

    user.run(BACKSTAY, "disconnect", host)
    assert (user.home / name).read_bytes() == before[user.home / name]
    assert not list(user.home.rglob("SKILL.md"))


@pytest.mark.parametrize("host", SETTINGS)
def test_settings_that_cannot_be_read_are_left_alone(host, user):
    user.write(SETTINGS[host][0], "{ [ broken")
    before = files_of(user)
    result = user.run(BACKSTAY, "connect", host, check=False)
    assert (result.returncode, SETTINGS[host][0] in result.stderr, files_of(user)) == (1, True, before)


def test_a_remote_stack_is_remembered_privately_and_a_stale_plugin_is_noticed(stack, user):
    user.connect("hermes", stack)
    assert stack.url in user.run(BACKSTAY, "status").stdout
    [holder] = [path for path, data in files_of(user).items() if stack.token.encode() in data]
    assert holder.stat().st_mode & 0o077 == 0
    user.write(".hermes/plugins/backstay/backstay/client.py", "# an older copy")
    assert "backstay doctor --fix" in user.run(BACKSTAY, "doctor", check=False).stdout
