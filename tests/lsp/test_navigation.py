"""Definitions, references, symbols, hovers, completions and patches."""

import pytest

from tests.support.repo import Repo

FILES = {
    "parsing.py": '''
        class Parser:
            def parse(self, text: str) -> int:
                """Count the characters."""
                size = len(text)
                return size


        class Other:
            def parse(self) -> None: ...
    ''',
    "main.py": """
        from parsing import Parser

        label = "😀😀"; parser = Parser(); result = parser.parse(label)
    """,
}


@pytest.fixture
def project(repo):
    return repo.commit(FILES)


def places(reply):
    return [(result["file_path"], result["line"]) for result in reply["results"]]


def test_a_name_works_wherever_a_position_does(project):
    at = {"filepath": "main.py", "line": 2, "character": 51}
    for where in (
        at,
        {"symbol": "Parser.parse"},
        {"symbol": "parse", "filepath": "main.py"},
        {"symbol": "parsing.Parser.parse"},
    ):
        assert places(project.call("lsp_definition", **where)) == [("parsing.py", 2)]
        assert places(project.call("lsp_references", **where)) == [("main.py", 3), ("parsing.py", 2)]
        assert "Count the characters" in project.call("lsp_hover", **where)["contents"]


def test_columns_after_emoji(project):
    [use, _] = project.call("lsp_references", symbol="Parser.parse")["results"]
    assert use["text"][use["column"] - 1 :] == "parse(label)"
    assert "Parser" in project.call("lsp_hover", filepath="main.py", line=2, character=16)["contents"]


def test_unclear_names_and_positions(project):
    assert places(project.call("lsp_definition", symbol="parse")) == [("parsing.py", 2), ("parsing.py", 9)]
    assert "Other.parse in parsing.py:9" in project.error("lsp_references", symbol="parse").message
    assert project.error("lsp_references", symbol="nowhere").code == "not_found"
    assert project.error("lsp_hover", filepath="main.py", line=99, character=0).code == "invalid_argument"
    assert project.error("lsp_hover").code == "invalid_argument"


def test_symbols(project):
    outline = project.call("lsp_symbols", filepath="parsing.py")["results"]
    expected = [("Parser", 1, 5), ("Parser.parse", 2, 5), ("Other", 8, 9), ("Other.parse", 9, 9)]
    assert [(symbol["name"], symbol["line"], symbol["end_line"]) for symbol in outline] == expected
    assert [symbol["name"] for symbol in project.call("lsp_symbols", query="othe")["results"]] == ["Other"]


def test_completions(project):
    for where in ({"line": 2, "character": 51}, {"symbol": "parse"}):
        labels = [item["label"] for item in project.call("lsp_completions", filepath="main.py", **where)["results"]]
        assert "parse" in labels


def test_references_are_whole_right_after_start_despite_a_narrow_include(project):
    project.commit(
        {"pyrightconfig.json": '{"include": ["parsing.py"]}', "more/use.py": "import parsing\nparsing.Parser()\n"}
    )
    assert {path for path, _ in places(project.call("lsp_references", symbol="Parser"))} == {*FILES, "more/use.py"}


def test_uses_on_values_of_unknown_type_are_owned_up_to(project):
    project.write({"loose.py": "def run(anything):\n    anything.parse('text')\n"})
    reply = project.call("lsp_references", symbol="Parser.parse")
    assert (reply["complete"], [(at["file_path"], at["line"]) for at in reply["possible"]]) == (
        False,
        [("loose.py", 2)],
    )
    assert "loose.py:2" in project.call("lsp_rename", symbol="Parser.parse", new_name="read")["note"]


def test_references_cross_the_projects_of_a_monorepo(repo):
    repo.commit({f"{name}/pyproject.toml": f'[project]\nname = "{name}"\nversion = "1"\n' for name in ("core", "web")})
    repo.commit({"core/src/core/__init__.py": "def greet(): ...\n", "web/app.py": "from core import greet\ngreet()\n"})
    assert places(repo.call("lsp_references", symbol="greet")) == [
        ("core/src/core/__init__.py", 1),
        ("web/app.py", 1),
        ("web/app.py", 2),
    ]


def test_definitions_are_found_in_the_callers_other_workspaces_only(stack, repo, tmp_path):
    library = Repo(tmp_path / "library", repo.client).commit({"remote.py": "def far_away(): ...\n"})
    library.call("lsp_warm_up")
    repo.commit({"a.py": "from remote import far_away\nfar_away()\n"})
    where = {"filepath": "a.py", "line": 1, "character": 0}
    [found] = repo.call("lsp_definition", **where)["results"]
    assert (found["origin"], found["file_path"]) == (str(library.root), "remote.py")
    stranger = stack.client(repo.root, stack.new_token("stranger")).call("lsp_definition", where)
    assert not any("origin" in result for result in stranger["results"])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("b.py", b"import a\na.old()\n"),
        ("b.py", b"\xef\xbb\xbfimport a; a.old()\r\n\r\na.old()"),
        ("b.py", b"# coding: latin-1\nimport a\nx = '\xe9\x0c'; a.old()\n"),
        ('odd "é" name.py', "import a\nx = '😀'; a.old()\n".encode()),
    ],
)
def test_a_rename_is_a_patch_that_changes_nothing_else(name, data, repo):
    reply = repo.commit({"a.py": "def old(): ...\n", name: data}).call("lsp_rename", symbol="old", new_name="new")
    assert repo.git("status", "--porcelain") == ""
    repo.apply(reply["patch"])
    assert ((repo.root / name).read_bytes(), repo.read("a.py")) == (data.replace(b"old", b"new"), "def new(): ...\n")


def test_renames_that_cannot_be_made(project):
    assert project.error("lsp_rename", symbol="Parser", new_name="class").code == "invalid_argument"
    assert project.error("lsp_rename", symbol="len", filepath="parsing.py", new_name="n").code == "failed_precondition"


def test_auto_fix_mends_and_never_silences(repo):
    repo.commit().write({"a.py": "import os\nimport sys\n\nprint(sys.argv)\nvalue: int = 'text'\n"})
    reply = repo.call("lsp_auto_fix", filepath="a.py")
    assert repo.call("lsp_auto_fix", filepath="a.py", diagnostic_index=0)["patch"] == ""
    repo.apply(reply["patch"])
    assert repo.read("a.py") == "import sys\n\nprint(sys.argv)\nvalue: int = 'text'\n"
    assert "1 of 2 problems are not fixed by this patch. First, line 5" in reply["note"]


def test_servers(project):
    project.verify("main.py")
    running = [
        row["server"] for row in project.call("lsp_servers")["running"] if row["repository"] == str(project.root)
    ]
    assert sorted(running) == ["ruff", "ty"]
    languages = {row["language"]: row for row in project.call("lsp_servers", action="list")["languages"]}
    assert len(languages) == 51
    assert (languages["python"]["server"], languages["python"]["installed"]) == ("ty", True)


def test_a_name_is_taken_as_its_users_and_the_graph_write_it(repo):
    repo.commit(
        {
            "web/__init__.py": "from ._client import Client\n",
            "web/_base.py": "class Base:\n    def build(self): ...\n\nclass Middle(Base): ...\n",
            "web/_client.py": "from ._base import Middle\n\nclass Client(Middle):\n    def send(self): ...\n",
            "main.py": "import json\nfrom web import Client\n\nclient = Client()\nclient.build(), client.send()\n"
            "json.dumps(1)\n",
        }
    )
    send, build = ("web/_client.py", 4), ("web/_base.py", 2)
    forms = {"web.Client.send": send, "web/_client.py:Client.send": send, "web/_client.py:4": send}
    for symbol, place in (forms | {"Client.build": build, "web.Client.build": build}).items():
        assert places(repo.call("lsp_definition", symbol=symbol)) == [place], symbol
        assert places(repo.call("codegraph_callers", symbol=symbol)) == [("main.py", 5)], symbol
    assert "def dumps" in repo.call("lsp_hover", symbol="json.dumps")["contents"]
    for tool in ("lsp_hover", "codegraph_callers"):
        assert "Did you mean Middle?" in repo.error(tool, symbol="Midle").message
    members = repo.call("lsp_completions", symbol="client", filepath="main.py")["results"]
    assert {member["label"] for member in members} == {"build", "send"}


def test_an_attribute_is_found_by_its_class_and_prose_casts_no_doubt(repo):
    source = '''
        class Reply:
            """Read it as
            reply.status, once it has come.
            """

            def __init__(self):
                self.status = 200

        Reply().status
    '''
    reply = repo.commit({"a.py": source}).call("lsp_references", symbol="Reply.status")
    assert (places(reply), reply["complete"]) == ([("a.py", 7), ("a.py", 9)], True)
