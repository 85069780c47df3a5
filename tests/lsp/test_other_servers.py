"""The servers that are too many, or too slow, for every run. `.ci/install --thorough` gets those that npm lacks."""

import pytest

from backstay.common import languages
from tests.lsp import test_languages
from tests.support.needs import program
from tests.support.repo import Repo
from tests.support.stack import Stack

SQL = ({}, "SELECT a FROM b;\n", "SELECT a FROM b;\nSELECT FROM WHERE;\n", 2)
# As in test_languages.py. With no program, the stack installs the server.
CASES = {
    "astro": (
        "",
        "a.astro",
        {"package.json": "{}"},
        "---\nconst a = 1;\n---\n<p>{a}</p>\n",
        "---\nconst a = ;\n---\n<p>{a}</p>\n",
        2,
    ),
    "graphql": (
        "",
        "a.graphql",
        {
            ".graphqlrc.yml": "schema: schema.graphql\ndocuments: a.graphql\n",
            "schema.graphql": "type Query { a: Int }\n",
        },
        "query {\n  a\n}\n",
        "query {\n  b\n}\n",
        2,
    ),
    "kotlin": ("kotlin-language-server", "A.kt", {}, "fun f(): Int = 1\n", "\nfun f(): Int = b\n", 2),
    "markdown": ("marksman", "a.md", {".marksman.toml": ""}, "# A\n\n[[#A]]\n", "# A\n\n[[#nowhere]]\n", 3),
    "prisma": ("", "schema.prisma", {}, "model A {\n  id Int @id\n}\n", "model A {\n  id Nope @id\n}\n", 2),
    "proto": (
        "",
        "a.proto",
        {"buf.yaml": "version: v2\n"},
        'syntax = "proto3";\nmessage A {}\n',
        'syntax = "proto3";\nmessage A { B b = 1; }\n',
        2,
    ),
    "r": ("R", "a.R", {}, "a <- 1\n", "a <- 1\nb <- )\n", 2),
    "robot": (
        "robotcode",
        "a.robot",
        {},
        "*** Test Cases ***\nA\n    Log    a\n",
        "*** Test Cases ***\nA\n    No Such Keyword\n",
        3,
    ),
    "svelte": ("", "a.svelte", {"package.json": "{}"}, "<p>a</p>\n", "<p>a</p>\n</div>\n", 2),
    "vim": ("", "a.vim", {}, "let g:a = 1\n", "let g:a = 1\nendif\n", 2),
    "vue": (
        "",
        "a.vue",
        {"package.json": "{}"},
        "<template><p>a</p></template>\n",
        "<template>\n<p>a</div>\n</template>\n",
        2,
    ),
    "postgresql": ("", "a.pgsql", *SQL),
    "sql": ("", "a.sql", *SQL),
    "plsql": ("", "a.pls", *SQL),
    "tsql": ("", "a.tsql", *SQL),
    "mysql": ("", "a.mysql", *SQL),
    "sqlite": ("", "a.sqlite.sql", *SQL),
}
# These find no errors. The program, the file and its broken text.
ONLY_FOR_NAVIGATION = {
    "cmake": ("cmake-language-server", "CMakeLists.txt", "project(a NONE)\nif(\n"),
    "makefile": ("autotools-language-server", "Makefile", "a:\n\techo a\nifeq ((\n"),
}


@pytest.fixture(scope="module")
def installing(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("stack"), BACKSTAY_LSP_AUTO_INSTALL=1, BACKSTAY_LSP_MAX_SERVERS=2) as stack:
        yield stack


@pytest.fixture
def repo(installing, tmp_path):
    return Repo(tmp_path, installing.client(tmp_path))


def verify(repo, path):
    return repo.client.call("lsp_verify", {"filepath": path}, timeout=300)


@pytest.mark.languages
@pytest.mark.thorough
@pytest.mark.parametrize("language", CASES)
def test_good_then_broken_then_good(language, repo):
    server, path, others, good, broken, line = CASES[language]
    if server:
        program(server)
    repo.commit(others | {path: good})
    for text, verdict in ((good, "passed"), (broken, "failed"), (good + "\n", "passed")):
        reply = verify(repo.write({path: text.encode()}), path)
        assert reply["verdict"] == verdict, reply
        assert verdict == "passed" or line in [error["line"] for error in reply["errors"]]


@pytest.mark.languages
@pytest.mark.thorough
@pytest.mark.parametrize("language", ONLY_FOR_NAVIGATION)
def test_a_server_that_finds_no_errors_starts_and_passes_nothing(language, repo):
    server, path, broken = ONLY_FOR_NAVIGATION[language]
    program(server)
    reply = verify(repo.commit({"README": ""}).write({path: broken.encode()}), path)
    assert (reply["verdict"], "does not look for errors" in reply["reason"]) == ("inconclusive", True)
    assert "contents" in repo.call("lsp_hover", filepath=path, line=0, character=0)


@pytest.mark.languages
@pytest.mark.thorough
def test_taplo_can_stand_in_for_tombi(new_stack, tmp_path):
    program("taplo")
    stack = new_stack()
    (stack.home / "languages.toml").write_text('[languages.toml]\nservers = ["taplo"]\n')
    repo = Repo(tmp_path, stack.client(tmp_path)).commit({"a.toml": "a = 1\n"})
    assert repo.verify("a.toml")["verdict"] == "passed"
    assert repo.write({"a.toml": "a = = 1\n"}).verify("a.toml")["verdict"] == "failed"


@pytest.mark.languages
@pytest.mark.thorough
@pytest.mark.parametrize(
    ("server", "files", "change"),
    [
        (
            "kotlin-language-server",
            {"A.kt": "fun a(): Int = b()\n", "B.kt": "fun b(): Int = 1\n"},
            "fun c(): Int = 1\n",
        ),
        (
            "intelephense",
            {"a.php": "<?php\necho b();\n", "b.php": "<?php\nfunction b() { return 1; }\n", "composer.json": "{}"},
            "<?php\nfunction b($needed) { return $needed; }\n",
        ),
    ],
    ids=["kotlin", "php"],
)
def test_a_change_that_breaks_another_file_fails(server, files, change, repo):
    program(server)
    user, used, *_ = files
    repo.commit(files).append(used, "\n")
    assert repo.client.call("check_change", timeout=300)["verdict"] == "passed"
    assert [found["file_path"] for found in repo.call("lsp_definition", symbol="b", filepath=user)["results"]] == [used]
    reply = repo.write({used: change}).client.call("check_change", timeout=300)
    assert (reply["verdict"], {problem["file_path"] for problem in reply["new_problems"]}) == ("failed", {user}), reply


def test_a_language_is_called_tested_only_if_a_test_runs_its_server(stack):
    cases = {*CASES, *ONLY_FOR_NAVIGATION, *test_languages.CASES}
    listed = stack.client().call("lsp_servers", {"action": "list"})["languages"]
    statuses = {row["language"]: row["status"] for row in listed if row["status"] != "first class"}
    assert statuses == {name: "tested" if name in cases else "never run" for name in statuses}
    assert {row["language"] for row in listed} == {name for name, row in languages.rows().items() if "servers" in row}
