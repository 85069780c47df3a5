"""Runs each `console` block of the README, the walkthrough and the guides, and compares what it prints."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.hosts import CHECKOUT
from tests.support.stack import BACKSTAY

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
WALKTHROUGH = CHECKOUT / "docs/walkthrough.md"
PAGES = [CHECKOUT / "README.md", WALKTHROUGH, *sorted(CHECKOUT.glob("docs/guides/*.md"))]
COMMAND = re.compile(r"(?m)^\$ (.*(?:\n> .*)*)\n")
SEPARATOR = "=== next command ==="


def blocks_in(page):
    return re.findall(r"(?ms)^```console\n(.*?)^```", page.read_text("utf-8"))


def is_as_shown(printed, shown):
    """`…` stands for any text. On a line of its own, it may stand for no line at all."""
    return bool(re.fullmatch(".*".join(map(re.escape, re.split(r"(?m)^…\n|…", shown))), printed, re.DOTALL))


def run(blocks, folder, environment):
    """In one shell. Returns each command, with what it printed and what the page shows."""
    _, *parts = COMMAND.split("".join(blocks))
    commands = [command.replace("\n> ", "\n") for command in parts[::2]]
    script = "".join(f"{command}\necho {SEPARATOR}\n" for command in commands)
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    printed = subprocess.run(["bash", "-c", script], cwd=folder, env=environment, **options).stdout
    return list(zip(commands, printed.split(f"{SEPARATOR}\n")[:-1], parts[1::2], strict=True))


@pytest.fixture(scope="module")
def environment(stack):
    people = {f"GIT_{role}_{part}": "docs" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    path = os.pathsep.join([str(Path(BACKSTAY).parent), os.environ["PATH"]])
    return os.environ | people | {"PATH": path, "BACKSTAY_URL": stack.url, "BACKSTAY_TOKEN": stack.token}


@pytest.fixture(scope="module")
def example(environment, tmp_path_factory):
    """The repository that the walkthrough's first block makes."""
    said = run(blocks_in(WALKTHROUGH)[:1], folder := tmp_path_factory.mktemp("docs"), environment)
    found = list(folder.glob("*/.git/refs/heads/*"))
    assert found, said
    return found[0].parents[3]


@pytest.mark.parametrize("page", list(filter(blocks_in, PAGES)), ids=lambda page: page.stem)
def test_the_page_shows_what_its_commands_print(page, example, environment):
    subprocess.run(["git", "checkout", "--quiet", "."], cwd=example, check=True)
    blocks = blocks_in(page)[1:] if page == WALKTHROUGH else blocks_in(page)
    for command, printed, shown in run(blocks, example, environment):
        assert is_as_shown(printed, shown), f"$ {command}\n{printed}"


def test_output_that_differs_is_noticed():
    assert is_as_shown("a\nb 12\nc\n", "…\na\nb …\n…\n")
    assert not is_as_shown("verdict: passed\nreason\n", "verdict: failed\n…\n")
    assert not is_as_shown("a warning\n", "")
