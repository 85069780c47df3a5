"""`code_history`, and what `check_change` learns from history."""

import os
import shutil

import pytest

from backstay import BackstayError
from tests.support.repo import Repo

PADDING = "".join(f"KEEP_{n} = {n}\n" for n in range(20))


def prices(rate, fee):
    return f"{PADDING}\ndef tax():\n    return {rate}\n\n\ndef fee():\n    return {fee}\n"


def commit(repo, message, files):
    repo.commit(files).git("commit", "--amend", "-q", "-m", message)


@pytest.fixture
def shop(repo):
    commit(repo, "Add prices", {"old.py": prices(1, 1)})
    commit(repo, "Raise the tax\n\nThe law changed.", {"old.py": prices(2, 1)})
    commit(repo, "Move prices", {"old.py": None, "my shop/prices.py": prices(2, 1)})
    for n in range(2, 6):
        commit(repo, f"Fee {n}", {"my shop/prices.py": prices(2, n), "FEES.md": f"{n}\n", f"once{n}.txt": "a"})
    return repo


def subjects(reply):
    return [each["subject"] for each in reply["commits"]]


def test_a_definition_is_followed_across_a_rename_and_uncommitted_edits(shop):
    shop.write({"my shop/prices.py": "import os\n" * 5 + prices(7, 5) + "def fresh(): ...\n"})
    reply = shop.call("code_history", symbol="tax")
    assert (subjects(reply), reply["commits"][0]["body"]) == (["Raise the tax", "Add prices"], "The law changed.")
    assert reply["changes_with"] == [{"file_path": "FEES.md", "commits": 4, "of": 5}]
    fresh = shop.call("code_history", symbol="fresh")
    assert (fresh["commits"], "not committed" in fresh["note"]) == ([], True)


def test_lines_limits_and_bad_arguments(shop):
    reply = shop.call("code_history", file_path="my shop/prices.py", start_line=27, limit=2)
    assert (subjects(reply), "older commits" in reply["note"]) == (["Fee 5", "Fee 4"], True)
    assert "27 lines" in shop.error("code_history", file_path="my shop/prices.py", start_line=99).message
    assert shop.error("code_history", file_path="absent.py").code == "not_found"
    assert shop.error("code_history").code == "invalid_argument"


@pytest.mark.parametrize(("option", "word"), [("--depth=2", "shallow"), ("--filter=blob:none", "partial")])
def test_an_incomplete_clone_says_so_and_fetches_nothing(shop, tmp_path_factory, option, word):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", option, shop.root.as_uri(), folder := tmp_path_factory.mktemp("clone"))
    clone = Repo(folder, shop.client)
    before = clone.git("count-objects", "-v")
    reply = clone.call("code_history", symbol="fee")
    assert (subjects(reply)[0], word in reply["note"]) == ("Fee 5", True)
    assert clone.git("count-objects", "-v") == before


def test_check_change_mentions_a_usual_companion_only_while_it_is_left_out(shop):
    reply = shop.write({"my shop/prices.py": prices(2, 9)}).call("check_change")
    note = "FEES.md is unchanged, though it changed in 4 of the last 5 commits to my shop/prices.py."
    assert (reply["verdict"], reply["notes"]) == ("passed", [note])
    assert shop.write({"FEES.md": "9\n"}).call("check_change")["notes"] == []


def test_a_history_that_git_cannot_read_is_an_error_and_not_an_empty_one(shop):
    parent = shop.git("rev-parse", "HEAD^")
    (shop.root / ".git/objects" / parent[:2] / parent[2:]).unlink()
    assert "could not give the history" in shop.error("code_history", file_path="my shop/prices.py").message


@pytest.mark.parametrize(("first", "found"), [('"$real" "$@"', ["Fee 5"]), ("true", None)])
def test_a_git_that_hangs_gives_what_it_had_or_an_error(shop, tmp_path_factory, monkeypatch, first, found):
    folder = tmp_path_factory.mktemp("bin")
    os.mkfifo(never := folder / "never")
    hang = f'case "$*" in *--find-renames*) {first}; read _ <{never};; esac'
    (folder / "git").write_text(f'#!/bin/sh\nreal={shutil.which("git")}\n{hang}\nexec "$real" "$@"\n')
    (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    arguments = {"file_path": "my shop/prices.py", "start_line": 27, "limit": 1}
    if found:
        reply = shop.client.call("code_history", arguments, timeout=3)
        assert (subjects(reply), "ran out of time" in reply["note"]) == (found, True)
    else:
        with pytest.raises(BackstayError, match="ran out of time") as raised:
            shop.client.call("code_history", arguments, timeout=1)
        assert raised.value.code == "deadline_exceeded"
