"""A token's own limits, what is collected as garbage, and where the client will not send."""

import random

import pytest

from backstay import Client
from backstay.core.transport import is_exposed
from tests.support.repo import Repo
from tests.support.stack import eventually


def incompressible(seed, size=20_000):
    return f"# {random.Random(seed).randbytes(size).hex('-', 40)}\n".replace("-", "\n# ")


@pytest.fixture
def frugal(stack, tmp_path):
    return Repo(tmp_path / "repo", stack.client(token=stack.new_token(tmp_path.name, "--quota", "100KB")))


def test_a_token_has_its_own_rate_limit(stack):
    slow = stack.new_token("slow", "--rate-limit", "3")
    # More than two windows' worth, in case a minute ends meanwhile.
    assert 429 in [stack.http("/v1/tools/backstay_status", {}, token=slow)[0] for _ in range(7)]
    assert stack.http("/v1/tools/backstay_status", {})[0] == 200
    assert "rate_limit 3" in stack.cli("token", "list").stdout
    assert "500MB" in stack.cli("token", "create", "slow", "--quota", "lots").stderr
    assert "0 means no limit" in stack.cli("token", "create", "slow", "--rate-limit", "0.5").stderr


def test_old_files_make_room_and_a_tree_over_the_quota_is_refused(frugal):
    for version in range(10):
        frugal.write({"a.py": f"def version_{version}(): ...\n{incompressible(version)}"})
        assert frugal.call("codegraph_search", query=f"version_{version}")["results"]
    frugal.write({f"large_{number}.py": incompressible(100 + number) for number in range(8)})
    assert "quota of 100,000 bytes" in frugal.error("codegraph_search", query="version").message
    frugal.write({".backstayignore": "large_*\n"})
    assert frugal.call("codegraph_search", query="version_9")["results"]


@pytest.mark.storage
def test_memory_over_the_quota_is_refused_until_something_is_forgotten(frugal):
    first, _ = (frugal.call("remember", content=f"{word} " * 10_000)["id"] for word in ("one", "two"))
    assert "backstay memory forget" in frugal.error("remember", content="six " * 10_000).message
    assert frugal.call("hermes_codex_search", query="six")["results"] == []
    frugal.call("hermes_codex_forget", id=first)
    assert frugal.call("remember", content="six " * 10_000)["id"]


@pytest.mark.storage
def test_tasks_over_the_quota_are_refused(frugal):
    for number in range(3):
        frugal.call("orchestra_track", title=f"Task {number}", description="word " * 6000)
    assert "quota of 100,000" in frugal.error("orchestra_track", title="More", description="word " * 6000).message
    assert len(frugal.call("orchestra_ready")["issues"]) == 3


@pytest.mark.storage
def test_the_oldest_rewinds_go_at_the_quota(frugal):
    outputs = ["".join(f"Fetched {incompressible(seed * 1000 + n, 40)}" for n in range(800)) for seed in range(4)]
    hashes = [frugal.call("omni_compress", text=output)["hash"] for output in outputs]
    assert frugal.error("omni_rewind", hash=hashes[0]).code == "not_found"
    assert frugal.call("omni_rewind", hash=hashes[-1], full=True)["text"] == outputs[-1]


@pytest.mark.slow
def test_old_blobs_and_idle_mirrors_are_deleted_and_no_answer_changes(new_stack, tmp_path):
    stack = new_stack(BACKSTAY_CACHE_BYTES=400_000, BACKSTAY_LSP_MIRROR_HOURS=0, BACKSTAY_LSP_IDLE_SECONDS=0.2)
    repo = Repo(tmp_path / "repo", stack.client())
    for version in range(40):
        repo.write({"a.py": f"x = y\n{incompressible(version)}"}).call("codegraph_status")
    assert stack.sql("../cache/workspace/blobs", "SELECT sum(size) FROM cached")[0][0] < 400_000
    assert repo.verify("a.py")["verdict"] == "failed"
    eventually(lambda: not list(stack.home.glob("cache/lsp/mirrors/*/*")))
    assert repo.verify("a.py")["verdict"] == "failed"


@pytest.mark.parametrize(
    ("url", "exposed"),
    [
        ("http://127.0.0.1:7433", False),
        ("http://LOCALHOST:7433", False),
        ("http://127.8.0.1", False),
        ("http://[::1]:7433", False),
        ("https://stack.example", False),
        ("HTTP://stack.example", True),
        ("http://192.0.2.7:7433", True),
        ("http://localhost.example", True),
        ("http://127.0.0.1.example", True),
        ("http://127.0.0.1@stack.example", True),
    ],
)
def test_which_urls_leave_the_machine_unencrypted(url, exposed):
    assert is_exposed(url) == exposed


def test_plain_http_to_another_machine_needs_consent(stack, tmp_path, monkeypatch):
    # The resolver takes this for 127.0.0.1, and the client for a name.
    url = stack.url.replace("127.0.0.1", "127.1")
    assert "BACKSTAY_ALLOW_HTTP" in Repo(tmp_path, Client(url, stack.token)).error("backstay_status").message
    monkeypatch.setenv("BACKSTAY_ALLOW_HTTP", "1")
    assert Client(url, stack.token).call("backstay_status")["ready"]
