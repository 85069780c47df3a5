"""A stack that may open one site, beside a SearXNG and a server that nothing may reach."""

import pytest

from tests.support.outside import Searxng, Server
from tests.support.repo import Repo
from tests.support.stack import Stack


@pytest.fixture(scope="session")
def world():
    with Server() as site, Server() as forbidden, Searxng(forbidden) as searxng:
        yield site, forbidden, searxng


@pytest.fixture
def site(world):
    return world[0]


@pytest.fixture
def forbidden(world):
    yield world[1]
    assert world[1].requests == []


@pytest.fixture
def searxng(world):
    yield world[2]
    world[2].down, world[2].json_on = set(), True


@pytest.fixture(scope="session")
def web_stack(world, tmp_path_factory):
    site, _, searxng = world
    limits = {"BACKSTAY_WEB_MAX_BYTES": 1_000_000, "BACKSTAY_WEB_MAX_TABS": 2, "BACKSTAY_WEB_MAX_SESSIONS": 100}
    with Stack(
        tmp_path_factory.mktemp("web"), SEARXNG_URL=searxng.url, BACKSTAY_WEB_ALLOW=site.address, **limits
    ) as stack:
        yield stack


@pytest.fixture
def web(web_stack, tmp_path):
    client = web_stack.client()
    client.conversation = str(tmp_path)
    return Repo(tmp_path, client)
