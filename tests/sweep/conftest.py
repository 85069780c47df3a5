"""One example for every tool: `test_NAME` gets the tool NAME as `tool`, and runs again under each of its aliases."""

import json
import os
from pathlib import Path

import pytest

import backstay
import backstay_cli.client
from backstay.common import catalog
from backstay_cli.features.agency.node import control
from tests.support.agency import Member, card
from tests.support.chat_model import ChatModel
from tests.support.hosts import User
from tests.support.memory import new_token
from tests.support.outside import Searxng, Server
from tests.support.repo import Repo
from tests.support.stack import Stack
from tests.sweep.shop import FILES


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.slow)


def pytest_generate_tests(metafunc):
    if "tool" in metafunc.fixturenames:
        tool = catalog.find(metafunc.function.__name__.removeprefix("test_"))
        metafunc.parametrize("called_as", [tool.name, *tool.aliases])


@pytest.fixture
def tool(called_as, me):
    def call(**arguments):
        with backstay.Client(*me.login, me.root) as client:
            return client.call(called_as, arguments)

    return call


class Me(Member):
    """A new user, with an empty home and a project of their own."""

    def __init__(self, folder, stack, monkeypatch):
        self.machine, self.home, self.monkeypatch = User(folder / "home"), folder / "home", monkeypatch
        self.export(HOME=self.home, HERMES_HOME=self.home / ".hermes", BACKSTAY_HOME=self.home / "backstay")
        self.export(BACKSTAY_URL=stack.url)
        self.work_in(folder / "project", new_token(stack))

    def export(self, **variables):
        for name, value in variables.items():
            self.machine.environment[name] = str(value)
            self.monkeypatch.setenv(name, str(value))

    def work_in(self, root, token):
        self.export(BACKSTAY_TOKEN=token)
        self.login = os.environ["BACKSTAY_URL"], token
        # This client starts no process for a tool that needs a library, which keeps an example's set-up quick.
        super().__init__(root, backstay_cli.client.Client(*self.login))

    def hire(self, name, *skills):
        self.call("agency_publish_card", card=card(name, *skills))


@pytest.fixture
def me(stack, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("CLAUDE_", "DSH_", "DEEPSEEK_"))]:
        monkeypatch.delenv(name)
    person = Me(tmp_path, stack, monkeypatch)
    with person.client:
        yield person


@pytest.fixture(scope="package")
def shop(stack, tmp_path_factory):
    with stack.client() as client:
        yield Repo(tmp_path_factory.mktemp("shop"), client).commit(FILES)


@pytest.fixture
def in_shop(me, shop, stack):
    """The examples share the repository and its indexes, so their edits are undone."""
    me.work_in(shop.root, stack.token)
    yield
    shop.git("checkout", "-q", ".")


@pytest.fixture
def on_relay(me):
    """All users see the same agents, so an example's own leave with it."""
    yield
    for profile in me.home.glob(".hermes/profiles/*"):
        control.stop(profile.name)
    for agent in me.call("agency_registry", include_stale=True)["agents"]:
        me.call("agency_set_agent", name=agent["name"], state="removed")


@pytest.fixture(scope="package")
def site():
    with Server() as server:
        yield server


@pytest.fixture(scope="package")
def searxng(site):
    with Searxng(site) as server:
        yield server


def scribe(request):
    """Plays memory's model: each turn is a fact, a digest lists its facts, and `recall` gets what it was shown."""
    if "tools" in request:
        return json.dumps(request["messages"][1:])
    material = json.loads(request["messages"][1]["content"])
    if isinstance(material, list):
        return "Digest\n" + " ".join(fact["text"] for fact in material)
    return json.dumps({"facts": [{"text": t["text"], "topic": "data", "turns": [t["id"]]} for t in material["turns"]]})


@pytest.fixture(scope="package")
def stack(isolated, site, searxng, tmp_path_factory):
    with ChatModel(scribe) as model:
        settings = {"SEARXNG_URL": searxng.url, "BACKSTAY_WEB_ALLOW": site.address, "BACKSTAY_WEB_MAX_SESSIONS": 100}
        settings |= {"TDAI_LLM_BASE_URL": model.url, "TDAI_LLM_MODEL": "scribe", "TDAI_LLM_API_KEY": "dummy"}
        with Stack(tmp_path_factory.mktemp("sweep"), **settings) as running:
            yield running
