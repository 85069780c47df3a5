"""What travels, what never does, and what the stack refuses."""

import base64
import os
import zlib

import pytest

from backstay import Client
from backstay.common.manifest import Manifest
from backstay.common.snapshots import content_hash
from backstay.sync.ignoring import IgnoreRules
from tests.support.repo import Repo

CODE = "def marker(): ...\n"


def mirrored(stack, repo):
    """Every file of the stack's mirror, found through a file that only this repository has."""
    unique = content_hash(bytes(repo.root)) + ".txt"
    reply = repo.write({unique: "x"}).call("lsp_warm_up")
    [found] = stack.home.glob(f"cache/lsp/mirrors/*/*/tree/{unique}")
    return {p.relative_to(found.parent).as_posix() for p in found.parent.rglob("*") if p.is_file()} - {unique}, reply


@pytest.mark.parametrize("in_git", [True, False])
def test_what_never_leaves_the_machine(in_git, stack, repo, tmp_path):
    sent = {"a.py": CODE, ".env.example": "A=\n", ".gitignore": "*.log\n", ".backstayignore": "private/\n"}
    secrets = {".env": "A=1", "deploy/id_rsa": "k", "tls.pem": "k", "notes": "-----BEGIN RSA PRIVATE KEY-----\n"}
    repo.write(sent | secrets | {"private/a.py": CODE, "image.png": b"\x89PNG\0", "huge.py": "#" * 2_000_001})
    (tmp_path / "outside.py").write_text(CODE)
    for link, target in {
        "out.py": "../outside.py",
        "up": "..",
        "env.py": ".env",
        "log.py": "a.log",
        "in.py": "a.py",
    }.items():
        (repo.root / link).symlink_to(target)
    (repo.root / os.fsdecode(b"caf\xe9.py")).write_text(CODE)
    if in_git:
        repo.commit()
    files, reply = mirrored(stack, repo.write({"a.log": "x", "node_modules/a/index.js": "x"}))
    assert files == {*sent, "in.py"}
    assert reply["skipped"] == {"secret": 4, "binary": 1, "too_large": 1, "symlink": 3 + in_git, "unusable_name": 1}
    assert "leaves the repository" in repo.verify("out.py")["reason"]


def test_a_committed_secret_is_not_sent_with_the_baseline(stack, repo):
    secret = "TOKEN=only-in-history\n"
    repo.commit({".env": secret, "a.py": "x = y\n"}).write({".env": None}).append("a.py", "z = w\n").verify("a.py")
    digest = content_hash(secret.encode())
    delta = {"id": Manifest.of({"a": digest}).id, "changed": {"a": digest}}
    assert stack.http("/v1/sync", {"snapshots": [delta]})[1]["error"]["details"]["blobs"] == [digest]


def test_a_folder_that_became_a_link_is_not_followed(stack, repo, tmp_path):
    mirrored(stack, repo.commit({"lib/a.py": CODE}))
    (repo.root / "lib").rename(tmp_path / "outside")
    (repo.root / "lib").symlink_to(tmp_path / "outside")
    assert mirrored(stack, repo.append("lib/a.py", "private = 1\n"))[0] == set()


def test_a_folder_that_became_a_link_to_itself_is_passed_over(stack, repo):
    repo.commit({"lib/a.py": CODE, "b.py": CODE}).write({"lib/a.py": None})
    (repo.root / "lib").rmdir()
    (repo.root / "lib").symlink_to("lib")
    assert mirrored(stack, repo)[0] == {"b.py"}


def test_submodules_are_part_of_the_tree(repo, tmp_path):
    library = Repo(tmp_path / "library", repo.client).commit({"lib.py": CODE})
    repo.commit().git("submodule", "add", library.root, "vendor")
    assert repo.commit().search("marker") == ["vendor/lib.py"]
    assert repo.write({"a.py": "from vendor.lib import marker\nmarker(1)\n"}).verify("a.py")["errors"][0]["line"] == 2


def test_a_small_edit_costs_one_round_trip(repo, monkeypatch):
    repo.commit({"a.py": CODE}).verify("a.py")
    post, paths = repo.client.transport.post, []
    monkeypatch.setattr(repo.client.transport, "post", lambda path, *rest: paths.append(path) or post(path, *rest))
    assert repo.append("a.py", "x = y\n").verify("a.py")["verdict"] == "failed"
    assert paths == ["/v1/tools/lsp_verify"]


def test_a_home_folder_and_a_huge_tree_are_refused(stack, repo, monkeypatch):
    repo.write({f"{n}.py": CODE for n in range(6)})
    with monkeypatch.context() as patch:
        patch.setenv("HOME", str(repo.root))
        assert "home or system folder" in repo.error("semble_stats").message
    monkeypatch.setenv("BACKSTAY_MAX_FILES", "5")
    error = Repo(repo.root, Client(stack.url, stack.token)).error("semble_stats")
    assert (error.code, "BACKSTAY_MAX_FILES" in error.message) == ("too_large", True)


@pytest.mark.parametrize(
    "path", ["../a", "/etc/a", "a/../../b", "a//b", "./a", ".git/config", "a\0b", "", "x" * 256, "a/" * 100 + "b"]
)
def test_unsafe_paths_are_refused(path, stack):
    manifest = {path: content_hash(b"")}
    status, body = stack.http("/v1/sync", {"snapshots": [{"id": Manifest.of(manifest).id, "changed": manifest}]})
    assert (status, body["error"]["code"]) == (400, "invalid_argument")


def test_wrong_hashes_clashes_and_bombs_are_refused(stack):
    def blob(digest, data):
        return {"blobs": {digest: base64.b64encode(zlib.compress(data)).decode()}}

    empty, bomb = content_hash(b""), bytes(50_000_000)
    clash = {"a": empty, "a/b": empty}
    assert stack.http("/v1/sync", blob(empty, b"other"))[0] == 400
    assert stack.http("/v1/sync", blob(content_hash(bomb), bomb))[0] == 413
    assert stack.http("/v1/sync", {"snapshots": [{"id": empty, "changed": {"a": empty}}]})[0] == 400
    assert stack.http("/v1/sync", {"snapshots": [{"id": Manifest.of(clash).id, "changed": clash}]})[0] == 400


def test_ignore_rules_agree_with_git(repo):
    rules = "*.log\n!keep.log\n/top\nbuild/\ndocs/**/gen\n**/deep/*.py\n[ab].c\n\\#hash\nall/**\nq?.h\n[!x]y.m\n"
    names = [
        "a.log",
        "keep.log",
        "top",
        "build/a",
        "gen",
        "deep/a.py",
        "a.c",
        "c.c",
        "#hash",
        "all/a/b",
        "q1.h",
        "xy.m",
        "zy.m",
    ]
    paths = {folder + name for folder in ("", "docs/", "docs/in/") for name in names} | {"x/build"}
    repo.write(dict.fromkeys(paths, "x") | {".gitignore": rules}).git("init")
    ignored = set(repo.git("ls-files", "-oi", "--exclude-standard").split("\n"))
    assert set(filter(IgnoreRules(rules).ignores, paths)) == ignored


def test_a_folder_joins_its_repository_when_it_is_no_longer_ignored(repo, stack):
    repo.commit({".gitignore": "scratch\n", "a.py": ""}).write({"scratch/b.py": ""})
    inside = stack.client(repo.root / "scratch")
    assert inside.call("lsp_warm_up")["files"] == 1
    repo.write({".gitignore": ""})
    assert inside.call("lsp_warm_up")["snapshot"] == repo.call("lsp_warm_up")["snapshot"]
