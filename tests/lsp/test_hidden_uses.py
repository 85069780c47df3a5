"""References and renames reach the uses that a language server leaves out, or say that they may not."""

import os
import subprocess
import sys

import pytest

from tests.support.needs import program

SCALE = "def weigh(n: int) -> int:\n    return n * 2\n"


def renamed(repo, files, symbol, new_name):
    reply = repo.commit(files).call("lsp_rename", symbol=symbol, new_name=new_name)
    repo.apply(reply["patch"])
    return reply


def printed(repo, script):
    return subprocess.run([sys.executable, "-B", script], cwd=repo.root, capture_output=True, text=True).stdout.split()


def users(repo, symbol):
    return {row["file_path"] for row in repo.call("lsp_references", symbol=symbol)["results"]}


@pytest.mark.parametrize(
    "package",
    [
        'from .scale import weigh\n\n__all__ = ["weigh"]\n',
        "from .scale import weigh\r\n\r\n__all__ = (\r\n    'weigh',\r\n)\r\n",
        'from .scale import weigh\n\n__all__ = []\n__all__ += ["weigh"]\n',
        'from .scale import *\n\n__all__ = ["weigh"]\n',
    ],
    ids=["list", "tuple", "added to", "star"],
)
def test_a_rename_reaches_all_and_those_who_import_through_it(repo, package):
    other = '__all__ = ["weigh"]\n\n\ndef weigh(): ...\n'
    files = {"kit/__init__.py": package.encode(), "kit/scale.py": SCALE, "other.py": other}
    renamed(repo, files | {"post.py": "from kit import *\n\nprint(weigh(1))\n"}, "kit/scale.py:weigh", "measure")
    assert (printed(repo, "post.py"), repo.read("other.py")) == (["2"], other)
    assert "measure" in repo.read("post.py")


CARRIERS = {
    "base.py": "class Carrier:\n    def quote(self):\n        return 0\n\n\nclass Plain(Carrier): ...\n",
    "air.py": "import base\n\n\nclass Air(\n    base.Plain,\n):\n    def quote(self):\n        return 9\n",
    "sea.py": "from base import Carrier as Root\n\n\nclass Sea(Root):\n    def quote(self):\n        return 4\n",
    "poem.py": "class Poem:\n    def quote(self):\n        return 1\n",
    "main.py": """
        from air import Air
        from base import Carrier
        from sea import Sea

        def price(carrier: Carrier):
            return carrier.quote()

        print(price(Air()), price(Sea()), Sea().quote())
    """,
}


@pytest.mark.parametrize("symbol", ["Carrier.quote", "Air.quote"])
def test_a_method_is_renamed_with_its_whole_family_and_no_other(repo, symbol):
    assert users(repo.commit(CARRIERS), symbol) == CARRIERS.keys() - {"poem.py"}
    reply = renamed(repo, {}, symbol, "bid")
    assert (printed(repo, "main.py"), set(reply["files"])) == (["9", "4", "4"], CARRIERS.keys() - {"poem.py"})


@pytest.mark.parametrize(("symbol", "other"), [("Poem.quote", "shape.py:5"), ("Quoting.quote", "poem.py:2")])
def test_a_member_that_a_protocol_may_tie_to_it_is_pointed_out(repo, symbol, other):
    shape = "from typing import Protocol\n\n\nclass Quoting(Protocol):\n    def quote(self): ...\n"
    assert other in renamed(repo, {"shape.py": shape, "poem.py": CARRIERS["poem.py"]}, symbol, "cite")["note"]


def test_a_script_with_no_suffix_is_renamed_too(repo):
    script = "#!/usr/bin/env python3\nfrom scale import weigh\n\nprint(weigh(1))\n"
    renamed(repo, {"scale.py": SCALE, "run": script}, "weigh", "measure")
    assert (printed(repo, "run"), "weigh" in repo.read("run")) == (["2"], False)


def test_a_name_in_a_string_is_pointed_out(repo):
    files = {"scale.py": SCALE, "a.py": 'patch("scale.weigh")\nprint("weigh")\n', "b.py": 'getattr(it, "weigh")\n'}
    reply = repo.commit(files).call("lsp_references", symbol="weigh")
    assert (reply["complete"], "a.py:1, b.py:1." in reply["note"]) == (False, True)


@pytest.mark.parametrize("top", ["src/", ""])
def test_a_namespace_package_may_be_split_over_projects(repo, top):
    scale, send = f"libs/a/{top}depot/kit/scale.py", f"libs/b/{top}depot/post/send.py"
    files = {f"libs/{name}/{file}": "" for name in "ab" for file in ("pyproject.toml", "LICENSE")}
    files |= {scale: SCALE, send: "from depot.kit import scale\n\n\ndef ship():\n    return scale.weigh(1)\n"}
    repo.commit(files | {"other.py": SCALE})
    assert users(repo, f"{scale}:weigh") == {scale, send}
    assert [row["name"] for row in repo.call("codegraph_callers", symbol=f"{scale}:weigh")["results"]] == ["ship"]
    reply = repo.write({scale: SCALE.replace("n: int", "n: int, unit: str")}).call("check_change")
    assert (reply["verdict"], [each["file_path"] for each in reply["new_problems"]]) == ("failed", [send])


WEIGH = "package kit\n\nfunc Weigh(n int) int { return n * 2 }\n"
USE = 'package post\n\nimport "example.test/m/kit"\n\n// Calls Weigh.\nvar _ = kit.Weigh(1)\n'
GO = {
    "go.mod": "module example.test/m\n\ngo 1.21\n",
    "kit/usual.go": "//go:build !windows\n\n" + WEIGH,
    "kit/kit_windows.go": WEIGH,
    "post/post.go": USE,
    "post/soak.go": "//go:build soak\n\n" + USE,
    "post/post_windows.go": USE,
}


@pytest.mark.languages
@pytest.mark.parametrize("start", ["kit/usual.go", "kit/kit_windows.go"])
def test_a_go_rename_covers_every_build(repo, start):
    program("gopls")
    assert users(repo.commit(GO), f"{start}:Weigh") == GO.keys() - {"go.mod"}
    assert not renamed(repo, {}, f"{start}:Weigh", "Measure").get("note")
    for variables in ({}, {"GOOS": "windows"}, {"GOFLAGS": "-tags=soak"}):
        subprocess.run(["go", "build", "./..."], cwd=repo.root, env=os.environ | variables, check=True)


@pytest.mark.languages
def test_a_go_file_in_no_build_is_covered_or_named(repo):
    program("gopls")
    reply = renamed(repo, GO | {"post/gen.go": "//go:build ignore\n\n" + USE}, "kit/usual.go:Weigh", "Measure")
    assert "post/gen.go" in reply["note"]
