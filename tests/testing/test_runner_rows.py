"""Users add runners, and change the bundled ones."""

import pytest

from backstay.common.errors import BackstayError
from backstay.features.code.runners.table import runners_for
from tests.testing.shop import BROKEN, HARMLESS, SHOP, named

ROWS = ".backstay/runners.toml"
SCRIPTS = '[runners.scripts]\nfiles = ["test_*.py"]\nsure = "# script"\ncommand = ["{python}", "-m", "{modules}"]\n'
SCRIPT = "# script\nfrom shop.prices import total\nassert total([1, 2]) == {}\n"


def test_a_row_with_only_an_exit_code_finds_a_regression(repo):
    repo.commit(SHOP | {ROWS: SCRIPTS, "tests/test_prices.py": SCRIPT.format(3)})
    (regression,) = repo.write({"shop/prices.py": BROKEN}).call("run_tests")["regressions"]
    assert (regression["test"], regression["frame"]) == ("scripts", "tests/test_prices.py:3")


def test_a_row_makes_tests_of_files_that_no_bundled_runner_takes(repo):
    rows = '[runners.shell]\nfiles = ["*.sh"]\ncommand = ["sh", "{files}"]\n'
    repo.commit({ROWS: rows, "limit.cfg": "5\n", "checks/limit.sh": "grep -q 5 limit.cfg\n", "deploy.sh": "exit 1\n"})
    assert repo.write({"limit.cfg": "6\n"}).call("check_change")["test_command"] == "sh checks/limit.sh"
    reply = repo.call("run_tests", full=True)
    assert (named(reply["regressions"]), reply["ran"]) == ([("checks/limit.sh", "shell")], 1)


def test_an_exit_code_that_was_bad_before_may_hide_a_regression(repo):
    repo.commit(SHOP | {ROWS: SCRIPTS, "tests/test_old.py": SCRIPT.format(4)})
    reply = repo.write(HARMLESS).call("run_tests")
    assert (reply["verdict"], "one failure may hide another" in reply["reason"]) == ("inconclusive", True)


def test_a_row_with_a_junit_report_names_the_test(repo):
    row = """
        [runners.own]
        files = ["test_*.py"]
        markers = { "pytest.ini" = "" }
        command = ["{python}", "-m", "pytest", "-pno:cacheprovider", "{files}"]
        reporting = ["--junitxml={report}"]
        report = "junit"
    """
    reply = repo.commit(SHOP | {ROWS: row}).write({"shop/prices.py": BROKEN}).call("run_tests")
    assert named(reply["regressions"]) == [("tests/test_prices.py", "test_prices.test_total")]
    assert reply["regressions"][0]["frame"] == "tests/test_prices.py:5"


def test_the_repositorys_keys_override_the_users_which_override_the_bundled(tmp_path):
    (tmp_path / ".backstay").mkdir()
    (tmp_path / "runners.toml").write_text('[runners.go]\ncommand = ["mine"]\nenvironment = { A = "1" }\n')
    (tmp_path / ROWS).write_bytes(b'\xef\xbb\xbf[runners.go]\r\ncommand = ["ours"]\r\n')
    go = runners_for(tmp_path, tmp_path)[0]
    assert (go.command, go.environment, go.report) == (("ours",), {"A": "1"}, "go")


def test_an_override_reaches_the_command_and_a_bad_row_both_tools(repo):
    repo.commit(SHOP | {ROWS: '[runners.pytest]\nenvironment = { TZ = "a b" }\n'}).write(HARMLESS)
    assert repo.call("check_change")["test_command"] == "TZ='a b' python -m pytest tests/test_prices.py"
    repo.write({ROWS: "[runners.pytest]\ncomand = []\n"})
    assert "unknown key `comand`" in repo.error("run_tests").message
    assert "unknown key `comand`" in " ".join(repo.call("check_change")["notes"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[runners.go\n", "at line 1"),
        ("[go]\n", "each row must be a table named [runners.NAME]"),
        ("[[runners]]\n", "each row must be a table named [runners.NAME]"),
        ("[runners.go]\ncomand = []", "has the unknown key `comand`; the keys are files,"),
        ('[runners.go]\ncommand = "go test"', "`command` of [runners.go] must be a list of texts"),
        ("[runners.go]\nenvironment = { A = 1 }", "`environment` of [runners.go] must be a table of texts"),
        ("[runners.go]\nno_tests_code = true", "must be a number"),
        ('[runners.new]\nfiles = ["*"]', "[runners.new] needs `files` and `command`"),
        ('[runners.go]\nreport = "tap"', "must be one of lines, junit"),
        ('[runners.go]\nsure = "("', "the pattern '(' of [runners.go] is not valid"),
        ('[runners.go]\ncommand = ["go", "{file}"]', "unknown placeholder {file}; they are {files},"),
        ('[runners.go]\ncommand = ["make", "&&"]', "lacks a program"),
    ],
)
def test_a_bad_row_is_refused_with_its_file_and_the_cause(tmp_path, text, cause):
    (tmp_path / "runners.toml").write_text(text)
    with pytest.raises(BackstayError) as raised:
        runners_for(tmp_path, tmp_path)
    assert raised.value.message.startswith(f"{tmp_path / 'runners.toml'}: ")
    assert cause in raised.value.message
