"""A proposed patch is applied whole, or refused."""

import pytest

from tests.support.checkouts import BROKEN, LIBRARY, TOO_LARGE, broken_files, caller, check, verdict

FILES = {"a/core.py": "import os\n\n\n" + LIBRARY + "\n\nos.getcwd()\n", "main.py": caller("a.core"), "b.py": "x = 1\n"}
HEADER = "--- a/b.py\n+++ b/b.py\n"
HARMLESS = HEADER + "@@ -1 +1,2 @@\n x = 1\n+y = 2\n"


@pytest.mark.parametrize(
    "options",
    [["--no-prefix"], ["-U0"], ["--color"], ["--no-prefix", "-U0", "--color"], ["--src-prefix=i/", "--dst-prefix=w/"]],
)
def test_each_form_that_git_writes_gets_a_verdict(repo, options):
    def as_patch(files):
        repo.write(files).git("add", "-A")
        patch = repo.git("diff", "--cached", *options)
        repo.git("reset", "--hard")
        return patch

    core = repo.commit(FILES).read("a/core.py")
    assert broken_files(repo, patch=as_patch({"a/core.py": core.replace(LIBRARY, BROKEN)})) == {"main.py"}
    inserted = core.replace("    return", "    name += '!'\n    return")
    assert verdict(repo, patch=as_patch({"a/core.py": inserted, "b.py": None, "b/new.py": "z = 1\n"})) == "passed"


def test_lines_that_a_header_does_not_count_are_applied(repo):
    assert broken_files(repo.commit(FILES), patch=HARMLESS + "+undefined\n") == {"b.py"}
    new_file = "--- /dev/null\n+++ b/c.py\n@@ -0,0 +1 @@\n+x = 1\n+undefined\n"
    assert broken_files(repo, patch=new_file + HARMLESS) == {"c.py"}


def test_text_around_a_patch_is_not_part_of_it(repo):
    assert verdict(repo.commit(FILES), patch=f"Try this:\n```diff\n{HARMLESS}```\nIt adds y.\n") == "passed"
    mail = repo.commit({"b.py": "x = 2\n"}).git("format-patch", "-1", "--stdout")
    repo.git("reset", "--hard", "HEAD~1")
    assert verdict(repo, patch=mail) == "passed"


@pytest.mark.parametrize(
    ("rest", "named"),
    [
        ("--- a/main.py\n+++ b/main.py\n@@\n+undefined\n", "line 8 of the patch, for b/main.py"),
        ("--- a/main.py\n+++ b/main.py\n+undefined\n", "line 8 of the patch, for b/main.py"),
        ("lost its space\n+undefined\n", "breaks off at line 6"),
    ],
)
def test_a_hunk_that_cannot_be_read_is_refused_by_name(repo, rest, named):
    assert named in repo.commit(FILES).error("check_change", patch=HARMLESS + rest).message


@pytest.mark.parametrize(
    ("name", "text"),
    [("c.py", "\0\n"), ("c.py", TOO_LARGE), (".env.py", "x\n"), ("private/c.py", "x\n")],
    ids=["binary", "large", "secret", "ignored"],
)
def test_a_patch_that_makes_a_source_file_unsendable_does_not_pass(repo, name, text):
    lines = "".join(f"+{line}\n" for line in text.splitlines())
    repo.commit(FILES | {".backstayignore": "private/\n"})
    reply = check(repo, patch=f"--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n{lines}")
    assert (reply["verdict"], name in reply["reason"]) == ("inconclusive", True)


def test_the_command_tells_an_error_from_a_verdict(repo, stack):
    repo.commit(FILES).write({"bad.patch": HEADER + "@@\n+x\n"})
    for words in (["--patch", "bad.patch"], ["--patch", "missing.patch"], ["--baseline", "nowhere"]):
        assert stack.cli("check", *words, cwd=repo.root).returncode == 3
