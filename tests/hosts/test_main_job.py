"""The real hosts, connected by `backstay connect` and driven by a scripted model."""

import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support import main_job
from tests.support.needs import program

pytestmark = pytest.mark.hosts


@pytest.mark.parametrize(
    ("host", "skill"), [("hermes", "backstay:workflow"), ("claude", "Backstay's tools"), ("codex", "backstay/SKILL.md")]
)
def test_host_does_the_main_job_and_knows_of_the_skill(host, skill, stack, repo, user):
    assert skill in user.do_main_job(host, stack, repo)


def test_hermes_follows_cd_and_reaches_the_skill_and_unlisted_tools(stack, repo, user, tmp_path):
    repo.commit(main_job.FILES)
    steps = [
        ("terminal", {"command": f"cd {repo.root}/shop"}),
        ("lsp_verify", {"filepath": "prices.py"}),
        ("backstay_call", {"name": "lsp_hover", "arguments": {"symbol": "total_price"}}),
        ("skill_view", {"name": "backstay:workflow"}),
    ]
    _, verdict, hover, skill = user.hermes(stack, user.home, steps).replies()
    assert (verdict["verdict"], verdict["file_path"]) == ("passed", "shop/prices.py")
    assert "list[int]" in hover["contents"]
    assert "inconclusive" in skill["content"]


def test_hermes_works_with_the_gateway_down(repo, user):
    repo.commit(main_job.FILES)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        down = SimpleNamespace(url=f"http://127.0.0.1:{unused.getsockname()[1]}", token="token")
        steps = [("semble_search", {"query": "price"}), ("terminal", {"command": "echo alive"})]
        search, terminal = user.hermes(down, repo.root, steps).replies()
    assert search["error"]["code"] == "unavailable"
    assert "backstay serve" in search["error"]["message"]
    assert terminal["output"] == "alive"


@pytest.mark.thorough
def test_hermes_loads_the_thin_distribution_by_its_entry_point(stack, repo, user, tmp_path):
    program("hermes")
    install = [sys.executable, "-m", "pip", "install", "-q", "--target", tmp_path / "site"]
    subprocess.run([*install, Path(__file__).parents[2] / "plugin"], check=True)
    user.environment |= {"PYTHONPATH": str(tmp_path / "site"), "BACKSTAY_URL": stack.url, "BACKSTAY_TOKEN": stack.token}
    repo.commit(main_job.FILES)
    model = user.hermes(None, repo.root, [("lsp_verify", main_job.VERIFY)], "plugins: {enabled: [backstay]}\n")
    assert model.replies()[0]["verdict"] == "passed"
