"""The Caddyfile and the workflow, each through its own program."""

import subprocess
from pathlib import Path

import pytest

from backstay import Client
from tests.support import main_job
from tests.support.needs import program
from tests.support.repo import Repo
from tests.support.servers import caddy_before
from tests.support.stack import eventually

pytestmark = pytest.mark.servers
ROOT = Path(__file__).parents[2]


def test_the_main_job_through_caddy(stack, tmp_path, monkeypatch):
    with caddy_before(stack.port, "localhost", tmp_path) as url:
        repo = Repo(tmp_path / "repo", Client(url, stack.token))
        eventually(lambda: "CERTIFICATE_VERIFY_FAILED" in repo.error("backstay_status").message)
        monkeypatch.setenv("SSL_CERT_FILE", str(next(tmp_path.rglob("root.crt"))))
        main_job.run(repo, repo.client.call)


def test_the_workflow_is_valid():
    result = subprocess.run([program("actionlint"), ROOT / ".github/workflows/ci.yml"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
