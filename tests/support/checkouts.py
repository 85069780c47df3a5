"""Repositories in the states that git allows, around a function and its caller."""

import hashlib

from tests.support.repo import Repo

LIBRARY = "def greet(name):\n    return name\n"
BROKEN = "def greet(name, title):\n    return name\n"
TOO_LARGE = "# padding\n" * 200_001


def caller(module):
    return f"from {module} import greet\n\ngreet('a')\n"


def check(repo, **arguments):
    return repo.call("check_change", **arguments)


def verdict(repo, **arguments):
    return check(repo, **arguments)["verdict"]


def is_unchanged(repo, **arguments):
    return check(repo, **arguments)["reason"] == "Nothing has changed."


def broken_files(repo, **arguments):
    return {problem["file_path"] for problem in check(repo, **arguments)["new_problems"]}


def pin(repo):
    return repo.call("pin_baseline", name="turn")["baseline"]


def beside(repo, name):
    return Repo(repo.root.parent / name, repo.client)


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *options, repo.root.as_uri(), repo.root.parent / "clone")
    return beside(repo, "clone")


def add_submodule(repo, path, library):
    repo.git("submodule", "add", "-q", library.root, path)
    repo.git("submodule", "update", "-q", "--init", "--recursive")
    repo.commit()
    return Repo(repo.root / path, repo.client)


def lfs_pointer(data):
    digest = hashlib.sha256(data).hexdigest()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(data)}\n"


def check_out_again(repo):
    """So that the files on disk follow the attributes and settings."""
    repo.git("rm", "-rq", "--cached", ".")
    repo.git("reset", "-q", "--hard")
    return repo
