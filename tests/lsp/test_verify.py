"""Verdicts on Python, with the real ty, ruff and basedpyright."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.repo import Repo

GOOD = "def double(n: int) -> int:\n    return n * 2\n"
BAD = "value: int = 'text'\n"
SITE = ".venv/lib/python3.11/site-packages"


def outcome(reply):
    assert reply["passed"] == (reply["verdict"] == "passed")
    return reply["verdict"], [error["line"] for error in reply["errors"]]


def test_each_edit_is_judged_as_it_is_now(repo):
    repo.commit({"a.py": GOOD})
    snapshots = []
    for text, expected in ((GOOD, ("passed", [])), (GOOD + BAD, ("failed", [3])), (GOOD + "\n", ("passed", []))):
        reply = repo.write({"a.py": text}).verify("a.py")
        assert outcome(reply) == expected
        snapshots.append(reply["snapshot"])
    assert len(set(snapshots)) == 3


def test_an_edit_that_keeps_size_and_mtime_is_seen(repo):
    repo.commit({"a.py": "value: int = 123\n"}).verify("a.py")
    before = (repo.root / "a.py").stat()
    repo.write({"a.py": "value: int = 'a'\n"})
    os.utime(repo.root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert outcome(repo.verify("a.py")) == ("failed", [1])


def test_unsaved_text_is_judged_and_leaves_no_trace(repo):
    repo.commit({"a.py": GOOD})
    assert outcome(repo.verify("a.py", content=BAD)) == ("failed", [1])
    assert outcome(repo.verify("new/b.py", content="from a import double\ndouble('s')\n")) == ("failed", [2])
    assert outcome(repo.verify("a.py")) == ("passed", [])
    assert repo.git("status", "--porcelain", "--ignored") == ""
    assert "omit it" in repo.error("lsp_verify", filepath="a.py", content="").message


def test_eight_threads_each_get_the_verdict_on_their_own_text(repo):
    repo.commit({"a.py": GOOD})

    def check(n):
        text = "\n" * n + (BAD if n % 2 else GOOD)
        assert outcome(repo.verify("a.py", content=text)) == (("failed", [n + 1]) if n % 2 else ("passed", []))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(check, range(24)))


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("\n\n" + BAD + GOOD, ("passed", [])),
        (GOOD + BAD, ("passed", [])),
        (BAD.replace("\n", "  # edited\n") + GOOD, ("passed", [])),
        ((BAD + GOOD).replace("\n", "\r\n"), ("passed", [])),
        (BAD + GOOD + BAD, ("failed", [4])),
        (GOOD + "other: int = 'text'\n", ("failed", [3])),
    ],
    ids=["shifted", "moved", "edited", "line endings", "copied", "fixed here and made there"],
)
def test_only_new_problems_fail(after, expected, repo):
    reply = repo.commit({"a.py": BAD + GOOD}).write({"a.py": after.encode()}).verify("a.py")
    assert outcome(reply) == expected
    assert reply["preexisting"] == ("value" in after)


def test_a_renamed_file_keeps_its_old_problems(repo):
    repo.commit({"a.py": BAD + GOOD}).write({"a.py": None, "b.py": BAD + GOOD + "# note\n"})
    assert outcome(repo.verify("b.py")) == ("passed", [])


def test_baselines(repo):
    assert outcome(repo.write({"a.py": BAD}).verify("a.py")) == ("failed", [1])
    repo.commit({"a.py": GOOD}).commit({"a.py": BAD})
    verdicts = [repo.verify("a.py", baseline=baseline)["verdict"] for baseline in ("HEAD", "none", "HEAD~1")]
    assert verdicts == ["passed", "failed", "failed"]
    assert repo.error("lsp_verify", filepath="a.py", baseline="--help").code == "invalid_argument"


@pytest.mark.parametrize("text", ["def f(:\n", "return 1\n", "if True:\npass\n"])
def test_a_syntax_error_fails_even_when_it_is_committed(text, repo):
    assert repo.commit({"a.py": text}).verify("a.py")["verdict"] == "failed"


def test_warnings_fail_only_under_their_threshold(repo):
    repo.commit().write({"a.py": "import os\n"})
    assert [warning["code"] for warning in repo.verify("a.py")["warnings"]] == ["F401"]
    assert outcome(repo.verify("a.py", severity_threshold="warning")) == ("failed", [1])


def test_imported_files_that_come_change_and_go_are_seen(repo):
    repo.commit({"a.py": GOOD}).verify("a.py")
    repo.write({"lib/b.py": GOOD, "a.py": "from lib.b import double\ndouble(1)\n"})
    assert outcome(repo.verify("a.py")) == ("passed", [])
    repo.commit().write({"lib/b.py": GOOD.replace("n: int", "n: int, m: int")})
    assert outcome(repo.verify("a.py")) == ("failed", [2])
    assert outcome(repo.write({"lib/b.py": None}).verify("a.py")) == ("failed", [1])


def test_an_edit_that_breaks_another_file_is_reported(repo):
    repo.commit({"maths.py": GOOD, "user.py": "from maths import double\ndouble(1)\n"})
    reply = repo.write({"maths.py": GOOD.replace("n: int", "n: int, m: int")}).verify("maths.py")
    assert [(problem["file_path"], problem["line"]) for problem in reply["elsewhere"]] == [("user.py", 2)]
    assert "Warning" in reply["reason"]


def test_installed_packages_are_checked_against_and_followed_when_they_change(repo):
    repo.commit({".gitignore": ".venv\n"}).write(
        {f"{SITE}/maths/__init__.py": GOOD, "a.py": "import maths\nmaths.double('s')\n"}
    )
    assert outcome(repo.verify("a.py")) == ("failed", [2])
    assert outcome(repo.write({f"{SITE}/maths/__init__.py": GOOD.replace("int", "str")}).verify("a.py")) == (
        "passed",
        [],
    )


def test_checkouts_share_a_package_on_the_stack_until_one_of_them_changes_it(stack, tmp_path):
    files = {f"{SITE}/sums/__init__.py": GOOD, "a.py": "import sums\nsums.double('s')\n"}
    first, second = (Repo(tmp_path / name, stack.client()).commit({".gitignore": ".venv\n"}) for name in "ab")
    assert [outcome(each.write(files).verify("a.py")) for each in (first, second)] == [("failed", [2])] * 2
    copies = list(stack.home.glob("cache/lsp/mirrors/*/*/**/sums/__init__.py"))
    assert (len(copies) > 1, len({copy.stat().st_ino for copy in copies})) == (True, 1)

    first.write({f"{SITE}/sums/__init__.py": GOOD.replace("int", "str")})
    assert outcome(first.verify("a.py")) == ("passed", [])
    # A new setting starts a new server, which reads the package from the disk again.
    assert outcome(second.write({"ty.toml": ""}).verify("a.py")) == ("failed", [2])
    assert {copy.read_text() for copy in copies} == {GOOD, GOOD.replace("int", "str")}


def test_a_package_is_sent_for_as_long_as_any_file_imports_it(repo):
    misuse = "import maths\nmaths.double('s')\n"
    repo.commit({".gitignore": ".venv\n"}).write({f"{SITE}/maths/__init__.py": GOOD, "a.py": "", "b.py": ""})
    assert outcome(repo.verify("a.py")) == ("passed", [])
    assert outcome(repo.write({"a.py": misuse, "b.py": misuse}).verify("a.py")) == ("failed", [2])
    assert outcome(repo.write({"a.py": ""}).verify("b.py")) == ("failed", [2])


@pytest.mark.parametrize(
    ("added", "verdict"),
    [("grpc.anything()\n", "inconclusive"), ("channel.typo()\n", "inconclusive"), (GOOD, "passed"), (BAD, "failed")],
)
def test_a_package_that_the_project_lacks_blinds_only_the_code_that_uses_it(added, verdict, repo):
    # The stack itself has grpc installed, which must not count.
    reply = repo.commit({"a.py": "import grpc\nchannel = grpc.open()\n"}).append("a.py", added).verify("a.py")
    assert (reply["verdict"], reply["unresolved_imports"]) == (verdict, ["grpc"])


def test_a_project_that_configures_pyright_gets_it(repo):
    repo.commit({"pyproject.toml": "[tool.pyright]\n", ".gitignore": ".venv\n"}).write({f"{SITE}/maths.py": GOOD})
    reply = repo.write({"a.py": "import maths\nmaths.double('s')\nitems: list = []\n"}).verify("a.py")
    assert [(error["source"], error["line"]) for error in reply["errors"]] == [("basedpyright", 2)]


def test_a_change_of_configuration_alone_changes_the_verdict(repo):
    repo.write({"a.py": BAD, "ty.toml": '[rules]\ninvalid-assignment = "ignore"\n'})
    assert repo.verify("a.py")["verdict"] == "passed"
    assert repo.write({"ty.toml": ""}).verify("a.py")["verdict"] == "failed"


def test_settings_that_the_linter_extends_are_read_anew(repo):
    repo.write({"a.py": "import os\n", "ruff.toml": 'extend = "base.toml"\n'})
    repo.write({"base.toml": '[lint.per-file-ignores]\n"a.py" = ["F401"]\n'})
    assert repo.verify("a.py")["warnings"] == []
    assert [warning["code"] for warning in repo.write({"base.toml": ""}).verify("a.py")["warnings"]] == ["F401"]


@pytest.mark.parametrize(("path", "settings"), [("old/a.py", '[src]\nexclude = ["old"]\n'), ("dist/a.py", "")])
def test_a_file_that_the_server_would_skip_does_not_pass(path, settings, repo):
    assert repo.commit({"ty.toml": settings}).write({path: BAD}).verify(path)["verdict"] != "passed"


@pytest.mark.parametrize(
    ("start", "encoding", "newline"),
    [
        ("\ufeff# é\n", "utf-8", "\n"),
        ("# é\n", "utf-8", "\r\n"),
        ("# é\n", "utf-8", "\r"),
        ("# coding: latin-1 é\n", "latin-1", "\n"),
    ],
)
def test_files_as_people_save_them(start, encoding, newline, repo):
    path = "odd dir/naïve #1 %20.py"
    for text, expected in ((GOOD, ("passed", [])), (GOOD + BAD, ("failed", [4]))):
        repo.write({path: (start + text).replace("\n", newline).encode(encoding)})
        assert outcome(repo.verify(path)) == expected


def test_python_cannot_run_latin_1_that_is_not_declared(repo):
    repo.write({"a.py": ("name = 'é'\n" + BAD).encode("latin-1")})
    codes = [problem["code"] for problem in repo.call("lsp_diagnostics", filepath="a.py")["diagnostics"]]
    assert codes == ["invalid-encoding", "invalid-assignment"]


def test_paths_may_be_absolute_relative_or_links(repo):
    repo.write({"src/a.py": BAD}).git("init")
    (repo.root / "link.py").symlink_to("src/a.py")
    inside = repo.client.at(repo.root / "src")
    for path in ("a.py", "../link.py", "src/a.py", str(repo.root / "src/a.py")):
        assert inside.call("lsp_verify", {"filepath": path})["errors"][0]["file_path"] == "src/a.py"
    assert repo.error("lsp_diagnostics", filepath="missing.py").code == "not_found"


@pytest.mark.parametrize(
    ("path", "reason"), [("a.unknown", "No language server"), ("a.hs", "ghcup install hls"), ("ignored.py", "ignored")]
)
def test_it_says_when_it_cannot_look(path, reason, repo):
    reply = repo.commit({".gitignore": "ignored.py\n"}).write({path: BAD}).verify(path)
    assert (reply["verdict"], reply["passed"]) == ("inconclusive", False)
    assert reason in reply["reason"]
    assert reason in repo.error("lsp_diagnostics", filepath=path).message


def test_a_nested_worktree_is_a_workspace_of_its_own(repo):
    repo.commit({"a.py": GOOD}).git("worktree", "add", "-b", "other", "nested")
    repo.write({"nested/a.py": BAD})
    assert (repo.verify("a.py")["verdict"], repo.verify("nested/a.py")["verdict"]) == ("passed", "failed")
    assert repo.call("semble_stats")["files"] == 1
