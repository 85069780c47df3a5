"""Go modules reach a stack that has no network and does not know the user's module cache."""

import shutil

import pytest

from backstay.sync.ecosystems import go
from tests.support.go_modules import Proxy
from tests.support.needs import program
from tests.support.repo import Repo

pytestmark = pytest.mark.languages

SCALES = "example.test/Acme/scales"
WEIGH = "func Weigh(n int) int { return n }\n"
USE = f'package shop\n\nimport "{SCALES}"\n\nvar N = scales.Weigh(1)\n'
TABLES = 'package units\n\nimport "embed"\n\n//go:embed tables *.bin\nvar Tables embed.FS\n'
SOURCE = f'package scales\n\nimport (\n\t// Tables (all of them).\n\t_ "example.test/units"\n)\n\n{WEIGH}'


@pytest.fixture
def proxy(repo, tmp_path, monkeypatch):
    """The stack is running by now, so only the client gets this cache."""
    program("go")
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "modules"))
    proxy = Proxy(tmp_path / "proxy")
    proxy.publish("example.test/units", {"a.go": TABLES, "tables/a.txt": "1", "a.bin": b"\0"})
    files = {"a.go": SOURCE, "spring/a.go": f"package spring\n\n{WEIGH}", "a_test.go": "package scales\n"}
    proxy.publish(SCALES, files, more="go 1.21\n\nrequire example.test/units v1.0.0\n")
    return proxy


def project(repo, proxy, more="", release="1.21"):
    repo.write({"go.mod": f"module example.test/shop\n\ngo {release}\n\n{more}\n", "a.go": USE})
    proxy.go(repo.root, "mod", "tidy")
    return repo.commit()


def assert_is_judged_with_its_modules(repo):
    reply = repo.write({"a.go": USE.replace("(1)", "(2)")}).client.call("check_change", {}, timeout=240)
    assert (reply["verdict"], reply["notes"]) == ("passed", []), reply
    reply = repo.write({"a.go": USE.replace("(1)", "()")}).call("check_change")
    assert (reply["verdict"], "not enough arguments" in reply["reason"]) == ("failed", True), reply
    assert go.faults(repo.root) == []


@pytest.mark.parametrize("release", ["1.16", "1.21"])
def test_required_modules_are_sent(repo, proxy, release):
    assert_is_judged_with_its_modules(project(repo, proxy, release=release))


def test_a_package_is_sent_once_it_is_imported(repo, proxy, stack):
    assert project(repo, proxy).append("a.go", "// Remark.\n").call("check_change")["verdict"] == "passed"
    (mirror,) = (
        file.parents[1]
        for file in stack.home.rglob("tree/a.go")
        if "Remark" in file.read_text() and "scales" in file.read_text()
    )
    assert [file.name for file in mirror.glob("go/mod/*/*/scales@*/**/*.go")] == ["a.go"]
    for name, verdict in [("spring", "passed"), ("sprung", "failed")]:
        reply = repo.write({"b.go": f'package shop\n\nimport _ "{SCALES}/{name}"\n'}).call("check_change")
        assert reply["verdict"] == verdict, reply


def test_a_module_that_replaces_another_is_sent(repo, proxy):
    proxy.publish("example.test/fork", {"a.go": f"package scales\n\n{WEIGH}", "go.mod": f"module {SCALES}\n"})
    assert_is_judged_with_its_modules(project(repo, proxy, f"replace {SCALES} => example.test/fork v1.0.0"))


def test_a_module_beside_the_checkout_is_sent_and_one_further_off_is_named(repo, proxy, tmp_path):
    files = {"go.mod": f"module {SCALES}\n\ngo 1.21\n\nrequire example.test/units v1.0.0\n", "a.go": SOURCE}
    Repo(tmp_path / "other", repo.client).write(files)
    assert_is_judged_with_its_modules(project(repo, proxy, f"replace {SCALES} => ../other"))
    repo.write({"a.go": USE, "go.mod": repo.read("go.mod").replace("../", f"../../{tmp_path.name}/")})
    reply = repo.call("check_change")
    assert (reply["verdict"], "beside it" in reply["reason"]) == ("inconclusive", True), reply


def test_the_modules_of_a_workspace_are_sent(repo, proxy):
    project(repo, proxy).write({"tool/go.mod": "module example.test/tool\n\ngo 1.21\n", "tool/a.go": USE})
    repo.commit({"go.work": "go 1.21\n\nuse (\n\t.\n\t./tool\n)\n"})
    reply = repo.write({"tool/a.go": USE.replace("(1)", "()")}).call("check_change")
    assert (reply["verdict"], "not enough arguments" in reply["reason"]) == ("failed", True), reply


def test_a_module_that_is_not_downloaded_is_named_with_the_cure(repo, proxy, tmp_path):
    project(repo, proxy).append("a.go", "// Note.\n")
    shutil.rmtree(tmp_path / "modules")
    reply = repo.call("check_change")
    assert (reply["verdict"], "`go mod download` in the project" in reply["reason"]) == ("inconclusive", True)
    assert go.faults(repo.root) == [
        f"These Go modules are not downloaded: {SCALES}. Run `go mod download` in the root of the repository."
    ]
    proxy.go(repo.root, "mod", "download")
    assert repo.call("check_change")["verdict"] == "passed"


def test_a_module_that_does_not_fit_is_no_fault_of_the_change(repo, proxy, stack, monkeypatch):
    project(repo, proxy).append("a.go", "// Note.\n")
    monkeypatch.setenv("BACKSTAY_MAX_DEPENDENCY_BYTES", "250")
    with stack.client(repo.root) as client:
        reply = client.call("check_change", {})
    assert (reply["verdict"], "BACKSTAY_MAX_DEPENDENCY_BYTES" in reply["reason"]) == ("inconclusive", True), reply


def test_gopls_sees_the_modules(repo, proxy):
    program("gopls")
    (found,) = project(repo, proxy).call("lsp_definition", filepath="a.go", line=4, character=16)["results"]
    assert (found["origin"], found["text"]) == ("dependency", WEIGH.strip())
    assert repo.verify("a.go", content=USE.replace("(1)", "(2)"))["verdict"] == "passed"
    assert repo.verify("a.go", content=USE.replace("(1)", "()"))["verdict"] == "failed"
