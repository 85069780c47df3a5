"""The Caddyfile and the workflow, each through its own program."""

import os
import subprocess
from pathlib import Path

import pytest

from backstay import Client
from tests.support import main_job
from tests.support.needs import program
from tests.support.repo import Repo
from tests.support.servers import free_port, serving
from tests.support.stack import eventually

pytestmark = pytest.mark.servers
ROOT = Path(__file__).parents[2]


def test_the_main_job_through_caddy(stack, tmp_path, monkeypatch):
    """For `localhost`, Caddy signs the certificate itself."""
    port, config = free_port(), tmp_path / "Caddyfile"
    config.write_text((ROOT / "deploy/compose/Caddyfile").read_text().replace("{\n", "{\ndefault_bind 127.0.0.1\n", 1))
    settings = {"BACKSTAY_DOMAIN": f"localhost:{port}", "HTTP_PORT": str(free_port()), "HOME": str(tmp_path)}
    settings |= {"GATEWAY_HOST": "localhost", "GATEWAY_PORT": stack.port, "PATH": os.environ["PATH"]}
    with serving("caddy", "run", "--config", config, port=port, env=settings):
        repo = Repo(tmp_path / "repo", Client(f"https://localhost:{port}", stack.token))
        eventually(lambda: "CERTIFICATE_VERIFY_FAILED" in repo.error("backstay_status").message)
        monkeypatch.setenv("SSL_CERT_FILE", str(next(tmp_path.rglob("root.crt"))))
        main_job.run(repo, repo.client.call)


def test_the_workflow_is_valid():
    result = subprocess.run([program("actionlint"), ROOT / ".github/workflows/ci.yml"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
