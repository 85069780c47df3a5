"""The staff's tools work on the user's machine, so each test has a machine: a home folder with nothing in it."""

import json

import pytest
from ruamel.yaml import YAML

from backstay_cli.client import Client
from tests.support.hosts import User
from tests.support.repo import Repo
from tests.support.stack import BACKSTAY


class Machine(User, Repo):
    def __init__(self, home, monkeypatch):
        User.__init__(self, home)
        self.monkeypatch, self.root, self.hermes_home = monkeypatch, self.home, self.home / ".hermes"
        self.export(HOME=home, HERMES_HOME=self.hermes_home, BACKSTAY_HOME=self.home / "state", BACKSTAY_AUTOSTART=0)

    def export(self, **variables):
        for name, value in variables.items():
            self.environment[name] = str(value)
            self.monkeypatch.setenv(name, str(value))

    @property
    def client(self):
        return Client(cwd=self.home)

    def cli(self, *arguments):
        return json.loads(self.run(BACKSTAY, *arguments, "--json").stdout)

    def refusal(self, *arguments):
        result = self.run(BACKSTAY, *arguments, check=False)
        assert result.returncode == 1 and "Traceback" not in result.stderr, result.stderr
        return result.stderr

    def profile(self, name):
        return self.hermes_home / f"profiles/agency-{name}"

    def config(self, name):
        yaml = YAML(typ="safe", pure=True)
        yaml.version = (1, 1)
        return yaml.load(self.profile(name) / "config.yaml")

    def files(self):
        return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file() and path.suffix != ".lock"}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    for name in ("DSH", "DEEPSEEK"):
        for setting in ("HOME", "API_KEY", "BASE_URL", "MODEL"):
            monkeypatch.delenv(f"{name}_{setting}", raising=False)
    return Machine(tmp_path / "my home é", monkeypatch)
