"""What PostgreSQL adds to the storage contract: replicas, a move from SQLite, and outages of the database."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.repo import Repo
from tests.support.servers import PostgreSQL
from tests.support.stack import Stack
from tests.support.workload import CODE, DURABLE, Workload, read, write

pytestmark = pytest.mark.servers


def test_stacks_that_start_together_share_one_database(postgresql, tmp_path):
    settings = {"BACKSTAY_DATABASE_URL": postgresql.new_database(), "BACKSTAY_TOKEN": "shared"}
    stacks = [Stack(tmp_path / name, **settings) for name in ("one", "two")]
    with contextlib.ExitStack() as cleanup, ThreadPoolExecutor(8) as pool:
        list(pool.map(cleanup.enter_context, stacks))
        repos = [Repo(tmp_path / "repo", stack.client()) for stack in stacks]
        jobs = [(repos[number % 2], owner, number) for number in range(12) for owner in DURABLE]
        written = list(pool.map(lambda job: write(*job), jobs))
        for (_, owner, number), (key, text) in zip(jobs, written, strict=True):
            assert read(repos[(number + 1) % 2], owner, key) == text
        assert not any("restarting" in stack.log.read_text() for stack in stacks)

        token = stacks[0].new_token("traveller")
        assert stacks[1].http("/v1/tools", token=token)[0] == 200
        stacks[0].cli("token", "revoke", token)
        assert stacks[1].http("/v1/tools", token=token)[0] == 401


def test_sqlite_data_moves_to_postgresql(postgresql, tmp_path):
    url = postgresql.new_database()
    with Stack(tmp_path / "home") as stack:
        token = stack.new_token("mover")
        repo = Repo(tmp_path / "repo", stack.client(token=token))
        written = {owner: write(repo, owner, "moved") for owner in DURABLE}
        forgotten = repo.call("remember", content="Forget this")["id"]
        repo.call("hermes_codex_forget", id=forgotten)
        assert "backstay stop" in stack.cli("move-data", url).stderr
    assert "postgresql://USER" in stack.cli("move-data", "mysql://elsewhere").stderr
    assert stack.cli("move-data", url).returncode == 0
    assert "--replace" in stack.cli("move-data", url).stderr

    with Stack(tmp_path / "elsewhere", BACKSTAY_DATABASE_URL=url) as stack:
        repo = Repo(tmp_path / "repo", stack.client(token=token))
        assert all(read(repo, owner, key) == text for owner, (key, text) in written.items())
        assert repo.call("hermes_codex_search", query="moved")["results"][0]["content"] == "Note moved"
        assert write(repo, "memory", "next")[0] > forgotten


@pytest.mark.thorough
def test_a_database_that_dies_or_freezes_loses_nothing_and_spares_the_code_tools(tmp_path):
    @contextlib.contextmanager
    def harm(begin, end):
        begin()
        try:
            yield
        finally:
            end()

    with PostgreSQL() as server, Stack(tmp_path / "home", BACKSTAY_DATABASE_URL=server.new_database()) as stack:
        with Workload(tmp_path, [stack.url], stack.new_token("steady"), (*CODE, *DURABLE)) as workload:
            workload.spares(CODE, harm(server.kill, server.start), steps=10)
            assert all(workload.outages[owner] for owner in DURABLE)
            workload.spares(CODE, harm(server.pause, server.resume), steps=10)
        assert workload.lost() == []
