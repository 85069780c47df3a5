"""Every test goes through the real client, gateway and services."""

import contextlib
import os

import hypothesis
import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.embedding import make_model  # noqa: E402
from tests.support.hook_hosts import Hermes, HookHost  # noqa: E402
from tests.support.hosts import User  # noqa: E402
from tests.support.needs import choose_hermes  # noqa: E402
from tests.support.repo import Repo  # noqa: E402
from tests.support.servers import PostgreSQL  # noqa: E402
from tests.support.stack import OWN_SETTINGS, Stack  # noqa: E402

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="keep the stacks' durable data in a real PostgreSQL")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Nothing of the developer's own set-up reaches a test, and nothing is downloaded."""
    with pytest.MonkeyPatch.context() as patch:
        choose_hermes(patch, tmp_path_factory.mktemp("programs"))
        for name in [name for name in os.environ if name.startswith(OWN_SETTINGS)]:
            patch.delenv(name)
        patch.setenv("BACKSTAY_HOME", str(tmp_path_factory.mktemp("client")))
        patch.setenv("HERMES_HOME", str(tmp_path_factory.mktemp("hermes")))
        patch.setenv("HERMES_TDAI_LLM_FALLBACK", "0")
        # tests/resident has its own. Elsewhere, each new home would start one.
        patch.setenv("BACKSTAY_RESIDENT", "0")
        patch.setenv("BACKSTAY_LSP_AUTO_INSTALL", "0")
        patch.setenv("BACKSTAY_MEMORY_EMBEDDER", "off")
        patch.setenv("SEMBLE_MODEL_NAME", str(make_model(tmp_path_factory.mktemp("model"))))
        patch.setenv("BACKSTAY_SEARCH_RERANKER", "off")
        empty_environment = tmp_path_factory.mktemp("environment")
        (empty_environment / "lib/python3.11/site-packages").mkdir(parents=True)
        patch.setenv("VIRTUAL_ENV", str(empty_environment))
        yield


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="session")
def storage(request):
    """Gives the settings of a new, empty database."""
    if not request.config.getoption("--postgresql"):
        return dict
    server = request.getfixturevalue("postgresql")
    return lambda: {"BACKSTAY_DATABASE_URL": server.new_database()}


@pytest.fixture(scope="session")
def stack(isolated, storage, tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("stack"), **storage()) as running:
        yield running


@pytest.fixture
def new_stack(storage, tmp_path_factory):
    """Starts a stack for a test that needs other settings, or harms it."""
    with contextlib.ExitStack() as cleanup:
        yield lambda **settings: cleanup.enter_context(Stack(tmp_path_factory.mktemp("own"), **storage() | settings))


@pytest.fixture
def repo(stack, tmp_path):
    with stack.client() as client:
        yield Repo(tmp_path / "repo", client)


@pytest.fixture
def user(tmp_path):
    return User(tmp_path / "home")


@pytest.fixture(params=["hermes", "claude", "codex"])
def hooks(request, stack, repo, tmp_path, monkeypatch):
    """Of each host in turn, in the repository."""
    settings = {"URL": stack.url, "TOKEN": stack.token, "HOME": str(tmp_path / "home"), "HOOK_TIMEOUT": "30"}
    for name, value in (settings | {"CAPTURE": "0", "AGENT": ""}).items():
        monkeypatch.setenv(f"BACKSTAY_{name}", value)
    monkeypatch.chdir(repo.root)
    return Hermes() if request.param == "hermes" else HookHost(request.param, repo.root)
