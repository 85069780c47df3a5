"""Servers that crash, hang, idle or grow, and rows that users add."""

import contextlib
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from backstay import BackstayError
from backstay_services.lsp.languages import load_table
from tests.support.repo import Repo
from tests.support.stack import Stack, eventually, is_running

pytestmark = pytest.mark.slow
BAD = "value: int = 'text'\n"


def servers(repo, name="ty"):
    found = []
    for row in repo.call("lsp_servers")["running"]:
        if (row["server"], row["repository"]) == (name, str(repo.root)):
            with contextlib.suppress(psutil.NoSuchProcess):  # It may be stopped just after it is listed.
                found.append(psutil.Process(row["pid"]))
    return found


def test_warming_up_starts_the_checkers_of_the_work_in_hand_and_no_others(repo):
    repo.commit({"a.py": "value = 1\n", "b.ts": "export const b = 1\n"})
    repo.client.warm_up()
    assert servers(repo) == []
    repo.write({"a.py": BAD}).client.warm_up()
    running = {row["server"] for row in repo.call("lsp_servers")["running"] if row["repository"] == str(repo.root)}
    assert "ty" in running
    assert running <= {"ty", "ruff"}


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("impatient"), BACKSTAY_LSP_TIMEOUT=4, BACKSTAY_LSP_MAX_SERVERS=2) as stack:
        yield stack


def test_a_killed_server_is_replaced(repo):
    repo.write({"a.py": "x = 1\n"}).verify("a.py")
    servers(repo)[0].kill()
    assert repo.write({"a.py": BAD}).verify("a.py")["verdict"] == "failed"


def test_a_server_that_dies_during_a_request_gives_no_empty_answer(repo):
    repo.write({"a.py": "def f(): ...\nf()\n"}).verify("a.py")
    [server] = servers(repo)
    server.suspend()
    with ThreadPoolExecutor() as threads:
        asking = threads.submit(repo.call, "lsp_references", symbol="f")
        repo.call("semble_stats")
        server.kill()
        assert asking.result()["total"] == 2


def test_a_hung_server_is_inconclusive_and_its_old_errors_do_not_come_back(impatient, tmp_path):
    repo = Repo(tmp_path, impatient.client()).write({"a.py": BAD})
    assert repo.verify("a.py")["verdict"] == "failed"
    [server] = servers(repo)
    server.suspend()
    reply = repo.write({"a.py": "x = 1\n"}).verify("a.py")
    assert (reply["verdict"], reply["errors"], is_running(server)) == ("inconclusive", [], False)
    assert "timed out" in reply["reason"]
    assert repo.verify("a.py")["verdict"] == "passed"


def test_short_calls_leave_a_slow_server_to_its_work_and_get_no_stale_answer(repo):
    assert repo.write({"a.py": "x = 1\n"}).verify("a.py")["verdict"] == "passed"
    [server] = servers(repo)
    server.suspend()
    for text in ("x = 2\n", "x = 3\n"):
        with contextlib.suppress(BackstayError):  # On a busy machine the client gives up first.
            reply = repo.write({"a.py": text}).client.call("lsp_verify", {"filepath": "a.py"}, timeout=0.7)
            assert reply["verdict"] == "inconclusive"
    server.resume()
    assert repo.write({"a.py": BAD}).verify("a.py")["verdict"] == "failed"
    assert servers(repo) == [server]


@pytest.mark.parametrize(
    ("script", "reason"),
    [("import sys; sys.stdin.read()", "timed out starting"), ("raise SystemExit('no licence')", "crashed")],
)
def test_a_server_that_cannot_start_is_inconclusive_and_is_not_left_behind(script, reason, impatient, tmp_path):
    rows = '[languages.odd]\nfiles = [".odd"]\nservers = ["odd"]\n'
    rows += f"[servers.odd]\ncommand = {[sys.executable, '-c', script]!r}\n"
    (impatient.home / "languages.toml").write_text(rows)
    repo = Repo(tmp_path, impatient.client()).write({"a.odd": "x\n"})
    reply = repo.verify("a.odd")
    assert reply["verdict"] == "inconclusive"
    assert reason in reply["reason"]
    assert not any(script in process.cmdline() for process in impatient.processes())


def test_users_add_languages_without_a_restart_and_hear_of_their_mistakes(impatient, tmp_path):
    repo, rows = Repo(tmp_path, impatient.client()).write({"a.star": "x = y\n"}), impatient.home / "languages.toml"
    rows.write_text('[languages.star]\nfile = [".star"]\n')
    assert "unknown key `file`" in repo.verify("a.star")["reason"]
    rows.write_bytes(
        '\ufeff[languages.star]\r\nfiles = [".star"]\r\nservers = ["ruff"]\r\nids = {"*" = "python"}\r\n'.encode()
    )
    assert repo.verify("a.star")["verdict"] == "failed"


# Passes on what ty says, but gives each edit of a rename an entry of its own.
SPLITTING = """
import json, subprocess, sys
said = subprocess.Popen([sys.executable, "-m", "ty", "server"], stdout=subprocess.PIPE).stdout
while header := said.readline():
    said.readline()
    message = json.loads(said.read(int(header.partition(b":")[2])))
    if isinstance(result := message.get("result"), dict) and (changes := result.pop("changes", None)):
        result["documentChanges"] = [{"textDocument": {"uri": u}, "edits": [e]} for u in changes for e in changes[u]]
    body = json.dumps(message).encode()
    sys.stdout.buffer.write(b"Content-Length: %d\\r\\n\\r\\n%b" % (len(body), body))
    sys.stdout.flush()
"""


def test_a_rename_keeps_every_entry_that_a_server_sends_for_one_file(impatient, tmp_path_factory, tmp_path):
    (script := tmp_path_factory.mktemp("server") / "splitting.py").write_text(SPLITTING)
    rows = '[languages.star]\nfiles = [".star"]\nservers = ["splitting"]\nids = {"*" = "python"}\n'
    rows += f"[servers.splitting]\ncommand = {[sys.executable, str(script)]!r}\n"
    (impatient.home / "languages.toml").write_text(rows)
    repo = Repo(tmp_path, impatient.client()).commit({"a.star": "old = 1\nprint(old, old)\n"})
    repo.apply(repo.call("lsp_rename", filepath="a.star", line=0, character=0, new_name="fresh")["patch"])
    assert repo.read("a.star") == "fresh = 1\nprint(fresh, fresh)\n"


def test_the_count_of_servers_is_capped(impatient, tmp_path):
    for name in "abc":
        repo = Repo(tmp_path / name, impatient.client()).write({"a.py": BAD})
        assert repo.verify("a.py")["verdict"] == "failed"
    assert len(repo.call("lsp_servers")["running"]) == 2


@pytest.mark.parametrize("limit", [{"BACKSTAY_LSP_IDLE_SECONDS": 0.2}, {"BACKSTAY_LSP_MAX_MEMORY_MB": 1}])
def test_idle_and_oversized_servers_are_stopped_and_answers_stay_right(limit, new_stack, tmp_path):
    repo = Repo(tmp_path, new_stack(**limit).client()).write({"a.py": BAD})
    assert repo.verify("a.py")["verdict"] == "failed"
    eventually(lambda: not servers(repo))
    assert repo.append("a.py", "\n").verify("a.py")["verdict"] == "failed"


def test_deleting_every_cache_under_a_running_stack_changes_no_answer(new_stack, tmp_path):
    stack = new_stack()
    repo = Repo(tmp_path, stack.client()).commit({"a.py": BAD, "b.py": "def found(): ...\n"}).append("a.py", "x = y\n")
    before = repo.verify("a.py"), repo.call("semble_search", query="found")
    shutil.rmtree(stack.home / "cache")
    assert (repo.verify("a.py"), repo.call("semble_search", query="found")) == before
    assert repo.append("b.py", "def more(): ...\n").search("more")[0] == "b.py"


def test_the_image_and_ci_install_the_versions_that_the_table_pins():
    root = Path(__file__).parents[2]
    pins = dict(
        server.npm.split()[0].rsplit("@", 1) for server in load_table(root / "none").servers.values() if server.npm
    )
    for file in ("deploy/Dockerfile", ".ci/install"):
        named = {
            name: version for name, version in re.findall(r"(\S+)@([\d.]+)", (root / file).read_text()) if name in pins
        }
        assert named
        assert named.items() <= pins.items()
