"""Verdicts in every kind of repository that git accepts."""

import marshal
import os

import pytest

from tests.support.checkouts import (
    BROKEN,
    LIBRARY,
    TOO_LARGE,
    add_submodule,
    beside,
    broken_files,
    caller,
    check,
    check_out_again,
    clone,
    is_unchanged,
    lfs_pointer,
    pin,
    verdict,
)

pytestmark = pytest.mark.slow
FILES = {"lib/core.py": LIBRARY, "app/main.py": caller("lib.core")}
BREAK = {"lib/core.py": BROKEN}
CALLER = {"app/main.py"}


def is_named(repo, name, **arguments):
    reply = check(repo, **arguments)
    return reply["verdict"] == "inconclusive" and name in reply["reason"]


def with_submodule(repo):
    library = beside(repo, "library").commit({"core.py": LIBRARY})
    return add_submodule(repo.commit({"app/main.py": caller("lib.core")}), "lib", library)


def test_a_break_in_a_submodule_fails_whether_edited_committed_or_staged(repo):
    inner = with_submodule(repo)
    assert is_unchanged(repo)
    inner.write({"core.py": LIBRARY + "def (\n"})
    assert "lib/core.py" in broken_files(repo)
    inner.write({"core.py": BROKEN})
    assert broken_files(repo) == CALLER
    inner.commit()
    repo.git("add", "lib")
    assert broken_files(repo) == CALLER
    assert is_unchanged(repo.commit())
    assert broken_files(repo, baseline="HEAD~1") == CALLER
    found = repo.call("lsp_references", filepath="lib/core.py", symbol="greet")["results"]
    assert "app/main.py" in {each["file_path"] for each in found}


def test_a_pin_keeps_the_edits_in_a_nested_submodule(repo):
    library = beside(repo, "library").commit()
    add_submodule(library, "deep", beside(repo, "deepest").commit({"core.py": LIBRARY}))
    add_submodule(repo.commit({"app/main.py": caller("lib.deep.core")}), "lib", library)
    assert verdict(repo.append("lib/deep/core.py", "# one\n")) == "passed"
    baseline = pin(repo.append("lib/deep/core.py", "# two\n"))
    repo.write({"lib/deep/core.py": BROKEN})
    assert broken_files(repo, baseline=baseline) == broken_files(repo) == CALLER


def test_a_submodule_that_is_not_checked_out_matters_only_once_it_moves(repo):
    with_submodule(repo)
    copy = clone(repo)
    assert is_unchanged(copy)
    baseline = pin(copy)
    copy.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    assert is_named(copy, "lib, as it is a submodule")
    assert is_named(copy, "lib, as it is a submodule", baseline=baseline)
    copy.git("reset", "-q")
    copy.git("submodule", "update", "--init")
    assert is_unchanged(copy)
    assert is_unchanged(copy, baseline=baseline)


def test_a_submodule_that_lacks_the_recorded_commit_is_named_and_its_edits_are_checked(repo):
    inner = with_submodule(repo)
    repo.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    repo.git("commit", "-qm", "bump")
    assert is_named(repo, "lib, as git has not fetched")
    inner.write({"core.py": BROKEN})
    assert broken_files(repo) == CALLER


def test_lfs_files_are_unchanged_as_pointers_or_smudged_and_no_filter_runs(repo, tmp_path):
    contents = {"model.bin": b"\0model", "table.py": b"ROWS = undefined\n", "huge.py": TOO_LARGE.encode()}
    attributes = "".join(f"{name} filter=lfs -text\n" for name in contents)
    repo.commit(FILES | {name: lfs_pointer(data) for name, data in contents.items()} | {".gitattributes": attributes})
    for step in ("clean", "smudge", "process"):
        repo.git("config", f"filter.lfs.{step}", f"touch {tmp_path}/ran")
    assert is_unchanged(repo)
    assert is_unchanged(repo.write(contents))
    digest = lfs_pointer(contents["table.py"]).split(":")[2][:64]
    repo.write({f".git/lfs/objects/{digest[:2]}/{digest[2:4]}/{digest}": contents["table.py"]})
    assert verdict(repo.append("table.py", "MORE = 1\n")) == "passed"
    assert is_named(repo.write({"table.py": lfs_pointer(b"other")}), "table.py, as it is a Git LFS pointer")
    assert broken_files(repo.write(BREAK)) == CALLER
    assert not (tmp_path / "ran").exists()


def test_a_file_that_a_filter_stores_in_another_form_is_unchanged(repo):
    repo.commit({".gitattributes": "*.py filter=cipher\n"})
    for step in ("clean", "smudge"):
        repo.git("config", f"filter.cipher.{step}", "tr a-zA-Z n-za-mN-ZA-M")
    assert is_unchanged(repo.commit(FILES))
    assert broken_files(repo.write(BREAK)) == CALLER


@pytest.mark.parametrize("pinned", [False, True])
def test_a_file_that_grows_too_large_is_named_only_if_it_is_source(repo, pinned):
    repo.commit(FILES | {"dump.csv": "a\n", "table.py": LIBRARY, "old.py": TOO_LARGE, "use.py": caller("table")})
    baseline = pin(repo) if pinned else "HEAD"
    assert is_unchanged(repo.write({"dump.csv": TOO_LARGE, "new.png": b"\0"}), baseline=baseline)
    assert verdict(repo.write({"new.py": caller("old")}), baseline=baseline) == "passed"
    assert is_named(repo.append("table.py", TOO_LARGE), "table.py, as it is larger", baseline=baseline)
    assert is_named(repo.write({"old.py": None, "new.py": None}), "old.py", baseline=baseline)
    assert broken_files(repo.write(BREAK), baseline=baseline) == CALLER


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("big.py", TOO_LARGE, "big.py"),
        (os.fsdecode(b"caf\xe9.py"), "x = 1\n", "café.py"),
        (".env.ts", "export {}\n", ".env.ts"),
        ("nul.go", "\0", "nul.go"),
    ],
    ids=["large", "latin-1", "secret", "binary"],
)
def test_a_skipped_source_file_is_named_while_it_is_new_or_changed(repo, name, text, shown):
    before = pin(repo.commit(FILES))
    assert is_named(repo.write({name: text}), shown)
    assert is_named(repo, shown, baseline=before)
    with_it = pin(repo)
    assert is_unchanged(repo, baseline=with_it)
    assert is_unchanged(repo.commit())
    assert is_named(repo.append(name, "def (\n"), shown)
    assert is_named(repo, shown, baseline=with_it)


def test_a_source_file_that_cannot_be_read_is_named(repo):
    os.mkfifo(repo.commit(FILES | {"pipe.py": ""}).write({"pipe.py": None}).root / "pipe.py")
    assert is_named(repo, "pipe.py, as it cannot be read")


def test_a_pin_of_the_last_release_opens(repo):
    baseline = pin(repo.commit(FILES | {"old.py": TOO_LARGE}))
    for file in repo.client.home.glob("pins/*/*.pin"):
        file.write_bytes(marshal.dumps(marshal.loads(file.read_bytes())[:3]))
    assert is_unchanged(repo, baseline=baseline)
    assert is_named(repo.write({"new.py": TOO_LARGE}), "new.py", baseline=baseline)
    assert broken_files(repo.write(BREAK), baseline=baseline) == CALLER


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_caller_outside_a_sparse_checkout_is_checked(repo, index):
    repo.commit(FILES).git("sparse-checkout", "set", "--cone", index, "lib")
    assert not (repo.root / "app").exists()
    assert is_unchanged(repo)
    uses = repo.call("lsp_references", symbol="greet")
    assert (uses["complete"], "app/main.py" in {each["file_path"] for each in uses["results"]}) == (True, True)
    assert "sparse-checkout add" in repo.call("lsp_rename", symbol="greet", new_name="hail")["note"]
    baseline = pin(repo)
    assert broken_files(repo.write(BREAK)) == broken_files(repo, baseline=baseline) == CALLER


def objects_in(repo):
    return set((repo.root / ".git/objects").rglob("*"))


def test_a_sparse_partial_clone_fetches_nothing_and_says_what_it_lacks(repo):
    copy = clone(repo.commit(FILES | {"app/old.py": "undefined\n"}), "--filter=blob:none", "--sparse")
    copy.git("sparse-checkout", "set", "lib")
    before = objects_in(copy)
    assert is_unchanged(copy)
    baseline = pin(copy)
    uses = copy.call("lsp_references", symbol="greet")
    assert (uses["complete"], "app/main.py" in uses["note"]) == (False, True)
    assert "incomplete" in copy.call("lsp_rename", symbol="greet", new_name="hail")["note"]
    assert verdict(copy.write({"lib/new.py": "y = 2\n"})) == "passed"
    assert is_named(copy.write(BREAK), "app/main.py, as it lies outside")
    assert objects_in(copy) == before
    copy.git("sparse-checkout", "add", "app")
    assert broken_files(copy) == broken_files(copy, baseline=baseline) == CALLER


def test_a_partial_clone_fetches_no_old_version(repo):
    copy = clone(repo.commit(FILES).commit(BREAK), "--filter=blob:none")
    before = objects_in(copy)
    assert is_unchanged(copy)
    assert is_named(copy, "lib/core.py, as git has not fetched", baseline="HEAD~1")
    assert objects_in(copy) == before
    copy.git("diff", "HEAD~1")
    assert broken_files(copy, baseline="HEAD~1") == CALLER


@pytest.mark.parametrize(
    "attributes", ["", "* text eol=crlf", "*.py ident", "*.py text working-tree-encoding=UTF-16LE-BOM eol=crlf"]
)
def test_a_converted_file_is_unchanged_and_keeps_its_old_problems(repo, attributes):
    repo.commit(FILES | {"old.py": "# $Id$\nundefined\n", "run.bat": "echo\n"})
    repo.write({".git/info/attributes": attributes}).git("config", "core.autocrlf", str(not attributes))
    stored = (repo.root / "old.py").read_bytes()
    original = (check_out_again(repo).root / "old.py").read_bytes()
    assert original != stored
    assert is_unchanged(repo)
    baseline = pin(repo)
    encoding = "utf-16" if "UTF-16" in attributes else "utf-8"
    repo.write({"old.py": ("x = 1\r\n" + original.decode(encoding)).encode(encoding)})
    assert verdict(repo) == verdict(repo, baseline=baseline) == "passed"
    assert broken_files(repo.write(BREAK)) == broken_files(repo, baseline=baseline) == CALLER


def test_new_line_ends_are_a_change_where_git_converts_none(repo):
    assert not is_unchanged(repo.commit(FILES).write({"lib/core.py": LIBRARY.replace("\n", "\r\n").encode()}))


def worktree(repo):
    repo.commit(FILES).git("worktree", "add", "-q", repo.root.parent / "other")
    return beside(repo, "other")


def shallow(repo):
    return clone(repo.commit().commit(FILES), "--depth=1")


def sha256(repo):
    repo.git("init", "-q", "--object-format=sha256")
    return repo.commit(FILES | {"old.py": TOO_LARGE})


def flagged(flag):
    def prepare(repo):
        repo.commit(FILES).git("update-index", flag, "lib/core.py")
        return repo

    return prepare


@pytest.mark.parametrize(
    "prepare", [worktree, shallow, sha256, flagged("--assume-unchanged"), flagged("--skip-worktree")]
)
def test_other_kinds_of_checkout(repo, prepare):
    checkout = prepare(repo)
    assert is_unchanged(checkout)
    assert broken_files(checkout.write(BREAK)) == CALLER


def test_an_unborn_branch(repo):
    repo.write(FILES).git("init", "-q")
    assert verdict(repo) == "passed"
    assert is_named(repo.write({"big.py": TOO_LARGE}), "big.py")
    assert broken_files(repo.write(BREAK)) == CALLER


def test_a_merge_in_conflict(repo):
    repo.commit(FILES).git("checkout", "-qb", "other")
    repo.append("lib/core.py", "a = 1\n").commit().git("checkout", "-q", "main")
    with pytest.raises(AssertionError):
        repo.append("lib/core.py", "a = 2\n").commit().git("merge", "other")
    assert "lib/core.py" in broken_files(repo)
    assert verdict(repo.write({"lib/core.py": LIBRARY})) == "passed"


def test_a_link_that_is_pointed_elsewhere_is_a_change(repo):
    link = repo.write({"one.py": LIBRARY, "two.py": BROKEN, "main.py": caller("link")}).root / "link.py"
    link.symlink_to("one.py")
    (repo.root / "out.py").symlink_to(beside(repo, "outside").write({"a.py": ""}).root / "a.py")
    assert is_unchanged(repo.commit())
    link.unlink()
    link.symlink_to("two.py")
    assert broken_files(repo) == {"main.py"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_check_of_a_plain_repository_runs_git_once(repo, git_runs, line_end):
    check(repo.commit({path: text.replace("\n", line_end).encode() for path, text in FILES.items()}))
    git_runs.clear()
    assert is_unchanged(repo)
    assert verdict(repo.append("lib/core.py", "x = 1" + line_end)) == "passed"
    assert [run[0] for run in git_runs] == ["ls-files"] * 2
