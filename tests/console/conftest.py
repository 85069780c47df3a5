"""Each test has a user, a checkout and a browser of its own."""

import contextlib
import uuid

import pytest

from tests.support.agency import Member, card
from tests.support.console import Console, chromium


class Person(Member):
    def __init__(self, stack, root, *scopes):
        self.name = f"user-{uuid.uuid4().hex[:8]}"
        made = stack.http("/v1/tokens", {"user": self.name, "scopes": list(scopes)})[1]
        self.token, self.token_id = made["token"], made["id"]
        super().__init__(root, stack.client(token=self.token))

    def hire(self):
        self.call("agency_publish_card", card=card("coder", "python"))
        return "coder"


@pytest.fixture(scope="module")
def browser():
    """Playwright holds the thread's event loop, so it must not outlive its tests."""
    with chromium("--host-resolver-rules=MAP *.test 127.0.0.1") as running:
        yield running


@pytest.fixture
def person(stack, tmp_path):
    with contextlib.ExitStack() as cleanup:

        def make(*scopes, folder="shop", on=stack):
            made = Person(on, tmp_path / folder, *scopes)
            cleanup.enter_context(made.client)
            cleanup.callback(_dismiss_agents, made)
            return made

        yield make


def _dismiss_agents(owner):
    """All users of the shared stack see the same agents."""
    with contextlib.suppress(Exception):
        owner.call("agency_set_agent", name="coder", state="removed")


@pytest.fixture
def me(person):
    return person()


@pytest.fixture
def new_console(browser, stack):
    with contextlib.ExitStack() as cleanup:
        yield lambda url=stack.url, **options: cleanup.enter_context(Console(browser, url, **options))


@pytest.fixture
def console(new_console, me):
    return new_console().sign_in(me.token)
