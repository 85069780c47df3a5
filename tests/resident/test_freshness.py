"""A watched tree gives the very snapshot that a plain scan gives, whatever was done to it."""

import os
import random
from pathlib import Path

import pytest

from backstay.sync import fingerprints, watching
from backstay.sync.tree import WorkingTree
from backstay_cli.resident import inotify
from tests.support.churn import START, churn
from tests.support.repo import Repo
from tests.support.stack import eventually

USES_PAD = {"a.py": "import pad\n\npad.left(1)\n"}


def files(tree):
    return tree.scan().manifest.flat(), tree.skipped


@pytest.fixture
def trees(monkeypatch):
    """Gives a folder's watched tree, and what a plain scan finds there."""

    def plain(root):
        return files(WorkingTree(root, {}, 10**9))

    def watched(root, most_folders=1000):
        with monkeypatch.context() as patch:
            patch.setattr(watching, "_source", [lambda: inotify.new_watcher(most_folders)])
            tree = WorkingTree(root, {}, 10**9)
        tree.scan()
        return tree

    return watched, plain


@pytest.mark.parametrize("seed", range(4))
def test_a_watched_tree_equals_a_plain_scan(seed, trees, repo):
    watched, plain = trees
    repo.commit(START).git("branch", "other")
    tree, chance, done = watched(repo.root), random.Random(seed), []
    for _ in range(80):
        done += [churn(repo, chance) for _ in range(chance.randint(1, 3))]
        assert files(tree) == plain(repo.root), done[-6:]
    assert not tree.watcher.is_blind


def test_an_edit_costs_a_look_at_that_file_alone(trees, repo, monkeypatch):
    tree, looked_at, changed = trees[0](repo.commit(START).root), set(), fingerprints.changed
    eventually(lambda: tree.scan() and all(known.stamp for known in tree.files.values()))
    monkeypatch.setattr(fingerprints, "changed", lambda prefix, some: looked_at.update(some) or changed(prefix, some))
    before = tree.scan().id
    repo.append("src/a.py", "b = 2\n")
    assert (tree.scan().id != before, looked_at) == (True, {"src/a.py"})


def test_after_an_overflow_it_scans(trees, repo):
    watched, plain = trees
    tree = watched(repo.commit(START).root)
    with (repo.root / "top.py").open("ab", 0) as one, (repo.root / "src/a.py").open("ab", 0) as other:
        for _ in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) // 2 + 1):
            one.write(b"\n")
            other.write(b"\n")
    repo.write({"src/deep/b.py": "lost = 1\n", "new/c.py": ""})
    assert files(tree) == plain(repo.root)
    repo.write({"new/d.py": ""})
    assert files(tree) == plain(repo.root)


@pytest.mark.parametrize("cause", ["too many folders", "a file system that others can write to"])
def test_where_it_cannot_watch_it_scans(cause, trees, repo, monkeypatch):
    watched, plain = trees
    if cause != "too many folders":
        monkeypatch.setattr(inotify, "_LOCAL_SYSTEMS", ())
    tree = watched(repo.commit(START).root, 2 if cause == "too many folders" else 1000)
    repo.write({"src/deep/b.py": "changed = 1\n"})
    assert (tree.watcher.is_blind, files(tree)) == (True, plain(repo.root))


def test_what_git_lists_can_change_from_outside_the_tree(trees, repo, tmp_path, monkeypatch):
    watched, plain = trees
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    repo.commit(START).write({"one.py": "", "two.py": "", "three.py": ""})
    os.link(repo.root / "top.py", tmp_path / "twin")
    tree = watched(repo.root)
    for name, text in (
        (".gitconfig", "[core]\nexcludesFile = ~/mine\n"),
        ("mine", "one.py\n"),
        ("mine", "two.py\n"),
        ("repo/.git/info/exclude", "three.py\n"),
        ("twin", "through_another_name = 1\n"),
    ):
        (tmp_path / name).write_text(text)
        assert files(tree) == plain(repo.root), name
    repo.root.rename(tmp_path / "moved")
    Repo(repo.root, repo.client).commit({"other.py": ""})
    for _ in range(3):
        assert files(tree) == plain(repo.root)
        repo.append("other.py", "\n")


def test_a_submodule_is_watched_too(trees, repo, tmp_path):
    watched, plain = trees
    library = Repo(tmp_path / "library", repo.client).commit({"lib.py": "", ".gitignore": "made\n"})
    tree = watched(repo.commit(START).root)
    repo.git("submodule", "add", "-q", library.root, "vendor")
    for change in ({}, {"vendor/lib.py": "a = 1\n"}, {"vendor/build/a.py": ""}, {"vendor/build/b.py": ""}):
        repo.write(change | {"vendor/made/c.py": ""})
        assert files(tree) == plain(repo.root), change


def test_calls_through_the_resident_stay_fresh_though_it_is_killed(running, repo):
    repo.commit(START).git("branch", "other")
    chance, plain = random.Random(1), running.without(repo.root)
    for _ in range(3):
        running.started_by(repo)
        for _ in range(15):
            churn(repo, chance)
            assert repo.call("lsp_warm_up")["snapshot"] == plain.call("lsp_warm_up")["snapshot"]
        running.kill()


def test_installed_and_generated_modules_stay_fresh(running, repo):
    site = ".venv/lib/python3.11/site-packages"
    takes = {count: f"def left({', '.join('ab'[:count])}): ...\n" for count in (1, 2)}
    repo.commit({".gitignore": ".venv*\nmade.py\n"}).write(
        {".venv/pyvenv.cfg": "", f"{site}/pad/__init__.py": takes[1]}
    )
    running.started_by(repo)

    def verdicts(path):
        return {repo.verify(path, baseline="none")["verdict"] for _ in range(3)}

    repo.write(USES_PAD | {"b.py": "import made\n\nmade.left(1)\n", "made.py": takes[1]})
    assert (verdicts("a.py"), verdicts("b.py")) == ({"passed"}, {"passed"})
    repo.write({f"{site}/pad/__init__.py": takes[2], "made.py": takes[2]})
    assert (verdicts("a.py"), verdicts("b.py")) == ({"failed"}, {"failed"})
    (repo.root / ".venv").rename(repo.root / ".venv-old")
    repo.write({".venv/pyvenv.cfg": "", f"{site}/pad/__init__.py": takes[1]})
    assert verdicts("a.py") == {"passed"}
    repo.write({f"{site}/pad/__init__.py": takes[2]})
    assert verdicts("a.py") == {"failed"}
