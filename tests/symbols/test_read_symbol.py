"""`read_symbol` gives exact source, from the repository and from installed packages."""

import io
import tarfile
import textwrap

import pytest

from backstay import BackstayError
from backstay.common.manifest import Manifest
from backstay.sync.packages import package_of
from backstay.sync.snapshot import Snapshot

SITE = ".venv/lib/python3.11/site-packages"
# A file, a name, and the lines that the name stands for.
CASES = [
    ("a.py", "import x\n\n", "# Why.\n@route(\n    '/a')\ndef f():\n    return 1\n", "\nX = 1\n", "f"),
    (
        "a.py",
        "",
        "@overload\ndef f(a: int) -> int: ...\n@overload\ndef f(a: str) -> str: ...\ndef f(a): ...\n",
        "",
        "f",
    ),
    ("a.py", "#!/usr/bin/env python\n", "LIMITS = {\n    'a': 1,\n}\n", "B = 2\n", "LIMITS"),
    ("a.py", "class A:\n", "    # First.\n    async def m(self):\n        pass\n", "    def n(self): ...\n", "A.m"),
    ("a.ts", "", "/**\n * Doc.\n */\nexport function f(a: string): string;\nexport function f(a: any) {\n}\n", "", "f"),
    ("a.ts", "let x = 1\n", "@Component({\n})\nexport class A {\n  m() {}\n}\n", "", "A"),
    ("a.ts", "class A {\n", "  @Input()\n  m(): void {}\n", "}\n", "m"),
    ("a.js", "", "export const g = () => {\n  return 1\n};\n", "g()\n", "g"),
    ("a.go", "package a\n\n", "// T is.\ntype T struct {\n\ta int\n}\n", "", "T"),
    ("a.go", "package a\n\nconst (\n\tA = 1\n", "\tB = 2\n", ")\n", "B"),
    ("a.rs", "//! Crate.\n", "/// Doc.\n#[derive(\n    Debug,\n)]\npub struct S {\n    a: u8,\n}\n", "", "S"),
    ("A.java", "class A {\n", "  /** Doc. */\n  @Override\n  public void m() {\n  }\n", "}\n", "m"),
    ("a.cpp", "#include <a>\n", "// Doc.\ntemplate <class T>\nstatic T\nf(T a) {\n  return a;\n}\n", "", "f"),
    ("a.c", "", "struct s {\n  int a;\n};\n", "int b;\n", "s"),
]


def sources(reply):
    return [result["source"] for result in reply["results"]]


@pytest.mark.parametrize(("path", "before", "own", "after", "name"), CASES)
def test_a_definition_comes_with_its_comment_decorators_and_overloads(repo, path, before, own, after, name):
    [result] = repo.write({path: (before + own + after).encode()}).call("read_symbol", symbol=name)["results"]
    first = before.count("\n") + 1
    assert (result["file_path"], result["source"]) == (path, own.rstrip("\n"))
    assert (result["start_line"], result["end_line"]) == (first, first + own.count("\n") - 1)
    assert repo.call("locate_symbol", symbol=name)["obstacle"] == ""


def test_every_definition_of_a_name_is_given(repo):
    getter, setter = "    @property\n    def v(self): ...", "    @v.setter\n    def v(self, x): ..."
    repo.write(
        {
            "a.py": f"class A:\n{getter}\n    def other(self): ...\n{setter}\n",
            "B.java": "class B {\n  void put(int a) {}\n  void put() {}\n}\n",
        }
    )
    reply = repo.call("read_symbol", symbols=["A.v", "B.put", "otherr"])
    assert sources(reply) == [getter, setter, "  void put(int a) {}", "  void put() {}"]
    assert "Did you mean A.other?" in reply["note"]


def test_unknown_ambiguous_and_missing_names(repo):
    repo.write({"a.py": "def load(): ...\n", "b.py": "def load(): ...\n"})
    reply = repo.call("read_symbol", symbol="load")
    assert (reply["results"], [row["file_path"] for row in reply["candidates"]]) == ([], ["a.py", "b.py"])
    error = repo.error("read_symbol", symbol="lod")
    assert (error.code, "Did you mean load?" in error.message) == ("not_found", True)
    assert repo.error("read_symbol").code == repo.error("read_symbol", symbols=["a"] * 31).code == "invalid_argument"


def test_a_long_class_is_outlined_unless_all_is_asked_for(repo):
    text = 'class Big(Base):\n    """Doc."""\n\n' + "".join(
        f"    def m{n}(self, a):\n        return {n}\n" for n in range(80)
    )
    [result] = repo.write({"a.py": text}).call("read_symbol", symbol="Big")["results"]
    assert result["is_outline"]
    assert result["source"].startswith('class Big(Base):\n    """Doc."""\n    def m0(self, a)  … 4-5\n')
    assert sources(repo.call("read_symbol", symbol="Big", full=True)) == [text.rstrip()]


def test_a_file_reads_the_same_however_it_was_saved(repo):
    text = "x = 1\ndef f():\n    return 'café crème'\n"
    for data in (text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16"), text.encode("cp1252")):
        assert sources(repo.write({"a.py": data}).call("read_symbol", symbol="f")) == [text[6:-1]]


@pytest.fixture
def with_packages(repo):
    client = """
        class Base:
            def close(self): ...

        class Client(Base):
            def get(self, url, *, retries=3):
                '''Fetch with exponential backoff.'''
    """
    files = {
        ".gitignore": ".venv\nnode_modules\n",
        ".venv/pyvenv.cfg": "version = 3.11.2\n",
        f"{SITE}/fetchy/__init__.py": "from ._client import Client\n",
        f"{SITE}/fetchy/_client.py": textwrap.dedent(client),
        f"{SITE}/unused.py": "def spare(a, b): ...\n",
        "node_modules/@kit/dates/package.json": '{"types": "index.d.ts"}',
        "node_modules/@kit/dates/index.d.ts": "export declare function addDays(d: Date, n: number): Date;\n",
        "app.py": "import os\nimport fetchy as fy\nfrom fetchy import Client\n",
        "web.ts": 'import { addDays } from "@kit/dates"\n',
    }
    return repo.commit(files)


def test_installed_packages_are_read_by_the_names_that_code_uses(with_packages):
    expected = {
        "fetchy.Client.get": ("fetchy", "fetchy/_client.py", "retries=3"),
        "Client.get": ("fetchy", "fetchy/_client.py", "retries=3"),
        "fy.Client.close": ("fetchy", "fetchy/_client.py", "def close"),
        "unused.spare": ("unused", "unused.py", "spare(a, b)"),
        "addDays": ("@kit/dates", "dates/index.d.ts", "n: number"),
    }
    for name, (package, path, text) in expected.items():
        [result] = with_packages.call("read_symbol", symbol=name)["results"]
        assert (result["dependency"], result["file_path"], text in result["source"]) == (package, path, True), name
    assert "the package fetchy" in with_packages.error("read_symbol", symbol="fetchy.Client.got").message
    assert "standard library" in with_packages.error("read_symbol", symbol="os.getcwd").message


def test_a_package_is_read_and_searched_as_it_is_installed_now(with_packages):
    assert with_packages.search("exponential backoff", dependency="fetchy")[0] == "fetchy/_client.py"
    with_packages.write({f"{SITE}/fetchy/_client.py": "class Client:\n    def get(self, url): ...\n"})
    assert sources(with_packages.call("read_symbol", symbol="get", dependency="fetchy")) == [
        "    def get(self, url): ..."
    ]
    assert with_packages.error("semble_search", query="a", dependency="../absent").code == "not_found"


def test_go_modules_crates_and_headers_are_packages_too():
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as crate:
        for name in ("serde-json-1.0.2/src/lib.rs", "serde-json-1.0.2/../up.rs"):
            crate.addfile(tarfile.TarInfo(name), io.BytesIO())
    files = {
        "go/mod/github.com/!burnt!sushi/toml/v2@v2.1.0/decode.go": b"a",
        "cargo/ab12/serde-json-1.0.2.crate": archive.getvalue(),
        "c/outside/usr/include/fmt/core.h": b"b",
    }
    installed = Snapshot(Manifest(), lambda hashes: {}).with_files(files)
    assert list(package_of("github.com/BurntSushi/toml/v2.Decode", installed)[1].manifest) == ["toml/decode.go"]
    assert list(package_of("toml.Decode", installed)[1].manifest) == ["toml/decode.go"]
    assert list(package_of("serde_json::to_string", installed)[1].manifest) == ["serde-json/src/lib.rs"]
    assert list(package_of("fmt::format", installed)[1].manifest) == ["fmt/core.h"]
    assert package_of("serde", installed) is None


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-12], lambda data: data[:-8] + bytes(8)])
def test_a_damaged_crate_is_said_to_be_so(damage):
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as crate:
        crate.addfile(tarfile.TarInfo("serde-1.0.2/src/lib.rs"), io.BytesIO())
    files = {"cargo/ab12/serde-1.0.2.crate": damage(archive.getvalue())}
    with pytest.raises(BackstayError, match=r"serde-1\.0\.2\.crate is damaged.*cargo fetch") as raised:
        package_of("serde::Serialize", Snapshot(Manifest(), lambda hashes: {}).with_files(files))
    assert raised.value.code == "failed_precondition"
