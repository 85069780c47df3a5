"""What a new user installs gives a working `backstay`."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import main_job
from tests.support.hosts import CHECKOUT, User
from tests.support.needs import program
from tests.support.repo import Repo
from tests.support.stack import BACKSTAY

INSTALLERS = {"uv": ["tool", "install", "--python", sys.executable], "pipx": ["install", "--python", sys.executable]}
# How this machine reaches its package index, and the tests' own models.
KEPT = ("PIP_", "UV_", "SSL_", "REQUESTS_", "HF_", "SEMBLE_", "BACKSTAY_", "HTTP", "NO_PROXY")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([program("uv"), "build", "--quiet", "--wheel", "--out-dir", folder, CHECKOUT], check=True)
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{CHECKOUT.as_uri()}"}


@pytest.mark.thorough
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("installer", INSTALLERS)
def test_a_tool_installer_gives_a_working_command(installer, source, sources, tmp_path):
    places = {"UV_TOOL_DIR": "tools", "UV_TOOL_BIN_DIR": "bin", "PIPX_HOME": "tools", "PIPX_BIN_DIR": "bin"}
    own = os.environ | {name: str(tmp_path / place) for name, place in places.items()}
    subprocess.run([program(installer), *INSTALLERS[installer], sources[source]], env=own, check=True)

    kept = {name: value for name, value in os.environ.items() if name.startswith(KEPT)}
    kept |= {"BACKSTAY_HOME": str(tmp_path / "data"), "BACKSTAY_AUTOSTART": "1", "BACKSTAY_RESIDENT": "0"}
    user = User(tmp_path / "home", **kept, PATH=f"{tmp_path / 'bin'}:/usr/bin:/bin")
    repo = Repo(tmp_path / "repo", None).commit(main_job.FILES).write({"shop/prices.py": main_job.BROKEN})
    try:
        check = user.run("backstay", "check", cwd=repo.root, check=False)
        assert (check.returncode, "rebate" in check.stdout) == (1, True), check.stderr
        assert "shop/prices.py" in user.run("backstay", "search", "total price", cwd=repo.root).stdout
        user.run("backstay", "connect", "claude")
        assert f"{tmp_path}/tools/backstay/bin/backstay-hook" in (user.home / ".claude/settings.json").read_text()
    finally:
        user.run("backstay", "stop")
        shutil.rmtree(tmp_path / "tools")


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
