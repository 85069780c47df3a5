"""What a program written against the last release may use is still there."""

import importlib
import inspect
import subprocess
import sys
import tomllib
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from backstay import Client
from backstay.common import catalog
from tests.support.hosts import CHECKOUT

ENTRY_POINTS = {
    ("console_scripts", "backstay"): "backstay_cli.main:main",
    ("console_scripts", "backstay-hook"): "backstay.hooks.runner:main",
    ("hermes_agent.plugins", "backstay"): "backstay.hermes",
    ("backstay.commands", "gateway"): "backstay_gateway.commands",
}


def rows(name, separator):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [[part.split() for part in line.split(separator)] for line in lines if not line.startswith("#")]


def test_every_import_path():
    for (module,), names in rows("released_names.txt", ":"):
        assert [name for name in names if not hasattr(importlib.import_module(module), name)] == [], module


def test_every_tool_argument_and_reply_field():
    for names, arguments, fields in rows("released_tools.txt", "|"):
        for tool in map(catalog.find, names):
            assert set(arguments) <= {*tool.input_schema["properties"], *tool.argument_aliases}, tool.name
            assert set(fields) <= tool.output_schema.get("properties", {}).keys(), tool.name


def test_the_clients_members():
    client = Client("http://127.0.0.1:1", "token", ".")
    members = ["at", "call", "close", "conversation", "cwd", "host", "observing", "on_progress", "send", "settings"]
    assert all(hasattr(client, member) for member in [*members, "tools", "transport", "warm_up"])
    assert list(inspect.signature(Client).parameters)[:3] == ["url", "token", "cwd"]
    assert list(inspect.signature(client.call).parameters) == ["name", "arguments", "timeout"]


@pytest.mark.parametrize(("group", "name"), ENTRY_POINTS)
def test_every_entry_point(group, name):
    (entry,) = entry_points(group=group, name=name)
    assert (entry.value, bool(entry.load())) == (ENTRY_POINTS[group, name], True)


def test_the_thin_distribution_has_the_same_entry_points():
    whole, thin = (tomllib.loads((CHECKOUT / top / "pyproject.toml").read_text())["project"] for top in ("", "plugin"))
    assert thin["scripts"] == whole["scripts"]
    assert thin["entry-points"].items() <= whole["entry-points"].items()


@pytest.mark.parametrize(
    ("command", "said"), [(["backstay_cli", "--version"], "backstay 0."), (["backstay.hooks", "claude"], "did nothing")]
)
def test_the_modules_that_can_be_run(command, said):
    result = subprocess.run([sys.executable, "-m", *command], input="{}", capture_output=True, text=True, check=True)
    assert said in result.stdout + result.stderr
