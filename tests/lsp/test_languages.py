"""A good and a broken file for each language whose real server is proven."""

import pytest

from tests.support.needs import program

pytestmark = pytest.mark.languages

GO = {"go.mod": "module example.com/demo\n\ngo 1.21\n"}
# The server's program, the file, other files, good text, broken text, and the broken line.
CASES = {
    "typescript": (
        "tsc",
        "a.ts",
        {"tsconfig.json": "{}"},
        "export const a: number = 1;\n",
        '\nexport const a: number = "s";\n',
        2,
    ),
    "tsx": ("tsc", "a.tsx", {}, "export const a = (n: number) => n;\n", "export const a = (n: number) => m;\n", 1),
    "javascript": ("tsc", "a.js", {}, "export const a = 1;\n", "export const a = 1;\nconst = ;\n", 2),
    "go": ("gopls", "a.go", GO, "package demo\n\nvar A int = 1\n", 'package demo\n\nvar A int = "s"\n', 3),
    "c": ("clangd", "a.c", {}, "#include <stdio.h>\nint f(void) { return 1; }\n", "int f(void) {\n  return b;\n}\n", 2),
    "cpp": ("clangd", "a.cpp", {}, "struct A { int b; };\n", "struct A {};\nint f(A a) { return a.b; }\n", 2),
    "bash": ("bash-language-server", "a.sh", {}, "#!/bin/bash\necho hi\n", "#!/bin/bash\nif true; then echo\n", 2),
    "yaml": ("yaml-language-server", "a.yaml", {}, "a:\n  - 1\n", "a: 1\na: 2\n", 2),
    "json": ("vscode-json-language-server", "a.json", {}, '{"a": 1}\n', '{"a": 1,\n"b": }\n', 2),
    "jsonc": ("vscode-json-language-server", "tsconfig.json", {}, '// fine\n{"a": 1}\n', '// fine\n{"a" 1}\n', 2),
    "css": ("vscode-css-language-server", "a.css", {}, "a { color: red; }\n", "a { color: red; }\nb { color: ; }\n", 2),
    "html": (
        "vscode-html-language-server",
        "a.html",
        {},
        "<p>hi</p>\n",
        "<p>hi</p>\n<style>a { color: ; }</style>\n",
        2,
    ),
    "dockerfile": ("docker-langserver", "Dockerfile", {}, "FROM scratch\n", "FROM scratch\nCOPPY a b\n", 2),
    "toml": ("tombi", "a.toml", {}, "a = 1\n", "a = 1\nb = = 2\n", 2),
    "lua": ("lua-language-server", "a.lua", {}, "local a = 1\nreturn a\n", "local a = 1\nlocal = = a\n", 2),
    "php": ("intelephense", "a.php", {}, "<?php\necho 1;\n", "<?php\necho (1;\n", 2),
}


@pytest.mark.parametrize("language", CASES)
def test_good_then_broken_then_good(language, repo):
    server, path, others, good, broken, line = CASES[language]
    program(server)
    repo.commit(others | {path: good})
    for text, verdict in ((good, "passed"), (broken, "failed"), (good, "passed"), (good + "\n", "passed")):
        reply = repo.write({path: text.encode()}).verify(path)
        assert reply["verdict"] == verdict, reply
        assert verdict == "passed" or line in [error["line"] for error in reply["errors"]]


@pytest.mark.parametrize(
    ("server", "files", "change"),
    [
        (
            "tsc",
            {"a.ts": 'import { b } from "./b";\nexport const a = b;\n', "b.ts": "export const b = 1;\n"},
            "export const c = 1;\n",
        ),
        (
            "gopls",
            {"a.go": "package demo\n\nvar A = B\n", "b.go": "package demo\n\nvar B = 1\n"} | GO,
            "package demo\n",
        ),
        ("clangd", {"a.c": '#include "b.h"\nint f(void) { return b; }\n', "b.h": "int b;\n"}, "int c;\n"),
    ],
)
def test_a_change_in_an_imported_file_is_seen(server, files, change, repo):
    program(server)
    user, used, *_ = files
    assert repo.commit(files).verify(user)["verdict"] == "passed"
    assert repo.write({used: change}).verify(user)["verdict"] == "failed"
    assert repo.write({used: files[used]}).verify(user)["verdict"] == "passed"


@pytest.mark.parametrize(
    ("server", "path", "text", "module"),
    [
        ("tsc", "a.ts", 'import { z } from "zod";\nexport const a = z.nope();\n', "zod"),
        ("gopls", "a.go", 'package demo\n\nimport "example.org/far/away"\n\nvar A = away.B\n', "example.org/far/away"),
        ("clangd", "a.c", "#include <far/away.h>\naway_t a;\n", "far/away.h"),
    ],
)
def test_code_that_uses_an_unseen_package_is_inconclusive(server, path, text, module, repo):
    program(server)
    reply = repo.commit(GO).write({path: text}).verify(path)
    assert (reply["verdict"], reply["unresolved_imports"]) == ("inconclusive", [module])


def test_errors_that_a_missing_header_causes_do_not_fail_a_change(repo):
    program("clangd")
    repo.commit({"a.c": "#include <far/away.h>\nint a;\n"}).write({"a.c": "#include <far/away.h>\naway_t a;\n"})
    reply = repo.call("check_change")
    assert (reply["verdict"], reply["unresolved_imports"]) == ("inconclusive", ["far/away.h"])


@pytest.mark.parametrize(
    ("server", "path", "text", "verdict"),
    [
        ("yaml-language-server", "settings.yaml", "a: [1\nb: 2\n", "failed"),
        ("yaml-language-server", "tests/files/broken.yaml", "a: [1\nb: 2\n", "passed"),
        ("yaml-language-server", "chart/templates/a.yaml", "{{- if .Values.a }}\na: 1\n{{- end }}\n", "passed"),
        ("vscode-css-language-server", "a.css", "$wide: 1px;\na { width: $wide; }\n", "passed"),
    ],
)
def test_a_file_that_no_checker_reads_fails_only_if_nothing_could_read_it(server, path, text, verdict, repo):
    program(server)
    reply = repo.commit({"README": ""}).write({path: text}).call("check_change")
    assert (reply["verdict"], bool(reply["new_problems"] or reply["advisories"])) == (verdict, True)


def test_a_go_file_that_build_tags_leave_out_does_not_pass(repo):
    program("gopls")
    repo.commit(GO | {"b.go": "package demo\n"}).write(
        {"a.go": '//go:build never\n\npackage demo\n\nvar A int = "s"\n'}
    )
    assert repo.verify("a.go")["verdict"] != "passed"


def test_typescript_sees_the_types_of_installed_packages(repo):
    program("tsc")
    store = "node_modules/.pnpm/pad@1/node_modules/pad"
    package = {
        f"{store}/package.json": '{"types": "index.d.ts"}',
        f"{store}/index.d.ts": "export function pad(n: number): string;",
    }
    repo.commit({".gitignore": "node_modules\n", "tsconfig.json": "{}"}).write(package)
    (repo.root / "node_modules/pad").symlink_to(repo.root / store)
    assert repo.write({"a.ts": 'import { pad } from "pad";\npad(1);\n'}).verify("a.ts")["verdict"] == "passed"
    assert repo.write({"a.ts": 'import { pad } from "pad";\npad("s");\n'}).verify("a.ts")["verdict"] == "failed"
    assert repo.call("lsp_definition", symbol="pad", filepath="a.ts")["results"][0]["origin"] == "dependency"
    repo.write({"0.ts": 'import { pad, lost } from "absent";\n'})
    assert repo.call("lsp_definition", symbol="pad")["results"][0]["origin"] == "dependency"
    assert "only its import" in repo.call("lsp_definition", symbol="lost")["note"]


def test_references_and_rename_cross_packages_that_have_no_project_references(repo):
    program("tsc")
    user = 'import { greet } from "../core/index";\nexport const text = greet();\n'
    repo.commit({f"packages/{name}/tsconfig.json": "{}" for name in ("core", "web", "cli", "other")})
    repo.commit(
        {"packages/core/index.ts": "export function greet() {}\n", "packages/other/a.ts": "export const greet = 1;\n"}
    )
    repo.commit({"packages/web/a.ts": user, "packages/cli/a.ts": user})
    expected = ["packages/cli/a.ts", "packages/core/index.ts", "packages/web/a.ts"]
    reply = repo.call("lsp_references", symbol="greet", filepath="packages/core/index.ts")
    assert (sorted({result["file_path"] for result in reply["results"]}), reply["complete"]) == (expected, True)
    repo.apply(repo.call("lsp_rename", symbol="greet", filepath="packages/core/index.ts", new_name="hail")["patch"])
    assert repo.git("grep", "-l", "hail").split() == expected
    assert repo.verify("packages/web/a.ts")["verdict"] == "passed"


def test_go_methods_are_found_by_name(repo):
    program("gopls")
    repo.commit(GO | {"a.go": "package demo\n\ntype T struct{}\n\nfunc (t *T) Run() {}\n\nfunc F(t *T) { t.Run() }\n"})
    assert [result["line"] for result in repo.call("lsp_references", symbol="T.Run")["results"]] == [5, 7]


GO_IMPORT = 'package demo\n\nimport _ "example.invalid/absent"\n'
UNLOADABLE = {
    "go.mod": "module demo\n\ngo 1.15\n\nrequire example.invalid/absent v1.0.0\n",
    "go.sum": f"example.invalid/absent v1.0.0/go.mod h1:{'A' * 43}=\n",
}


def test_missing_go_modules_are_named_as_the_cause_once(repo):
    program("gopls")
    reply = repo.commit(UNLOADABLE).write({"a.go": GO_IMPORT, "b.go": GO_IMPORT}).call("check_change")
    first, second = (row["reason"] for row in reply["unchecked"])
    assert (reply["verdict"], "go mod download" in first, second) == ("inconclusive", True, "As for a.go.")
    for _ in range(3):  # It reports its failure to load a little after the first answer.
        assert "go mod download" in repo.verify("b.go")["reason"]


def test_a_project_that_does_not_load_leaves_references_incomplete(repo):
    program("gopls")
    files = {f"example/{name}": text for name, text in UNLOADABLE.items()}
    files |= {"example/a.go": GO_IMPORT + "\nfunc F() { Run() }\n", "a.go": "package demo\n\nfunc Run() { Run() }\n"}
    reply = repo.commit(GO | files).call("lsp_references", symbol="Run")
    assert (reply["total"], reply["complete"], "example/a.go" in reply["note"]) == (2, False, True)


def test_a_callback_is_not_taken_for_the_function_that_it_is_given_to(repo):
    program("tsc")
    user = 'import { watch } from "./watch";\nexport const run = () => {\n  const a = 1;\n  watch(() => a);\n};\n'
    repo.commit({"watch.ts": "export function watch(f: () => number) {}\n", "a.ts": user, "tsconfig.json": "{}"})
    [found] = repo.call("lsp_definition", symbol="watch", filepath="a.ts")["results"]
    assert found["file_path"] == "watch.ts"
    assert [symbol["name"] for symbol in repo.call("lsp_symbols", filepath="a.ts")["results"]] == ["run"]


def test_a_missing_npm_server_is_installed_on_first_use(new_stack, tmp_path):
    stack = new_stack(BACKSTAY_LSP_AUTO_INSTALL=1, PATH="/usr/bin:/bin")
    (tmp_path / "Dockerfile").write_text("FROM scratch\nCOPPY a b\n")
    assert stack.client(tmp_path).call("lsp_verify", {"filepath": "Dockerfile"})["verdict"] == "failed"
    assert [path.name for path in (stack.home / "servers").iterdir()] == ["dockerfile-language-server-nodejs@0.15.0"]
