"""Names that are not ASCII work in a locale that is."""

import json
import subprocess
import sys

import pytest

from tests.support.repo import Repo
from tests.support.stack import Stack

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
CALL = "import backstay, json, sys; print(json.dumps(backstay.Client().call(*json.load(sys.stdin))))"


@pytest.fixture(scope="module")
def ascii_stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("ascii"), **ASCII) as stack:
        yield stack


@pytest.fixture
def shop(ascii_stack, tmp_path):
    files = {"größe/ü.py": "def weigh(a): ...\n", "é.py": "from größe.ü import weigh\n\nweigh(1)\n"}
    return Repo(tmp_path / "café", ascii_stack.client()).commit(files).write({"größe/ü.py": "def weigh(a, b): ...\n"})


def test_in_a_program(ascii_stack, shop):
    def call(*given):
        command, text = [sys.executable, "-c", CALL], json.dumps(given)
        return json.loads(
            subprocess.check_output(command, input=text.encode(), env=ascii_stack.environment, cwd=shop.root)
        )

    assert [problem["file_path"] for problem in call("check_change")["new_problems"]] == ["é.py"]
    assert call("lsp_verify", {"filepath": "größe/ü.py"})["file_path"] == "größe/ü.py"
    patch = "--- a/é.py\n+++ b/é.py\n@@ -3 +3 @@\n-weigh(1)\n+weigh(1, 2)\n"
    assert call("check_change", {"patch": patch})["verdict"] == "passed"
    memory = call("remember", {"content": "Weights are grams", "files": ["größe/ü.py"]})["id"]
    assert call("memory_show", {"id": memory})["entry"]["files"] == {"größe/ü.py": "unchanged"}


def test_on_the_command_line(ascii_stack, shop):
    verdict = ascii_stack.cli("verify", "é.py", "--json", cwd=shop.root)
    assert [error["file_path"] for error in json.loads(verdict.stdout)["errors"]] == ["é.py"]
