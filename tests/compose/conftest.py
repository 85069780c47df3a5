"""One `docker compose up` for the whole suite. SearXNG and Grafana are left out."""

import json
import os
import secrets
import subprocess
from pathlib import Path

import pytest
from testcontainers.compose import DockerCompose

from backstay import Client
from backstay_services.runtime.settings import service_names
from tests.support.needs import cannot_run, program
from tests.support.repo import Repo
from tests.support.servers import free_port
from tests.support.stack import eventually

ROOT = Path(__file__).parents[2]


class Deployment:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"

    def compose(self, *arguments, given=None, check=True, **environment):
        command = ["docker", "compose", *map(str, arguments)]
        result = subprocess.run(command, cwd=ROOT, input=given, capture_output=True, env=os.environ | environment)
        assert not (check and result.returncode), result.stderr.decode()[-3000:]
        return result.stdout

    def run(self, service, *command, **options):
        return self.compose("exec", "-T", service, *command, **options).decode().strip()

    def config(self, **environment):
        return json.loads(self.compose("--profile", "*", "config", "--format", "json", **environment))

    def change(self, overlay, *arguments, **environment):
        """Bring services up with a further Compose file."""
        files = ("--file", "docker-compose.yml", "--file", "-")
        given = json.dumps(overlay).encode()
        self.compose(*files, "up", "--detach", "--no-deps", *arguments, given=given, **environment)

    def new_token(self, user, *options):
        return self.run("gateway", "backstay", "token", "create", user, *options)

    def wait_until_ready(self):
        eventually(lambda: Client(self.url, self.token).call("backstay_status")["ready"], 120)


@pytest.fixture(scope="session")
def deployed(isolated):
    if subprocess.run([program("docker"), "info"], capture_output=True).returncode:
        cannot_run("no Docker engine answers")
    deployed = Deployment(port := free_port())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COMPOSE_PROJECT_NAME", f"backstay-test-{secrets.token_hex(3)}")
        patch.setenv("BACKSTAY_PORT", str(port))
        # The search container gets the tests' model by `docker compose cp`.
        model = os.environ["SEMBLE_MODEL_NAME"]
        patch.setenv("SEMBLE_MODEL_NAME", "/data/model")
        services = ["gateway", "redis", "web-cache", "prometheus", *service_names()]
        try:
            DockerCompose(ROOT, build=True, services=services).start()
            subprocess.run(["chmod", "-R", "a+rX", model], check=True)
            deployed.compose("cp", model, "search:/data/model")
            deployed.token = deployed.run("gateway", "backstay", "token", "admin")
            deployed.wait_until_ready()
            yield deployed
        finally:
            deployed.compose("--profile", "*", "down", "--volumes", "--timeout", "1")
            label = f"label=com.docker.compose.project={os.environ['COMPOSE_PROJECT_NAME']}"
            added = subprocess.check_output(["docker", "volume", "ls", "--quiet", "--filter", label], text=True)
            subprocess.run(["docker", "volume", "rm", *added.split()], capture_output=True)
            images = {service["image"] for service in deployed.config()["services"].values()}
            ours = [name for name in images if name.startswith("backstay-test-")]
            subprocess.run(["docker", "rmi", "--no-prune", *ours], capture_output=True)


@pytest.fixture
def remote(deployed, tmp_path):
    return Repo(tmp_path / "repo", Client(deployed.url, deployed.token))
