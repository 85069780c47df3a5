"""`check_change`, with real language servers."""

import shutil

import pytest

from tests.support.needs import program

CORE = """\
class User:
    name: str = ""

    def greet(self) -> str:
        return self.name


class Guest:
    pass


def load(key: int) -> User:
    return User()
"""
FILES = {
    "lib/__init__.py": "from .core import User as Person, load\n",
    "lib/core.py": CORE,
    "direct.py": "from lib import load\n\n\ndef run() -> None:\n    load(1)\n",
    "session.py": "from lib import load\n\ncurrent = load(1)\n",
    "inferred.py": "from session import current\n\nprint(current.name)\n",
    "admin.py": "from lib import Person\n\n\nclass Admin(Person):\n    pass\n",
    "heir.py": "from admin import Admin\n\nAdmin().greet()\n",
    "generic.py": "from admin import Admin\n\nfor admin in {1: Admin()}.values():\n    admin.greet()\n",
    "old_trouble.py": "from lib import load\n\nload(1)\nnumber: int = 'text'\n",
    "tests/test_direct.py": "from direct import run\n\n\ndef test_run():\n    run()\n",
    "tests/test_other.py": "def test_other():\n    pass\n",
    "README.md": "Words.\n",
}
SECOND_ARGUMENT = {"lib/core.py": CORE.replace("key: int", "key: int, fresh: bool")}
CALLING = {"direct.py", "session.py", "old_trouble.py"}


def broken(reply):
    assert reply["verdict"] == ("failed" if reply["new_problems"] else "passed"), reply
    return {problem["file_path"] for problem in reply["new_problems"]}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (SECOND_ARGUMENT, CALLING),
        ({"lib/core.py": CORE.replace("greet", "hail")}, {"heir.py", "generic.py"}),
        ({"lib/core.py": CORE.replace("User:\n    return User()", "Guest:\n    return Guest()")}, {"inferred.py"}),
        ({"lib/__init__.py": "from .core import load\n"}, {"admin.py"}),
        ({"session.py": None}, {"inferred.py"}),
        ({"lib/core.py": "# A remark.\n" + CORE.replace("key: int", "key: int, fresh: bool = False")}, set()),
    ],
    ids=["re-export", "inheritance", "inferred type", "lost export", "deleted file", "harmless"],
)
def test_it_finds_what_breaks_in_other_files_and_only_that(repo, edit, expected):
    assert broken(repo.commit(FILES).write(edit).call("check_change")) == expected


def test_it_names_callers_and_tests(repo):
    reply = repo.commit(FILES).write({"lib/core.py": CORE.partition("\n\ndef load")[0]}).call("check_change")
    assert [(row["name"], row["reason"]) for row in reply["changed_symbols"]] == [("load", "removed")]
    assert ("run", "direct.py", 5) in [(row["name"], row["file_path"], row["line"]) for row in reply["callers"]]
    assert [row["file_path"] for row in reply["tests"]] == ["tests/test_direct.py"]
    assert reply["test_command"] == "python -m pytest tests/test_direct.py"


@pytest.mark.servers
def test_a_helper_among_tests_is_not_one_to_run(repo):
    files = {
        "net.js": "export function net() { return 1; }\n",
        "__tests__/helper.js": 'import { net } from "../net";\nexport function make() { return net(); }\n',
        "__tests__/cart.js": 'import { make } from "./helper";\nmake();\n',
    }
    reply = repo.commit(files).write({"net.js": files["net.js"].replace("1", "2")}).call("check_change")
    assert [row["file_path"] for row in reply["tests"]] == ["__tests__/cart.js"]


def test_unchecked_source_is_inconclusive_and_prose_is_not(repo):
    assert repo.commit(FILES).write({"README.md": "More words.\n"}).call("check_change")["verdict"] == "passed"
    reply = repo.write({"main.zig": "pub fn main() void {}\n"}).call("check_change")
    assert (reply["verdict"], [each["file_path"] for each in reply["unchecked"]]) == ("inconclusive", ["main.zig"])
    reply = repo.write({"main.zig": None, "heir.py": "x = 1\n" * 400_000}).call("check_change")
    assert (reply["verdict"], "heir.py" in reply["reason"]) == ("inconclusive", True)


def test_a_patch_is_tried_without_touching_a_file(repo):
    repo.commit(FILES).write(SECOND_ARGUMENT)
    patch = repo.git("diff")
    repo.git("checkout", ".")
    repo.git("mv", "session.py", "moved.py")
    rename = repo.git("diff", "--cached")
    repo.git("reset", "--hard")
    by_hand = "--- heir.py\n+++ heir.py\n@@ -2,9 +2,9 @@\n \n-Admin().greet()\n+Admin().wave()"
    assert broken(repo.call("check_change", patch=patch)) == CALLING
    assert broken(repo.call("check_change", patch=rename)) == {"inferred.py"}
    assert broken(repo.call("check_change", patch=by_hand)) == {"heir.py"}
    for bad in (
        "no patch",
        patch.replace("class Guest", "x").replace("-def", "-fed"),
        "--- /dev/null\n+++ b/../x.py\n@@ -0,0 +1 @@\n+x\n",
    ):
        assert "does not apply" in repo.error("check_change", patch=bad).message
    assert repo.git("status", "--porcelain") == ""
    assert not (repo.root.parent / "x.py").exists()


def test_a_pin_keeps_uncommitted_text_and_a_lost_one_is_inconclusive(repo):
    repo.commit(FILES).write({"lib/core.py": SECOND_ARGUMENT["lib/core.py"] + "# Never sent before.\n"})
    baseline = repo.call("pin_baseline", name="before / now")["baseline"]
    repo.commit({"lib/core.py": SECOND_ARGUMENT["lib/core.py"].replace("greet", "hail")})
    assert broken(repo.call("check_change", baseline=baseline)) == {"heir.py", "generic.py"}
    shutil.rmtree(repo.client.transport.locator.home / "pins")
    reply = repo.call("check_change", baseline=baseline)
    assert (reply["verdict"], "lost" in reply["reason"]) == ("inconclusive", True)


def test_the_command_exits_with_the_verdict(repo, stack):
    assert stack.cli("check", cwd=repo.commit(FILES).root).returncode == 0
    result = stack.cli("check", cwd=repo.write(SECOND_ARGUMENT).root)
    assert (result.returncode, "direct.py:5" in result.stdout) == (1, True)


@pytest.mark.languages
def test_typescript_types_carry_a_change_through_files_that_never_name_it(repo):
    program("tsc")
    files = {
        "tsconfig.json": '{"compilerOptions": {"strict": true}}',
        "package.json": '{"devDependencies": {"vitest": "1"}}',
        "user.ts": "export interface User { name: string }\n",
        "index.ts": 'export * from "./user"\n',
        "team.ts": 'import type { User } from "./index"\nexport type Team = { members: Record<string, User> }\n',
        "seed.test.ts": 'import { Team } from "./team"\nconst team: Team = { members: { a: { name: "" } } }\n',
    }
    repo.commit(files).write({"user.ts": "export interface User { name: string; age: number }\n"})
    reply = repo.call("check_change")
    assert (broken(reply), reply["test_command"]) == ({"seed.test.ts"}, "npx vitest run seed.test.ts")


@pytest.mark.languages
def test_a_go_constant_that_the_graph_does_not_hold_still_has_its_users_checked(repo):
    program("gopls")
    files = {
        "go.mod": "module example.com/m\n\ngo 1.19\n",
        "limits/limits.go": "package limits\n\nconst Most = 3\n",
        "main.go": 'package main\n\nimport "example.com/m/limits"\n\nfunc main() { println(limits.Most) }\n',
    }
    repo.commit(files).write({"limits/limits.go": "package limits\n\nconst Highest = 3\n"})
    assert broken(repo.call("check_change")) == {"main.go"}


@pytest.mark.hosts
@pytest.mark.parametrize(
    ("setting", "new", "speaks"), [("1", "hail", True), ("1", "greet ", False), ("0", "hail", False)]
)
def test_hermes_is_told_only_what_its_turn_broke(repo, stack, user, setting, new, speaks):
    repo.commit(FILES).write(SECOND_ARGUMENT).call("check_change")
    user.environment["BACKSTAY_CHECK_TURNS"] = setting
    edit = {"path": str(repo.root / "lib/core.py"), "old_string": "def greet", "new_string": f"def {new}"}
    said = str(user.hermes(stack, repo.root, [("patch", edit)]).requests[-1]["messages"])
    assert f"def {new}" in repo.read("lib/core.py")
    assert ("heir.py:3" in said, "direct.py:5" in said) == (speaks, False)
