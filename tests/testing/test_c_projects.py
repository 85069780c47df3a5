"""`run_tests` on a CMake project."""

import pytest

from tests.support.needs import program

pytestmark = pytest.mark.languages

FILES = {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(shop C)\nenable_testing()\n"
    "add_executable(test_prices test_prices.c prices.c)\nadd_test(NAME test_prices COMMAND test_prices)\n",
    "prices.c": "int total(int a, int b) { return a + b; }\n",
    "test_prices.c": "int total(int, int);\nint main(void) { return total(1, 2) != 3; }\n",
    "tools/tests/test_generator.rb": "def test_it\n  assert true\nend\n",
}


def test_a_vendored_tools_tests_are_no_gap_until_its_language_changes(repo):
    program("ctest")
    reply = repo.commit(FILES).append("prices.c", "int spare;\n").call("run_tests")
    assert (reply["verdict"], reply["ran"], reply["not_run"]) == ("passed", 1, 0)
    assert "tools/tests/test_generator.rb" in reply["notes"][-1]
    assert repo.append("tools/tests/test_generator.rb", "# more\n").call("run_tests")["verdict"] == "inconclusive"
