"""What a new user installs gives a working `backstay`."""

import os
import shutil
import subprocess
import sys

import pytest

from backstay import Client
from tests.support import main_job
from tests.support.hosts import CHECKOUT, User
from tests.support.needs import program
from tests.support.repo import Repo
from tests.support.stack import BACKSTAY

INSTALLERS = {"uv": ["tool", "install"], "pipx": ["install"]}
# How this machine reaches its package index, and the tests' own models.
KEPT = ("PIP_", "UV_", "SSL_", "REQUESTS_", "HF_", "SEMBLE_", "BACKSTAY_", "HTTP", "NO_PROXY")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([program("uv"), "build", "--quiet", "--wheel", "--out-dir", folder, CHECKOUT], check=True)
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{CHECKOUT.as_uri()}"}


@pytest.fixture
def newcomer(tmp_path):
    """Has Claude Code's folder, uv and pipx, and no Backstay."""
    (programs := tmp_path / "bin").mkdir()
    for installer in INSTALLERS:
        (programs / installer).symlink_to(program(installer))
    own = {name: value for name, value in os.environ.items() if name.startswith(KEPT)}
    own |= dict.fromkeys(["UV_TOOL_DIR", "PIPX_HOME"], str(tmp_path / "tools"))
    own |= dict.fromkeys(["UV_TOOL_BIN_DIR", "PIPX_BIN_DIR"], str(programs))
    own |= dict.fromkeys(["UV_PYTHON", "PIPX_DEFAULT_PYTHON"], sys.executable)
    user = User(tmp_path / "home", **own | {"BACKSTAY_HOME": str(tmp_path / "data")}, PATH=f"{programs}:/usr/bin:/bin")
    (user.home / ".claude").mkdir()
    yield user
    if (programs / "backstay").exists():
        user.run("backstay", "stop")
    # A gigabyte, and as much again in the installer's cache.
    shutil.rmtree(tmp_path)


def check_that_it_works(user):
    assert "backstay/bin/backstay-hook" in (user.home / ".claude/settings.json").read_text()
    repo = Repo(user.home / "repo", Client()).commit(main_job.FILES).write({"shop/prices.py": main_job.BROKEN})
    check = user.run("backstay", "check", cwd=repo.root, check=False)
    assert (check.returncode, "rebate" in check.stdout) == (1, True), check.stderr
    assert "shop/prices.py" in user.run("backstay", "search", "total price", cwd=repo.root).stdout


@pytest.mark.slow
def test_the_readmes_two_commands(newcomer):
    commands = (CHECKOUT / "README.md").read_text().partition("```sh\n")[2].partition("```")[0]
    newcomer.run("sh", "-ec", commands, cwd=CHECKOUT)
    check_that_it_works(newcomer)


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("installer", INSTALLERS)
def test_each_installer_and_source(installer, source, sources, newcomer):
    newcomer.run(installer, *INSTALLERS[installer], sources[source])
    newcomer.run("backstay", "connect")
    check_that_it_works(newcomer)


@pytest.mark.parametrize(
    ("typed", "offered"), [("che", "check"), ("memory rem", "remember"), ("check --ba", "--baseline")]
)
def test_tab_completes_in_bash(typed, offered, tmp_path):
    user = User(tmp_path, PATH=f"{os.path.dirname(BACKSTAY)}:{os.environ['PATH']}")
    press_tab = f"COMP_WORDS=(backstay {typed}); COMP_CWORD={len(typed.split())}; _backstay_completion backstay"
    script = f'eval "$(backstay completion bash)"; {press_tab}; echo "${{COMPREPLY[@]}}"'
    assert user.run("bash", "-c", script).stdout.split() == [offered]


def test_the_client_loads_without_the_modules_that_windows_lacks():
    script = """
import importlib, pkgutil, sys
import backstay
from backstay_cli.main import main
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))
for module in pkgutil.walk_packages(backstay.__path__, "backstay."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
sys.exit(main(["--help"]))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
