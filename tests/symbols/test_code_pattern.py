"""`code_pattern` finds code by its structure, and rewrites it in a patch."""

import pytest

FILES = {
    "lib.py": "def old(a, b): ...\ndef new(b, a): ...\n",
    ".tools/run.py": "from lib import new, old\n\n# old(1, 2)\nprint('😀', old(1,\n    2))\n",
    "crlf.py": b"from lib import new, old\r\nold(3, 4)\r\n",
    "web/a.tsx": "const a = <b>{old(5, 6)}</b>\n",
    "sgconfig.yml": "not: [valid\n",
}


@pytest.fixture
def project(repo):
    return repo.commit(FILES)


def places(reply):
    return [(match["file_path"], match["line"]) for match in reply["results"]]


def test_only_code_matches(project):
    reply = project.call("code_pattern", pattern="old($A, $B)", language="Python")
    assert places(reply) == [(".tools/run.py", 4), ("crlf.py", 2)]
    assert reply["results"][0]["text"] == "old(1,\n    2)"
    assert not reply.keys() & {"patch", "verdict", "new_problems"}
    assert places(project.call("code_pattern", pattern="old($$$)", language="typescript")) == [("web/a.tsx", 1)]
    assert places(project.call("code_pattern", pattern="old($$$A)", filter_paths=["web"])) == [("web/a.tsx", 1)]
    assert project.call("code_pattern", pattern="absent($A)", language="python")["results"] == []


def test_a_rewrite_is_a_patch_with_its_verdict(project):
    broken = project.call("code_pattern", pattern="old($A, $B)", language="python", rewrite="new($B)")
    assert (broken["verdict"], len(broken["new_problems"])) == ("failed", 2)
    reply = project.call("code_pattern", pattern="old($A, $B)", language="python", rewrite="new($B, $A)", limit=1)
    assert (reply["verdict"], reply["total"], project.git("status", "--short")) == ("passed", 2, "")
    project.apply(reply["patch"])
    assert project.read(".tools/run.py").endswith("print('😀', new(2, 1))\n")
    assert project.read("crlf.py") == "from lib import new, old\r\nnew(4, 3)\r\n"


def test_a_match_inside_another_waits_for_the_next_call(repo):
    reply = repo.commit({"a.py": "abs(abs(1))\n"}).call("code_pattern", pattern="abs($A)", rewrite="int($A)")
    assert ("+int(abs(1))" in reply["patch"], "inside others" in reply["note"]) == (True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"pattern": "old(((", "language": "python"}, "pattern"),
        ({"pattern": "a = 1\nb = 2", "language": "python"}, "one expression"),
        ({"pattern": "old($A)", "language": "--update-all"}, "not supported"),
        ({"pattern": "old($A)", "rewrite": "new($B)"}, "$B"),
        ({"pattern": "a" * 10_001}, "10,000"),
    ],
)
def test_bad_arguments_name_their_cause(project, arguments, cause):
    error = project.error("code_pattern", **arguments)
    assert (error.code, cause in error.message) == ("invalid_argument", True), error.message


def test_a_loose_pattern_stops_at_the_limit(repo):
    repo.commit({"a.py": "".join(f"f({n})\n" for n in range(5100))})
    assert "stopped at 5,000" in repo.call("code_pattern", pattern="f($A)")["note"]
    assert repo.error("code_pattern", pattern="f($A)", rewrite="g($A)").code == "too_large"


def test_a_rename_lists_the_mentions_that_it_leaves(repo):
    code = 'def fetch():\n    """Unlike fetch, slow."""\n\nfetch()  # fetch twice\n'
    code += "class Other:\n    def fetch(self): ...\n"
    repo.commit({"a.py": code, "docs/api.rst": "See :func:`fetch`, not prefetch.\n"})
    reply = repo.call("lsp_rename", filepath="a.py", line=0, character=5, new_name="load")
    assert [(row["file_path"], row["line"]) for row in reply["mentions"]] == [
        ("a.py", 2),
        ("a.py", 4),
        ("docs/api.rst", 1),
    ]
