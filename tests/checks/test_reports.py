"""The verdict in CI, in pre-commit, and beside an edit that broke another file."""

import json
import shlex

from ruamel.yaml import YAML

from backstay.common.render import for_model
from tests.support.hosts import CHECKOUT

FILES = {"lib.py": "LIMIT = 1\n\n\ndef f(a): ...\n", "a, b/use.py": "import lib\n\nlib.f(1)\n"}
BREAK = {"lib.py": "LIMIT = 1\n\n\ndef f(a, b): ...\n", "doubt.py": "import lib\n\nlib.LIMIT = None\n"}


def test_sarif(repo, stack):
    result = stack.cli("check", "--format", "sarif", cwd=repo.commit(FILES).write(BREAK).root)
    (run,) = json.loads(result.stdout)["runs"]
    places = [(each["level"], each["locations"][0]["physicalLocation"]) for each in run["results"]]
    found = [(level, place["artifactLocation"]["uri"], place["region"]["startLine"]) for level, place in places]
    assert (result.returncode, found) == (1, [("error", "a%2C%20b/use.py", 3), ("note", "doubt.py", 3)])
    assert run["invocations"][0]["executionSuccessful"]
    blind = stack.cli("check", "--format", "sarif", "--baseline", "pin:lost", cwd=repo.root)
    assert (blind.returncode, json.loads(blind.stdout)["runs"][0]["invocations"][0]["executionSuccessful"]) == (
        2,
        False,
    )


def test_annotations(repo, stack):
    result = stack.cli("check", "--format", "github", cwd=repo.commit(FILES).write(BREAK).root)
    error, notice, summary = result.stdout.splitlines()
    assert error.startswith("::error file=a%2C b/use.py,line=3,col=1,title=ty/missing-argument::No argument")
    assert (notice[:23], summary[:16], result.returncode) == ("::notice file=doubt.py,", "Backstay: failed", 1)


def test_the_pre_commit_hook_refuses_a_break_and_lets_through_what_it_could_not_check(repo, stack):
    (hook,) = YAML(typ="safe").load(CHECKOUT / ".pre-commit-hooks.yaml")
    words = shlex.split(hook["entry"])[1:]
    assert stack.cli(*words, cwd=repo.commit(FILES).write(BREAK).root).returncode == 1
    blind = stack.cli(*words, cwd=repo.commit().write({"main.zig": ""}).root)
    assert (blind.returncode, "inconclusive" in blind.stdout) == (0, True)


def test_an_ordinary_failing_reply_is_short(repo):
    tests = {f"tests/test_{n}.py": f"import lib\n\n\ndef test_{n}():\n    lib.g()\n" for n in range(12)}
    repo.commit(FILES | tests | {"lib.py": FILES["lib.py"] + "def g(): ...\n"})
    reply = repo.write({"lib.py": BREAK["lib.py"] + "def g(): return 1\n"}).call("check_change")
    assert (reply["verdict"], len(for_model(reply)) < 1500, "more test files" in reply["left_out"]) == (
        "failed",
        True,
        True,
    )


def test_verify_leads_with_the_callers_that_an_edit_broke(repo, stack):
    reply = repo.commit(FILES).write(BREAK).verify("lib.py")
    assert (reply["verdict"], "No problems" in reply["reason"]) == ("passed", False)
    assert for_model(reply).startswith('{"warning":"This edit breaks 1 other file')
    assert stack.cli("verify", "lib.py", cwd=repo.root).stdout.startswith("warning: This edit breaks")
