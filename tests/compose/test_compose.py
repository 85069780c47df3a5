"""The main job against `docker compose up`, where no container can see the repository."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from backstay_services.runtime.settings import service_names
from tests.compose.conftest import ROOT
from tests.support import access, main_job, scripted_model
from tests.support.console import Console, chromium
from tests.support.servers import caddy_before
from tests.support.stack import eventually
from tests.support.workload import DURABLE, read, write

pytestmark = [pytest.mark.compose, pytest.mark.timeout(1200)]


def test_the_main_job(remote):
    main_job.run(remote, remote.client.call)
    assert remote.call("semble_status")["mode"] == "hybrid"


@pytest.mark.parametrize("host", ["hermes", "claude", "codex"])
def test_the_main_job_in_each_host(host, deployed, remote, user):
    assert "backstay" in user.do_main_job(host, deployed, remote).lower()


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


def test_the_console_through_the_proxy(deployed, remote, tmp_path):
    """Caddy runs on this machine with Compose's Caddyfile, as its container would take the ports 80 and 443."""
    remote.commit(main_job.FILES).call("codegraph_status")
    link = deployed.run("gateway", "backstay", "open", "--print")
    with (
        caddy_before(deployed.url.rpartition(":")[2], "backstay.localhost", tmp_path) as url,
        chromium() as browser,
        Console(browser, url, ignore_https_errors=True) as console,
    ):
        console.page.goto(f"{url}/console#{link.partition('#')[2]}")
        console.shows("Every service is up", str(remote.root))
        console.visit("code/graph?name=total_price").page.get_by_role("link", name="total_price").wait_for()
        with console.visit("admin").page.expect_download() as download:
            console.press("Download a backup")
        assert zipfile.is_zipfile(download.value.path())


def test_rate_limits_are_counted_in_redis(deployed, remote):
    remote.call("backstay_status")
    assert "LIMITER/admin/" in deployed.run("redis", "redis-cli", "keys", "*")


def test_prometheus_scrapes_the_gateway_and_every_service(deployed):
    def query(text):
        return deployed.run("prometheus", "promtool", "query", "instant", "http://127.0.0.1:9090", text)

    eventually(lambda: query("sum(up)").startswith("{} => 2 "))
    eventually(lambda: set(re.findall(r'service="(\w+)"', query("backstay_service_up == 1"))) == set(service_names()))


def test_a_backup_goes_through_the_gateways_container(deployed, remote):
    written = {owner: write(remote, owner, "kept") for owner in DURABLE}
    backup = deployed.compose("exec", "-T", "gateway", "backstay", "backup", "-")
    later, _ = write(remote, "omni", "dropped")
    deployed.run("gateway", "backstay", "restore", "-", "--replace", given=backup)
    assert all(read(remote, owner, key) == text for owner, (key, text) in written.items())
    assert remote.error("omni_rewind", hash=later).code == "not_found"


@pytest.mark.thorough
def test_a_headless_node_does_a_task(deployed, remote):
    settings = {"BACKSTAY_TOKEN": deployed.new_token("staff"), "BACKSTAY_NODE_SENDERS": "admin"}
    settings |= {"NODE_MODEL": "mock", "NODE_MODEL_URL": "http://127.0.0.1:8000/v1", "NODE_MODEL_KEY": "dummy"}
    deployed.compose("build", "node")
    deployed.change({"services": {"node": {"environment": settings}}}, "node")
    model = Path(scripted_model.__file__).read_text().replace('("127.0.0.1", 0)', '("127.0.0.1", 8000)')
    serve = "\nwith ScriptedModel([]):\n    threading.Event().wait()"
    deployed.compose("exec", "--detach", "node", "python", "-c", model + serve)
    try:
        eventually(
            lambda: len(remote.call("agency_registry")["agents"]) >= 12,
            explain=lambda: deployed.compose("logs", "node").decode(),
        )
        task = remote.call("agency_send", peer_id="staff/agency-docs-writer", message="Say so.", wait_seconds=100)
        assert task["result"] == "Done.", task
    finally:
        deployed.compose("rm", "--stop", "--force", "node")


def test_routes_and_ports_refuse_a_missing_revoked_or_lesser_token(deployed, tmp_path):
    revoked = deployed.new_token("leaver")
    deployed.run("gateway", "backstay", "token", "revoke", revoked)
    access.check_routes(deployed.url, ["", revoked])
    access.check_scopes(deployed.url, deployed.new_token("watcher", "--scopes", "metrics"), tmp_path)
    knock = f"""
import grpc
for service in {service_names()}:
    for key in ("", {deployed.token!r}):
        call = grpc.insecure_channel(service + ":50051").unary_unary("/backstay_proto.v1.OperationsService/Metrics")
        print(call.future(b"", timeout=30, metadata=[("authorization", "Bearer " + key)]).code().name)
"""
    assert deployed.run("gateway", "python", "-c", knock).split() == ["UNAUTHENTICATED"] * 2 * len(service_names())


@pytest.mark.parametrize(
    ("name", "neighbours", "keys"),
    [
        ("web", {"searxng", "web-cache"}, ["web"]),
        ("lsp", {"workspace", "search", "graph"}, ["lsp", "workspace"]),
    ],
)
def test_containers_that_touch_foreign_code_or_pages_are_kept_apart(name, neighbours, keys, deployed):
    services = deployed.config()["services"]
    own = services[name]["networks"].keys()
    assert {other for other, s in services.items() if s.get("networks", {}).keys() & own} == {
        name,
        "gateway",
        *neighbours,
    }
    assert deployed.run(name, "ls", "/keys").split() == keys
    dial = "import socket; print(socket.socket().connect_ex(('gateway', 7433)) == 0)"
    assert deployed.run(name, "python", "-c", dial) == "False"


def test_every_container_is_confined(deployed):
    real_images = dict.fromkeys(("REDIS_IMAGE", "PROMETHEUS_IMAGE"), "")
    config = deployed.config(BACKSTAY_DOMAIN="backstay.example", **real_images)
    assert all(config["networks"][name]["internal"] for name in config["services"]["lsp"]["networks"])
    for name, service in config["services"].items():
        assert (service["read_only"], service["cap_drop"]) == (True, ["ALL"])
        assert service["mem_limit"] and service["logging"]["options"]["max-size"]
        assert service["restart"] == ("no" if name == "keys" else "unless-stopped")
        assert re.search(r"^backstay-test-|:v?\d+\.\d+\.\d+", service["image"])
    for name in ("gateway", *service_names()):
        assert all(volume["type"] == "volume" for volume in config["services"][name]["volumes"])
        assert deployed.run(name, "id", "-u") != "0"


def test_nothing_is_public_without_a_domain(deployed):
    def published(**environment):
        services = deployed.config(**environment)["services"].items()
        return {name: port.get("host_ip") for name, service in services for port in service.get("ports", ())}

    assert published() == {"gateway": "127.0.0.1", "grafana": "127.0.0.1"}
    assert published(BACKSTAY_DOMAIN="backstay.example") == published() | {"caddy": None}


def test_a_setting_may_be_in_either_file(deployed, tmp_path):
    for name in ("docker-compose.yml", "deploy"):
        (tmp_path / name).symlink_to(ROOT / name)
    readers = {"TDAI_LLM_MODEL": "memory", "BACKSTAY_WEB_ALLOW": "web", "BACKSTAY_LSP_MAX_MEMORY_MB": "lsp"}
    (tmp_path / "settings.env").write_text("".join(f"{name}=1\n" for name in readers))

    def values():
        config = json.loads(deployed.compose("--file", tmp_path / "docker-compose.yml", "config", "--format", "json"))
        return [config["services"][service]["environment"][name] for name, service in readers.items()]

    assert values() == ["1", "1", "1"]
    (tmp_path / ".env").write_text("".join(f"{name}=2\n" for name in readers))
    assert values() == ["2", "2", "2"]
