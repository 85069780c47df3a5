"""Containers die, freeze and run out of disk under a mixed workload. Nobody steps in."""

import contextlib
import json
import subprocess

import pytest

from backstay import BackstayError
from backstay_services.runtime.settings import service_names
from tests.support.stack import eventually
from tests.support.workload import CODE, DURABLE, LANES, Workload, read, write

pytestmark = [pytest.mark.compose, pytest.mark.timeout(1200)]
NEEDED_BY = {"gateway": LANES, "workspace": CODE, "redis": (), "web-cache": ()}


def docker(*arguments, check=True):
    return subprocess.run(["docker", *arguments], capture_output=True, text=True, check=check).stdout.strip()


def containers(deployed, service):
    return deployed.compose("ps", "--quiet", service).decode().split()


def is_healthy(container):
    """By its own check, which Docker would run only after its interval."""
    _, *check = json.loads(docker("inspect", "--format", "{{json .Config.Healthcheck.Test}}", container))
    return not subprocess.run(["docker", "exec", container, *check], capture_output=True).returncode


@contextlib.contextmanager
def killed(container):
    """From inside, as Docker takes its own `kill` for a wish that the container stay down."""
    restarts = docker("inspect", "--format", "{{.RestartCount}}", container)
    docker("exec", container, "sh", "-c", "kill -9 -1", check=False)
    eventually(lambda: docker("inspect", "--format", "{{.RestartCount}}", container) != restarts)
    yield


@contextlib.contextmanager
def stopped(*chosen):
    docker("kill", *chosen)
    yield
    docker("start", *chosen)
    eventually(lambda: all(map(is_healthy, chosen)))


@contextlib.contextmanager
def paused(container):
    docker("pause", container)
    try:
        yield
    finally:
        docker("unpause", container)


@pytest.mark.thorough
def test_each_container_dies_and_freezes_in_turn(deployed, tmp_path):
    with Workload(tmp_path, [deployed.url], deployed.new_token("steady")) as workload:
        for service in ("gateway", *service_names(), "redis", "web-cache"):
            others = [lane for lane in LANES if lane not in NEEDED_BY.get(service, [service])]
            for harm in (killed, paused):
                workload.spares(others, harm(*containers(deployed, service)))
    assert all(workload.outages[lane] for lane in LANES)
    assert workload.lost() == []


@pytest.mark.thorough
def test_one_of_two_replicas_dies_or_freezes_under_load(deployed, tmp_path):
    doubled = ("gateway", "workspace", *CODE)
    scales = [f"--scale={service}=2" for service in doubled]
    first = int(deployed.url.rpartition(":")[2])
    urls = [f"http://127.0.0.1:{port}" for port in (first, first + 1)]
    deployed.compose("up", "--detach", "--no-deps", *scales, *doubled, BACKSTAY_PORT=f"{first}-{first + 1}")
    eventually(lambda: all(is_healthy(each) for service in doubled for each in containers(deployed, service)))
    try:
        with Workload(tmp_path, urls, deployed.new_token("spread"), (*CODE, *DURABLE)) as workload:
            # Each half in turn, so that the replicas in use are among them. The gateway itself fails over.
            for half in zip(*(containers(deployed, service) for service in doubled[1:]), strict=True):
                with stopped(*half):
                    workload.goes_on()
                workload.goes_on(steps=5)
            assert not workload.outages
            for gateway in containers(deployed, "gateway"):
                with stopped(gateway):
                    workload.goes_on()
            for container in containers(deployed, "search"):
                with paused(container):
                    workload.goes_on()
    finally:
        deployed.compose("up", "--detach", "--no-deps", *(f"--scale={service}=1" for service in doubled), *doubled)
        deployed.wait_until_ready()
    assert workload.lost() == []


def test_a_full_disk_is_a_clear_error_and_corrupts_nothing(deployed, remote):
    """Each of these gets a small disk of its own, so this test comes last."""
    cramped = (*DURABLE, "workspace", "lsp")
    small = {"driver_opts": {"type": "tmpfs", "device": "tmpfs", "o": "size=16m,uid=10001"}}
    services = {name: {"volumes": [f"small-{name}:/data"]} for name in cramped}
    deployed.change({"services": services, "volumes": {f"small-{name}": small for name in cramped}}, *cramped)
    deployed.wait_until_ready()
    written = [(owner, *write(remote, owner, "before")) for owner in DURABLE]
    assert remote.write({"a.py": "a = 1\n"}).verify("a.py")["verdict"] == "passed"

    def until_refused(step):
        with pytest.raises(BackstayError) as caught:
            for number in range(500):
                step(number)
        assert caught.value.code == "unavailable"
        assert "disk is full" in caught.value.message or "No space left" in caught.value.message

    def verify(number):
        reply = remote.write({f"b{number}.py": f"b = missing_{number}\n"}).verify(f"b{number}.py")
        if reply["verdict"] == "inconclusive":
            raise BackstayError("unavailable", reply["reason"])
        assert reply["verdict"] == "failed"

    for name in cramped:
        deployed.run(name, "sh", "-c", "head -c 32M /dev/zero > /data/filler", check=False)
        if name in DURABLE:
            until_refused(lambda number, owner=name: written.append((owner, *write(remote, owner, f"full {number}"))))
            assert all(read(remote, owner, key) == text for owner, key, text in written)
        else:
            until_refused(lambda number, name=name: verify(f"{name}_{number}"))
        deployed.run(name, "rm", "/data/filler")

    written += [(owner, *write(remote, owner, "after")) for owner in DURABLE]
    assert all(read(remote, owner, key) == text for owner, key, text in written)
    verify("after")
    for owner in DURABLE:
        check = f"import sqlite3; print(*sqlite3.connect('data/{owner}.db').execute('PRAGMA integrity_check'))"
        assert deployed.run(owner, "python", "-c", check) == "('ok',)"
