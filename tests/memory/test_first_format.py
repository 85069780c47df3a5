"""Memory that the first release stored opens whole: in place, and from a backup into either database."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from backstay_services.memory import postings
from backstay_services.runtime.database import open_postgresql, open_sqlite, writing
from tests.support.repo import Repo
from tests.support.stack import Stack

pytestmark = [pytest.mark.storage, pytest.mark.slow]
FIRST_FORMAT = Path(__file__).parents[1] / "operations/format-1"
TOKEN = json.loads((FIRST_FORMAT / "written.json").read_text())["token"]
OWNERS = ("gateway", "memory", "omni", "agency")


def rows(path):
    with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as database:
        return database.execute("SELECT id, content, kind, scope, time FROM entries ORDER BY id").fetchall()


def exported(repo):
    found = repo.call("memory_list", export=True, limit=200)["results"]
    return [(each["id"], each["content"], each["kind"], each["scope"], each["time"]) for each in found]


def test_a_backup_of_the_first_release_is_restored_whole(new_stack, tmp_path):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as backup:
        backup.writestr("manifest.json", json.dumps({"format": 1, "data": dict.fromkeys(OWNERS, "0001")}))
        for owner in OWNERS:
            backup.write(FIRST_FORMAT / f"{owner}.db", f"{owner}.db")
    stack = new_stack()
    assert (done := stack.cli("restore", tmp_path / "backup.zip")).returncode == 0, done.stderr
    repo = Repo(tmp_path / "repo", stack.client(token=TOKEN))
    assert exported(repo) == rows(FIRST_FORMAT / "memory.db")
    assert repo.call("hermes_codex_search_chats", query="currency")["results"]


def test_an_upgrade_in_place_keeps_all_and_indexes_names_with_signs(storage, tmp_path):
    """The entry is written with the first release's schema and terms, which had no `c#`."""
    settings, migrations = storage(), tmp_path / "first"
    migrations.mkdir()
    shutil.copy(Path(postings.__file__).with_name("migrations") / "0001_memory.py", migrations)
    if url := settings.get("BACKSTAY_DATABASE_URL"):
        engine = open_postgresql(url, "memory", migrations)
    else:
        engine = open_sqlite(tmp_path / "home/data/memory.db", "memory", migrations)
    with writing(engine) as connection:
        connection.exec_driver_sql("INSERT INTO spaces VALUES (77, '', '', false, 2)")
        for number, (content, terms) in enumerate([("Billing C#", ["bill", "c"]), ("Codec C", ["codec", "c"])], 901):
            labels = (
                f"'ada', 'team', '', 'memory', 'mcp', '2026-01-02T00:00:00Z', '', '', '', '', '[]', '{{}}', '{content}'"
            )
            connection.exec_driver_sql(
                f"INSERT INTO entries VALUES ({number}, 77, {-number}, '{number}', false, {labels})"
            )
            postings.add(connection, [(77, -number, [*terms, "~2026-1", "~2026-1-2", "~-1", "~-1-2"])])
    engine.dispose()
    with Stack(tmp_path / "home", **settings) as stack:
        repo = Repo(tmp_path / "repo", stack.client(token=stack.new_token("ada")))

        def found(query):
            return [each["content"] for each in repo.call("hermes_codex_search", query=query)["results"]]

        assert found("C#") == ["Billing C#", "Codec C"]
        repo.call("hermes_codex_forget", id=901)
        assert (found("C# billing"), stack.sql("memory", "SELECT DISTINCT doc FROM postings")) == (
            ["Codec C"],
            [(-902,)],
        )
