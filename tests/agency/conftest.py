"""Tests share one stack, so each has a project, users and agents of its own."""

import functools
import uuid

import pytest

from tests.support.agency import Machine, Member, card


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKSTAY_HOME", str(tmp_path / "backstay"))
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "hermes"))
    monkeypatch.setenv("BACKSTAY_AGENT", "")
    (tmp_path / "backstay").mkdir()


@pytest.fixture(scope="session")
def tokens(stack):
    return functools.cache(stack.new_token)


@pytest.fixture
def member(stack, tokens, tmp_path):
    """Makes a user who works in this test's project."""
    clients = []

    def make(user):
        clients.append(stack.client(token=tokens(user)))
        return Member(tmp_path / "repo", clients[-1])

    yield make
    for client in clients:
        client.close()


@pytest.fixture
def alice(member):
    return member("alice")


@pytest.fixture
def bob(member):
    return member("bob")


@pytest.fixture
def hire():
    """Registers an agent for a user until the test ends, and gives its name."""
    hired = []

    def register(owner, *skills, name="", **more):
        name = name or f"agent-{uuid.uuid4().hex[:8]}"
        owner.call("agency_publish_card", card=card(name, *skills) | more)
        hired.append((owner, name))
        return name

    yield register
    for owner, name in hired:
        if any(a["name"] == name for a in owner.call("agency_registry", include_stale=True)["agents"]):
            owner.call("agency_set_agent", name=name, state="removed")


@pytest.fixture
def bobs(stack, tokens, tmp_path):
    return Machine(tmp_path / "bobs-machine", stack, tokens("bob"))
