"""Which Python environment a project gets, and what is sent of it and of its generated modules."""

import base64
import hashlib
import json
import os

import pytest

from backstay import Client
from backstay.common.settings import SnapshotLimits
from backstay.sync.workspace import workspace_at
from tests.support.checkouts import BROKEN, LIBRARY, beside, broken_files, caller, check, verdict
from tests.support.repo import Repo

SITE = "lib/python3.11/site-packages"
PROJECT = '[project]\nname = "My_Shop"\nversion = "1"\n'


def install(repo, prefix, files):
    Repo(prefix, repo.client).write({f"{SITE}/{path}": text for path, text in files.items()})
    (prefix / "pyvenv.cfg").write_text("")
    return prefix


def sent(repo):
    workspace = workspace_at(repo.root, repo.client.home, repo.client.settings)
    snapshot = workspace.dependencies.scan(workspace.tree.scan().manifest, {})
    return {path: snapshot.read([digest])[digest] for path, digest in snapshot.manifest.items()}


def short(path):
    return base64.urlsafe_b64encode(hashlib.sha256(bytes(path)).digest()).decode()[:8]


# The project's files, the variables, and where the tool puts the environment.
TOOLS = {
    "poetry": ({}, {}, "{home}/.cache/pypoetry/virtualenvs/my-shop-{folder}-py3.11"),
    "poetry-path": ({"poetry.toml": '[virtualenvs]\npath = "~/all"\n'}, {}, "{home}/all/my-shop-{folder}-py3.11"),
    "hatch": ({}, {}, "{home}/.local/share/hatch/env/virtual/my-shop/{folder}/my-shop"),
    "hatch-path": ({"hatch.toml": '[envs.default]\npath = "../own"\n'}, {}, "{root}/../own"),
    "pipenv": ({"Pipfile": ""}, {}, "{home}/.local/share/virtualenvs/repo-{pipfile}"),
    "pdm": ({".pdm-python": "{home}/chosen/bin/python"}, {}, "{home}/chosen"),
    "uv": ({}, {"UV_PROJECT_ENVIRONMENT": "../shared"}, "{root}/../shared"),
    "conda-named": ({"environment.yml": "name: 'shop'\r\n"}, {}, "{home}/.conda/envs/shop"),
    "conda-active": ({}, {"CONDA_PREFIX": "{home}/active"}, "{home}/active"),
    "virtualenv": ({}, {"VIRTUAL_ENV": "{home}/active"}, "{home}/active"),
    "pyenv-virtualenv": ({".python-version": "shop\n"}, {}, "{home}/.pyenv/versions/shop"),
    "pyenv": ({".python-version": "3.11\n"}, {}, "{home}/.pyenv/versions/3.11.10"),
    "pyenv-shim": ({}, {"PATH": "{home}/.pyenv/shims:{path}"}, "{home}/.pyenv/versions/global"),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_each_tools_environment_is_found(repo, tool, monkeypatch):
    files, variables, prefix = TOOLS[tool]
    home = beside(repo, "home").write({".pyenv/version": "global", ".pyenv/shims/python3": ""}).root
    (home / ".pyenv/shims/python3").chmod(0o755)
    install(repo, home / ".pyenv/versions/3.11.9", {"shop.py": "older = 1\n"}).joinpath("pyvenv.cfg").unlink()
    places = {"home": home, "root": repo.root, "path": os.environ["PATH"]}
    places |= {"folder": short(repo.root), "pipfile": short(repo.root / "Pipfile")}
    for name in [name for name in os.environ if name.startswith(("VIRTUAL_ENV", "XDG_", "CONDA_", "PYENV_"))]:
        monkeypatch.delenv(name)
    for name, value in (variables | {"HOME": "{home}"}).items():
        monkeypatch.setenv(name, value.format(**places))
    repo.commit(
        {"pyproject.toml": PROJECT, "a.py": "import shop\n"} | {p: t.format(**places) for p, t in files.items()}
    )
    install(repo, repo.root / prefix.format(**places), {"shop.py": LIBRARY})
    assert sent(repo)[f"env/{SITE}/shop.py"] == LIBRARY.encode()


def test_pypackages_and_inherited_packages_are_found(repo):
    repo.commit({"a.py": "import shop\n", ".gitignore": "__pypackages__\n"})
    assert "env/lib/python3.12/site-packages/shop.py" in sent(repo.write({"__pypackages__/3.12/lib/shop.py": ""}))
    base = install(repo, repo.root.parent / "base", {"shop.py": LIBRARY})
    install(repo, repo.root / ".venv", {"other.py": ""})
    assert f"env/{SITE}/shop.py" not in sent(repo)
    repo.write({".venv/pyvenv.cfg": f"home = {base}/bin\ninclude-system-site-packages = true\n"})
    assert f"env/{SITE}/shop.py" in sent(repo)


@pytest.mark.parametrize(
    "marker", [{"pyproject.toml": PROJECT}, {"requirements.txt": ""}, {"pyproject.toml": PROJECT + "[tool.mypy]\n"}]
)
def test_each_project_has_its_own_version_of_a_package(repo, marker):
    repo.commit({f"{folder}/{name}": text for folder in ("one", "two") for name, text in marker.items()})
    for folder, text in (("one", LIBRARY), ("two", BROKEN)):
        install(repo, repo.root / folder / ".venv", {"shop/__init__.py": text, "shop/py.typed": ""})
    repo.write({"one/a.py": caller("shop"), "two/b.py": caller("shop").replace("'a'", "'a', 'b'")})
    assert verdict(repo) == "passed"
    assert broken_files(repo.write({"two/b.py": caller("shop")})) == {"two/b.py"}


def test_modules_whose_text_is_not_sent_can_be_imported(repo):
    unsent = ("shop/_fast.cpython-311-x86_64-linux-gnu.so", "_native.pyd", "shop/tests/helpers.py")
    install(repo, repo.commit().root / ".venv", dict.fromkeys(unsent, b"\0") | {"shop/__init__.py": ""})
    repo.write({f".venv/{SITE}/shop/table.py": b"#" * (SnapshotLimits.load().max_package_file_bytes + 1)})
    modules = ("shop._fast", "_native", "shop.tests.helpers", "shop.table")
    reply = check(repo.write({f"use{number}.py": caller(module) for number, module in enumerate(modules)}))
    assert (reply["verdict"], reply["unresolved_imports"]) == ("passed", [])
    assert broken_files(repo.write({"typo.py": caller("shop._fats")})) == {"typo.py"}


def test_a_package_over_the_budget_is_no_mistake(repo, stack, monkeypatch):
    monkeypatch.setenv("BACKSTAY_MAX_DEPENDENCY_BYTES", "10")
    install(repo, repo.commit().root / ".venv", {"shop/__init__.py": LIBRARY})
    small = Repo(repo.root, Client(stack.url, stack.token)).write({"a.py": caller("shop")})
    assert json.loads(sent(small)["left-out.json"]) == ["shop"]
    assert verdict(small) == "inconclusive"


@pytest.mark.parametrize(
    "settings",
    [
        {"pyproject.toml": '[tool.mypy]\nplugins = [\n  "one.mypy",\n  "two",\n]\n'},
        {"mypy.ini": "[mypy]\nplugins =\n    one.mypy,\n    two:entry\nstrict = True\n"},
    ],
)
def test_the_packages_of_mypys_plugins_are_sent(repo, settings):
    install(
        repo, repo.commit(settings | {"a.py": ""}).root / ".venv", {"one/mypy.py": "", "two.py": "", "strict.py": ""}
    )
    assert {path.rpartition(f"{SITE}/")[2] for path in sent(repo) if path.endswith(".py")} == {"one/mypy.py", "two.py"}


def test_an_ignored_module_is_sent_only_if_it_is_imported_and_not_withheld(repo):
    ignored = "_version.py\n*_pb2.py\ngen/\nlocal.py\nscratch.py\nbuild/\n*.so\n"
    repo.commit({".gitignore": ignored, ".backstayignore": "local.py\n", "pkg/__init__.py": "", "pkg/old.py": ""})
    wanted = {
        "pkg/_version.py": LIBRARY,
        "pkg/a_pb2.py": "from pkg import b_pb2\n",
        "pkg/b_pb2.py": "",
        "gen/__init__.py": "",
        "gen/api/models.py": LIBRARY,
    }
    repo.write(wanted | dict.fromkeys(("pkg/local.py", "pkg/scratch.py", "build/a.py", "pkg/fast.abi3.so"), "x = 1\n"))
    imports = caller("._version") + "from . import (\n    old,  # a comment, too\n    a_pb2,\n)\nfrom .fast import f\n"
    assert verdict(repo.write({"pkg/new.py": imports, "main.py": caller("gen.api.models")})) == "passed"
    repo.write({"pkg/other.py": "from . import local\n"})
    in_tree = {path.removeprefix("tree/") for path in sent(repo) if path.startswith("tree/")}
    assert in_tree == {*wanted, "pkg/fast.py"}
    repo.write({"pkg/other.py": None})
    assert broken_files(repo.write({"pkg/_version.py": BROKEN})) == {"pkg/new.py"}
    assert broken_files(repo.write({"pkg/_version.py": LIBRARY, "gen/api/models.py": None})) == {"main.py"}


def test_an_ignored_module_that_may_be_private_travels_without_its_text(repo):
    repo.commit({".gitignore": "local_settings.py\n"}).write({"local_settings.py": "PASSWORD = 'hunter2'\n"})
    assert verdict(repo.write({"main.py": "from local_settings import PASSWORD\n\nprint(PASSWORD)\n"})) == "passed"
    assert b"hunter2" not in b"".join(sent(repo).values())


def test_path_files_are_read_as_python_reads_them(repo):
    # macOS leaves such a file beside each other one on a disk of another system.
    resource_fork = b"\0\5\26\7\0\2\0\0Mac OS X        \0\2\0\0\0\t\0"
    files = {"._shop.pth": resource_fork, "shop.pth": "import sys\nimported\n", "imported/shop.py": LIBRARY}
    site = install(repo.commit({"a.py": "import shop\n", ".gitignore": ".venv\n"}), repo.root / ".venv", {}) / SITE
    Repo(site, repo.client).write(files)
    (site / "gone.pth").symlink_to("nowhere")
    assert f"../tree/.venv/{SITE}/imported\n" in sent(repo)[f"env/{SITE}/project.pth"].decode()
