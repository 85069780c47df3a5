"""The main job against `docker compose up`, where no container can see the repository."""

import json
import os
import secrets
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from testcontainers.compose import DockerCompose

from backstay import Client
from backstay_services.runtime.settings import service_names
from tests.support import main_job
from tests.support.needs import cannot_run, program
from tests.support.repo import Repo
from tests.support.stack import eventually

pytestmark = [pytest.mark.compose, pytest.mark.timeout(1200)]
ROOT = Path(__file__).parents[2]


def compose(*arguments):
    return subprocess.run(
        ["docker", "compose", *arguments], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout


@pytest.fixture(scope="module")
def deployed():
    if subprocess.run([program("docker"), "info"], capture_output=True).returncode:
        cannot_run("no Docker engine answers")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COMPOSE_PROJECT_NAME", f"backstay-test-{secrets.token_hex(3)}")
        patch.setenv("BACKSTAY_PORT", "0")
        # The search container gets the tests' model by `docker compose cp`.
        model = os.environ["SEMBLE_MODEL_NAME"]
        patch.setenv("SEMBLE_MODEL_NAME", "/data/model")
        stack = DockerCompose(ROOT, build=True, services=["gateway", "redis", "web-cache", *service_names()])
        try:
            stack.start()
            subprocess.run(["chmod", "-R", "a+rX", model], check=True)
            compose("cp", model, "search:/data/model")
            url = f"http://127.0.0.1:{stack.get_service_port('gateway', 7433)}"
            deployed = SimpleNamespace(
                url=url, token=compose("exec", "-T", "gateway", "backstay", "token", "admin").strip()
            )
            eventually(lambda: Client(url, deployed.token).call("backstay_status")["ready"])
            yield deployed
        finally:
            compose("down", "--volumes", "--timeout", "1")
            images = [name for name in compose("config", "--images").split() if name.startswith("backstay-test-")]
            subprocess.run(["docker", "rmi", "--no-prune", *set(images)], capture_output=True)


@pytest.fixture
def remote(deployed, tmp_path):
    return Repo(tmp_path / "repo", Client(deployed.url, deployed.token))


def test_the_main_job(remote):
    main_job.run(remote, remote.client.call)
    assert remote.call("semble_status")["mode"] == "hybrid"


def test_the_main_job_in_hermes(deployed, remote, user):
    assert "lsp_verify" in user.do_main_job("hermes", deployed, remote)


@pytest.mark.parametrize(
    ("path", "good"),
    [
        ("a.ts", "export const a = 1;\n"),
        ("a.c", "#include <stdio.h>\nint a;\n"),
        ("a.sh", "#!/bin/sh\n"),
        ("a.json", "{}\n"),
        ("a.toml", "a = 1\n"),
    ],
)
def test_the_image_bundles_common_servers(path, good, remote):
    assert remote.write({path: good}).verify(path)["verdict"] == "passed"
    assert remote.write({path: good + "if ((\n"}).verify(path)["verdict"] == "failed"


def test_every_service_answers(remote):
    remote.commit(main_job.FILES | {"shop/cart.py": "from shop.prices import total_price\n\ntotal_price([1])\n"})
    assert "total_price" in remote.call("code_context", task="total price")["text"]
    assert remote.write({"shop/prices.py": ""}).call("check_change")["verdict"] == "failed"
    remote.call("remember", content="Prices are kept in cents.")
    assert "cents" in remote.call("hermes_codex_search", query="prices")["results"][0]["content"]
    noise = "".join(f"Compiling unit {n}\n" for n in range(500))
    assert remote.call("omni_rewind", hash=remote.call("omni_compress", text=noise)["hash"], full=True)["text"] == noise
    assert remote.call("cloakbrowser_launch")["running"]


def test_web_can_reach_only_searxng_and_its_cache(deployed):
    services = json.loads(compose("config", "--format", "json"))["services"]
    neighbours = {
        name
        for name, service in services.items()
        if service.get("networks", {}).keys() & services["web"]["networks"].keys()
    }
    assert neighbours == {"web", "searxng", "web-cache", "gateway"}
    assert compose("exec", "-T", "web", "ls", "/keys").split() == ["web"]
    dial = (
        "import socket; print([socket.socket().connect_ex(to) == 0 for to in (('gateway', 7433), ('web-cache', 6379))])"
    )
    assert compose("exec", "-T", "web", "python", "-c", dial).strip() == "[False, True]"


def test_rate_limits_are_counted_in_redis(remote):
    remote.call("backstay_status")
    assert "rate:admin:" in compose("exec", "-T", "redis", "redis-cli", "keys", "*")


def test_containers_are_confined(deployed):
    config = json.loads(compose("config", "--format", "json"))
    services = config["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["gateway"]
    assert all(config["networks"][name]["internal"] for name in services["lsp"]["networks"])
    assert compose("exec", "-T", "lsp", "ls", "/keys").split() == ["lsp", "workspace"]
    for name in ("gateway", *service_names()):
        assert "healthcheck" in services[name]
        assert all(volume["type"] == "volume" for volume in services[name]["volumes"])
        assert compose("exec", "-T", name, "id", "-u").strip() != "0"
