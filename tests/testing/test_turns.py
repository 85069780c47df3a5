"""At the end of a turn, tests run only where the user has allowed it."""

import subprocess
import sys

import pytest

from tests.testing.shop import BROKEN, HARMLESS, SHOP, TEST

pytestmark = pytest.mark.slow


def backstay(*words):
    return subprocess.run([sys.executable, "-m", "backstay_cli", *words], capture_output=True, text=True)


def with_witness(tmp_path):
    """The file that shows whether any test was loaded."""
    return SHOP | {"conftest.py": f"open({str(tmp_path / 'ran')!r}, 'w').close()\n"}


def test_without_consent_nothing_runs_and_the_agent_is_told_once(hooks, repo, tmp_path):
    repo.commit(with_witness(tmp_path))
    said = []
    for edit in (HARMLESS, {"shop/prices.py": BROKEN}):
        hooks.prompt()
        repo.write(edit)
        said += [hooks.objection(False), hooks.objection(True)]
    assert ("python -m pytest tests/test_prices.py" in said[0], said[1:]) == (True, ["", "", ""])
    assert not (tmp_path / "ran").exists()


def test_with_consent_a_regression_of_this_turn_is_said_once(hooks, repo):
    repo.commit(SHOP).write({"tests/test_before.py": TEST.format("before", 9)})
    assert backstay("test", "--allow").returncode == 0
    assert repo.git("status", "--porcelain", "--ignored") == "?? tests/test_before.py"
    hooks.prompt()
    repo.write({"shop/prices.py": BROKEN})
    said = hooks.objection(False)
    assert ("tests/test_prices.py test_total: assert 2 == 3" in said, "test_before" in said) == (True, False)
    assert hooks.objection(True) == ""


@pytest.mark.parametrize("hooks", ["claude"], indirect=True)
def test_consent_lapses_when_the_repositorys_rows_change_and_can_be_withdrawn(hooks, repo, tmp_path):
    repo.commit(with_witness(tmp_path))
    backstay("test", "--allow")
    hooks.prompt()
    repo.write(HARMLESS | {".backstay/runners.toml": "[runners.pytest]\nenvironment = { A = 'b' }\n"})
    assert "backstay test --allow" in hooks.notice()
    backstay("test", "--allow")
    backstay("test", "--deny")
    hooks.prompt()
    repo.write({"shop/prices.py": BROKEN})
    assert (hooks.objection(False), (tmp_path / "ran").exists()) == ("", False)


@pytest.mark.parametrize("hooks", ["claude"], indirect=True)
def test_an_agent_that_has_run_the_tests_is_not_reminded(hooks, repo):
    repo.commit(SHOP)
    hooks.prompt()
    repo.write(HARMLESS)
    assert (backstay("test").returncode, hooks.objection(False)) == (0, "")


@pytest.mark.parametrize("hooks", ["claude"], indirect=True)
def test_check_can_run_the_tests_too(hooks, repo):
    repo.commit(SHOP).write({"shop/prices.py": BROKEN})
    checked, tested = backstay("check"), backstay("check", "--tests")
    assert (checked.returncode, tested.returncode, "assert 2 == 3" in tested.stdout) == (0, 1, True)
    assert backstay("test", "--baseline", "nowhere").returncode == 3


def test_it_cannot_hide_behind_another_tools_name(repo):
    assert repo.commit(SHOP).error("backstay_call", name="run_tests").code == "permission_denied"


@pytest.mark.hosts
@pytest.mark.parametrize("is_forbidden", [False, True])
def test_hermes_runs_it_as_a_command(stack, repo, user, is_forbidden):
    repo.commit(SHOP).write({"shop/prices.py": BROKEN})
    user.environment |= {"BACKSTAY_PYTHON_ENV": sys.prefix}
    rules = "approvals: {deny: ['*run_tests*']}\n" if is_forbidden else ""
    (reply,) = user.hermes(stack, repo.root, [("run_tests", {})], rules).replies()
    assert reply.get("verdict") or reply["error"]["code"] == "permission_denied", reply
    assert reply.get("verdict") == (None if is_forbidden else "failed"), reply
